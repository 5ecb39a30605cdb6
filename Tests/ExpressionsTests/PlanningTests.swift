import SheafColumns
import SheafExpressions
import SheafPrimitives
import SheafSpelling
import SheafTestSupport
import Testing

private let day = Microseconds.perDay

private func sample() throws -> Sheet {
  try Sheet(
    ("n", .int, [3, 20, 9]), ("ts", .timestamp, [.integer(-5), .integer(400 * day + 7), 0]),
    ("tag", .text, ["a", "B", "A"]), ("x", .float, [8.0, .float(.nan), 8.0]),
    ("gap", .int, [.null, .null, .null])
  ).coded()
}

@Test(
  arguments: [
    ("n", 3...20, 1), ("n > 5", 0...1, 1), ("n % 3", 0...2, 1), ("n // 5", 0...4, 1), ("100 - n", 80...97, 1),
    ("n // 10 * 10", 0...20, 10), ("year(ts)", 1969...1971, 1), ("month(ts)", 1...12, 1),
    ("hour(ts)", 0...23, 1),
    ("ts::date", -1...400, 1), ("date_trunc('day', ts)", -day...400 * day, day), ("length(tag)", 1...1, 1),
    ("date_trunc('week', ts)", -3 * day...396 * day, 7 * day),
    ("case when x > 1 then 10 else 30 end", 10...30, 20),
  ] as [(String, ClosedRange<Int64>, Int64)])
func commonKeysHaveTightProfiles(text: String, range: ClosedRange<Int64>, step: Int64) throws {
  let sheet = try sample()
  let profile = try sheet.evaluator(sheet.bind(text), profiles: sheet.profiles()).profile
  #expect(profile.integerRange == range && profile.step == step && !profile.hasNulls)
}

@Test(arguments: [
  ("lower(tag)", 3), ("case when n > 5 then 'high' else 'low' end", 3), ("dayname(ts)", 8), ("'k'", 2),
])
func textKeysAreCoded(text: String, codeCount: Int) throws {
  let sheet = try sample()
  #expect(
    try sheet.evaluator(sheet.bind(text), profiles: sheet.profiles()).profile.dictionary?.count == codeCount)
}

/// The reference knows no profiles, and so computes each row.
@Test(arguments: [
  "strftime(ts, '%Y-%m')", "strftime(ts, '%d %I%p')", "upper(strftime(ts, '%a %H:%M'))",
  "strftime(ts::date, '%j')",
  "strftime(date_trunc('hour', ts), '%H')", "n::text", "(n * 5)::text || '!'",
])
func textOfFewIntegersIsCodedAndTheSame(text: String) throws {
  var random = SeededRandom(seed: 1)
  func values(in range: ClosedRange<Int>) -> [Value] {
    (0..<300).map { _ in random.chance(0.1) ? .null : .integer(Int64(random.int(range))) }
  }
  let sheet = Sheet(
    ("n", .int, values(in: -20...40)), ("ts", .timestamp, values(in: -3 * Int(day)...2 * Int(day))))
  let evaluator = try sheet.evaluator(sheet.bind(text), profiles: sheet.profiles())
  #expect(evaluator.profile.dictionary != nil)
  #expect(try evaluator.evaluate(sheet.batch).allValues() == sheet.values(text))
}

@Test func longTextIsNotSpelledForIntegersThatNoRowHas() throws {
  let sheet = Sheet(("n", .int, [1, 3, 16_000]))
  let evaluator = try sheet.evaluator(sheet.bind("lpad('x', n, 'ab')"), profiles: sheet.profiles())
  #expect(evaluator.profile.dictionary == nil)
  #expect(try evaluator.evaluate(sheet.batch).value(at: 1) == "abx")
}

@Test func aShortLastBatchIsAnsweredWithoutReadingTheDictionaryAgain() throws {
  let blockSize = StringDictionary.entriesPerBlock
  let entryCount = 8 * blockSize
  let entries = try Vector(.text, of: (0..<entryCount).map { .text("page \($0)") }).strings()
  let readCount = Locked(0)
  let dictionary = StringDictionary(count: entryCount) { block in
    readCount.withLock { $0 += 1 }
    return entries.slice(block * blockSize..<(block + 1) * blockSize)
  } loadPacked: { _ in
    nil
  }
  let sheet = Sheet(("page", .text, ["page 1"]))
  let evaluator = try sheet.evaluator(
    sheet.bind("upper(page) like '%99'"), profiles: [ColumnProfile(dictionary: dictionary, hasNulls: false)]
  )
  func matchCount(among codes: Range<Int>) throws -> Int {
    let column = Vector(.text, codes: Rows(codes), in: dictionary)
    return try evaluator.selectRows(Batch([column], rowCount: codes.count)).count
  }

  #expect(try matchCount(among: 1..<entryCount) == entryCount / 100)
  #expect(try matchCount(among: 2000..<2200) == 2)
  #expect(readCount.withLock { $0 } == dictionary.blockCount)
}

@Test(arguments: [
  ("n > 20", false), ("n >= 20", true), ("n in (1, 2, 21)", false), ("not (n between 3 and 20)", false),
  ("n is null", false), ("gap is not null", false), ("gap <> 1", false), ("n < 3 or tag > 'b'", false),
  ("tag like 'c%'", false), ("tag like 'B%'", true), ("year(ts) = 2026", false),
  ("ts::date < '1960-01-01'", false),
  ("x <> 8", true), ("x > 1e300", true), ("x < 8", false), ("n + 1 between 30 and 40", false),
  ("n < 2.5", false),
])
func statisticsRuleOutSegments(text: String, mayBeTrue: Bool) throws {
  let sheet = try sample()
  let statistics = try sheet.batch.columns.map(ColumnStatistics.init)
  #expect(try sheet.bind(text).mayBeTrue { statistics[$0] } == mayBeTrue)
  #expect(try sheet.bind(text).mayBeTrue { _ in nil })
}

