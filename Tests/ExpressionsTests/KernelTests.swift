import SheafColumns
import SheafPrimitives
import SheafTestSupport
import Testing

@testable import SheafExpressions

extension SeededRandom {
  fileprivate mutating func word(of parts: [String], count: ClosedRange<Int>) -> String {
    (0..<int(count)).map { _ in pick(parts) }.joined()
  }

  /// In the part of the syntax that means the same to the standard library.
  fileprivate mutating func pattern(depth: Int) -> String {
    let items = (0..<int(1...3)).map { _ in
      if chance(0.1) { return pick(["^", "$"]) }
      let atom =
        depth > 0 && chance(0.3)
        ? "(a\(pattern(depth: depth - 1))|b)" : pick(["a", "b", "ż", ".", "[ab]", "[^a]"])
      return atom + pick(["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,2}"])
    }
    return items.joined()
  }
}

@Test func multiplyingDividesExactly() {
  var random = SeededRandom(seed: 1)
  var divisors: [Int64] = [2, 3, 7, 1 << 32, 1 << 62, .max]
  for _ in 0..<200 { divisors.append(max(2, Int64(random.next() >> random.int(1...62)))) }
  for divisor in divisors {
    let points: [Int64] = [1, divisor, .max / divisor * divisor, .max, Int64(random.next() >> 1)]
    let near: [Int64] = points + points.map { $0 - 1 }
    for dividend in near + near.map(-) + near.map(~) {
      #expect(Divisor(divisor).truncating(dividend) == dividend / divisor)
      #expect(Divisor(divisor).flooring(dividend) == dividend.flooredDivision(by: divisor).quotient)
    }
  }
}

@Test(
  arguments: [("floor", .down), ("ceil", .up), ("trunc", .towardZero)]
    as [(String, FloatingPointRoundingRule)])
func floatsBecomeWholeAsInTheStandardLibrary(function: String, rule: FloatingPointRoundingRule) throws {
  var random = SeededRandom(seed: 1)
  var points: [Double] = [0, 0.5, 1, 1.5, 2.5, 0x1p51, 0x1p52, 0x1p53, .infinity]
  for _ in 0..<100 { points.append(Double(random.next()) / 0x1p50) }
  let near: [Double] = points + points.map(\.nextUp) + points.map(\.nextDown)
  let numbers = near + near.map(-)
  let sheet = Sheet(("x", .float, numbers.map(Value.float)))
  let found = try sheet.evaluator(sheet.bind("\(function)(x)")).evaluate(sheet.batch).floats
  #expect(found.map(\.bitPattern) == numbers.map { $0.rounded(rule).bitPattern })
}

@Test(arguments: InstructionSet.supported)
func findsTheFirstPlace(set: InstructionSet) {
  var random = SeededRandom(seed: 2)
  for _ in 0..<500 {
    let letters = random.pick([["a", "b"], ["aaaaaaaaaa", "aaaaaaaaaa", "aaa", "b"]])
    let all = Buffer(Array(random.word(of: letters, count: 0...90).utf8))
    let (text, needle) = (
      all.slice(0..<random.int(0...all.count)), Buffer(Array(random.word(of: letters, count: 1...6).utf8))
    )
    let expected = text.indices.first { text[$0...].starts(with: needle) }
    #expect(text.elements.find(needle.elements, avx2: set == .avx2) == expected)
  }
}

@Test func likeAgreesWithItsDefinition() throws {
  func matches(_ text: Substring, _ pattern: Substring) -> Bool {
    guard let first = pattern.first else { return text.isEmpty }
    if first == "%" {
      return matches(text, pattern.dropFirst()) || (!text.isEmpty && matches(text.dropFirst(), pattern))
    }
    return !text.isEmpty && (first == "_" || first == text.first)
      && matches(text.dropFirst(), pattern.dropFirst())
  }
  var random = SeededRandom(seed: 3)
  let texts = (0..<60).map { _ in random.word(of: ["a", "b", "ż"], count: 0...6) }
  var sheet = Sheet(("s", .text, (["ab"] + texts + ["ab"]).map(Value.text)))
  sheet.batch = sheet.batch.slice(1..<61)
  for _ in 0..<300 {
    let pattern = random.word(of: ["a", "ab", "ż", "%", "%", "_"], count: 0...5)
    #expect(
      try sheet.values("s like '\(pattern)'") == texts.map { matches($0[...], pattern[...]) ? 1 : 0 },
      "\(pattern)")
  }
}

@Test(arguments: 0..<4)
func regularExpressionsAgreeWithBacktracking(seed: Int) throws {
  var random = SeededRandom(seed: seed)
  for _ in 0..<50 {
    let pattern = random.pattern(depth: 2) + random.pick(["", ".*$"])
    let reference = try Regex(pattern)
    let texts = (0..<15).map { _ in random.word(of: ["a", "a", "a", "b", "b", "ż", "\nb"], count: 0...7) }
    let marked = try texts.map { text in
      guard let match = try reference.firstMatch(in: text)?.range else { return Value.text(text) }
      return .text("\(text[..<match.lowerBound])[\(text[match])]\(text[match.upperBound...])")
    }
    let sheet = Sheet(("s", .text, texts.map(Value.text)))
    #expect(try sheet.values("regexp_replace(s, '\(pattern)', '[\\0]')") == marked, "\(pattern)")
  }
}

@Test func regularExpressionsKeepCharactersWhole() throws {
  let sheet = Sheet(("s", .text, ["aλb"]))
  #expect(try sheet.values(#"regexp_replace(s, '\B', '-', 'g')"#) == ["aλb"])
  #expect(try sheet.values(#"regexp_extract(s, '\p{Greek}')"#) == ["λ"])
  #expect(sheet.failure(#"regexp_extract(s, 'a\C')"#) != nil)
}

@Test func regularExpressionsDoNotBacktrackOrGrowWithoutEnd() throws {
  let sheet = Sheet(("s", .text, [.text(String(repeating: "a", count: 3000) + "c")]))
  #expect(try sheet.values("regexp_matches(s, '(a+)+b')") == [0])
  #expect(try sheet.values("regexp_extract(s, '(a*)*b|c')") == ["c"])
  for pattern in ["((a{1000}){1000}){1000}", "(((){1000}){1000}){1000}", String(repeating: "(", count: 5000)]
  {
    #expect(
      sheet.failure("regexp_matches(s, '\(pattern)')")?.description.contains("regular expression") == true)
  }
}

@Test func replacingCannotGrowTextWithoutEnd() {
  let sheet = Sheet(("s", .text, [.text(String(repeating: "a", count: 100_000))]))
  #expect(sheet.failure("replace(s, 'a', s)")?.description.contains("64 MiB") == true)
}