@Test(arguments: ["tag", "tag is null", "not tag is null"])
func codesAloneLoadNoDictionary(text: String) throws {
  let dictionary = StringDictionary(count: 3) { _ in throw SheafError.data("loaded") }
  let sheet = Sheet(
    schema: [Field("tag", .text)],
    batch: Batch([Vector(.text, codes: Rows(0..<3), in: dictionary)], rowCount: 3))
  let evaluator = try sheet.evaluator(
    sheet.bind(text), profiles: [ColumnProfile(dictionary: dictionary, hasNulls: true)])
  #expect(try evaluator.evaluate(sheet.batch).count == 3)
}

@Test(
  arguments: [
    ("n between 0 and 50 and x > 9", [3]), ("n > 5 and ts is not null", [0]), ("n // 100", []),
    ("date_trunc('century', ts)", []), ("tag like '%a%' and n = 4", [0]), ("n + gap < 99", [0, 4]),
  ] as [(String, [Int])])
func onlyTheColumnsThatMatterAreRead(text: String, columns: [Int]) throws {
  let sheet = try sample()
  let statistics = try sheet.batch.columns.map(ColumnStatistics.init)
  let expression = try sheet.bind(text)
  let evaluator = try sheet.evaluator(expression, profiles: sheet.profiles()).simplified { statistics[$0] }
  var fetched: [Int] = []
  let batch = LazyBatch(rowCount: 3) { column in
    fetched.append(column)
    return sheet.batch.columns[column]
  }
  _ = expression.type == .bool ? try evaluator.selectRows(batch).count : try evaluator.evaluate(batch).count
  #expect(fetched == columns)
}

@Test(
  arguments: [("tag like '%7%'", [1]), ("not contains(tag, '7')", [2]), ("upper(tag) like '_7%'", [])]
    as [(String, [UInt32])])
func aConditionAsksOnlyTheBlocksThatRowsUse(text: String, rows: [UInt32]) throws {
  let size = StringDictionary.entriesPerBlock
  let asked = Locked<[Int]>([])
  let dictionary = StringDictionary(count: 5 * size) { block in
    asked.withLock { $0.append(block) }
    return try Vector(.text, of: (0..<size).map { .text("\(block)x\($0)") }).strings()
  } loadPacked: { block in
    asked.withLock { $0.append(block) }
    return SeventhEntryMatches()
  }
  let tags = Vector(.text, codes: Rows([0, UInt32(3 * size + 7), 8]), in: dictionary)
  let sheet = Sheet(schema: [Field("tag", .text)], batch: Batch([tags], rowCount: 3))
  let evaluator = try sheet.evaluator(
    sheet.bind(text), profiles: [ColumnProfile(dictionary: dictionary, hasNulls: true)])
  for _ in 0..<2 { #expect(try Array(evaluator.selectRows(sheet.batch)) == rows) }
  #expect(asked.withLock { $0 } == [0, 3])
}

@Test func aCallersFunctionRunsOnceForEachEntry() throws {
  let entryCount = 2 * StringDictionary.entriesPerBlock + 5
  let sheet = try Sheet(("tag", .text, (0..<2 * entryCount).map { .text("t\($0 % entryCount)") } + [.null]))
    .coded()
  let seenCount = Locked(0)
  let same = Expression.custom("same", of: [try sheet.bind("left(tag, 2)")], type: .text) { vectors in
    seenCount.withLock { $0 += vectors[0].count }
    return vectors[0]
  }
  let evaluator = try sheet.evaluator(same, profiles: sheet.profiles())
  #expect(try evaluator.evaluate(sheet.batch).allValues() == sheet.values("left(tag, 2)"))
  #expect(seenCount.withLock { $0 } == entryCount + 1)
  #expect(evaluator.profile.dictionary?.count == 11)
}

@Test(arguments: [
  "ok and v::int > 1", "v::int > 1 and ok", "not (not ok or v::int <= 1)", "case when ok then v::int > 1 end",
  "coalesce(nullif(ok, true), v::int > 1)", "v <> 'x' and v::int > 1",
])
func rowsThatAreRuledOutCannotFail(text: String) throws {
  let sheet = try Sheet(("v", .text, ["1", "x", "2"]), ("ok", .bool, [1, 0, 1])).coded()
  for profiles in [nil, try sheet.profiles()] {
    let evaluator = try sheet.evaluator(sheet.bind(text), profiles: profiles)
    #expect(try Array(evaluator.selectRows(sheet.batch)) == [2])
    #expect(try evaluator.evaluate(sheet.batch).value(at: 2) == 1)
    #expect(try evaluator.selectRows(sheet.batch.slice(0..<0)).isEmpty)
  }
}

/// Finds any needle in its first and its seventh entry, and answers nothing else.
private struct SeventhEntryMatches: PackedEntries {
  let byteCount = 0
  let lengths = Buffer<Int64>(repeating: 0, count: StringDictionary.entriesPerBlock)
  let bounds: ClosedRange<Value>? = nil
  let isASCII = false

  func entries(at places: Rows) -> StringArray? { nil }

  func search(for needle: Bytes) -> Buffer<UInt8>? {
    Buffer(count: lengths.count) { $0 == 7 || $0 == 0 ? 1 : 0 }
  }
}
