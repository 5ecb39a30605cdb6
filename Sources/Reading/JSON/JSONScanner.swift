import Primitives
import Spelling

/// Reads the tokens of JSON.
struct JSONScanner {
  typealias Fault = JSONParser.Fault

  let text: Bytes
  var offset = 0
  /// Where escapes of half a character were replaced.
  var loneSurrogates: [Int] = []

  var isAtEnd: Bool { offset == text.count }
  /// The next byte, or zero at the end.
  var next: UInt8 { offset < text.count ? text[offset] : 0 }

  @inline(__always)
  mutating func skipSpace() {
    while next <= .space, next == .space || next.isLineEnd || next == .tab { offset &+= 1 }
  }

  /// Steps over spaces, and then over a character if it comes next.
  @inline(__always)
  mutating func take(_ character: Unicode.Scalar) -> Bool {
    skipSpace()
    guard next == UInt8(truncatingIfNeeded: character.value) else { return false }
    offset &+= 1
    return true
  }

  @inline(__always)
  mutating func expect(_ character: Unicode.Scalar, _ expected: StaticString) throws(Fault) {
    guard take(character) else { throw fault(expected) }
  }

  func fault(_ expected: StaticString) -> Fault {
    let found = quoted(
      String(String(decoding: text[offset...].prefix(4), as: UTF8.self).unicodeScalars.prefix(1)))
    return Fault(
      offset: offset, problem: "cannot read this as JSON rows: expected \(expected), found \(found)")
  }

  /// A number, `true`, `false` or `null`; also `NaN` and `Infinity`, which Python writes.
  mutating func takeLiteral() throws(Fault) -> Cell {
    var end = offset
    while end < text.count, text[end].isDigit || text[end].isLetter || text[end] &- 45 < 2 || text[end] == 43
    { end &+= 1 }
    guard end < text.count else { throw Fault(offset: end, problem: "a value is cut off") }
    let word = Bytes(rebasing: text[offset..<end])
    func spells(_ name: StaticString) -> Bool {
      word.equals(Bytes(start: name.utf8Start, count: name.utf8CodeUnitCount))
    }
    let isNull = spells("null")
    guard
      isNull || Self.isNumber(word) || spells("true") || spells("false") || spells("NaN")
        || spells("Infinity")
        || spells("-Infinity")
    else { throw fault("a value") }
    offset = end
    return isNull ? Cell(.bare, start: word.baseAddress!, count: 0) : Cell(.literal, word)
  }

  private static func isNumber(_ word: Bytes) -> Bool {
    var (scanner, digits) = (DigitScanner(word), UInt64(0))
    _ = scanner.take("-")
    return scanner.takeDigits(into: &digits) > 0
      && (!scanner.take(".") || scanner.takeDigits(into: &digits) > 0)
      && scanner.takeExponent() != nil && scanner.isAtEnd
  }

  /// The string whose opening quote is next: where it stands if it has no escapes, else at `target`.
  mutating func takeString(unescapingInto target: UnsafeMutablePointer<UInt8>) throws(Fault) -> Bytes {
    offset &+= 1
    var count: Int?
    while true {
      let start = offset
      skipOrdinaryCharacters()
      let run = Bytes(rebasing: text[start..<offset])
      if next == .quote, count == nil {
        offset &+= 1
        return run
      }
      var end = count ?? 0
      run.copy(to: target + end)
      end += run.count
      if next == .quote {
        offset &+= 1
        return Bytes(start: target, count: end)
      }
      guard next == UInt8(ascii: "\\") else { throw fault("a closing quote before the line's end") }
      for byte in try takeEscape().utf8 {
        target[end] = byte
        end += 1
      }
      count = end
    }
  }

  /// Stops at a quote, a backslash or a line feed, looking at eight bytes at a time.
  @inline(__always)
  private mutating func skipOrdinaryCharacters() {
    let ones: UInt64 = 0x0101_0101_0101_0101
    while offset < text.count {
      let word = text.load(UInt64.self, at: offset)
      // Of the bytes that a subtraction marks as zero, the first always is.
      func marks(_ byte: UInt64) -> UInt64 { ((word ^ (ones &* byte)) &- ones) & ~word & (ones &<< 7) }
      let found = marks(34) | marks(92) | marks(10)
      offset &+= found.trailingZeroBitCount &>> 3
      if found != 0 { break }
    }
    offset = min(offset, text.count)
  }

  private mutating func takeEscape() throws(Fault) -> Unicode.Scalar {
    if let unit = codeUnit(at: offset) {
      let start = offset
      offset += 6
      if let scalar = Unicode.Scalar(unit) { return scalar }
      if UTF16.isLeadSurrogate(unit), let trail = codeUnit(at: offset), UTF16.isTrailSurrogate(trail) {
        offset += 6
        return Unicode.Scalar(0x10000 + UInt32(unit & 0x3FF) << 10 + UInt32(trail & 0x3FF))!
      }
      loneSurrogates.append(start)
      return "\u{FFFD}"
    }
    offset += 1
    let meaning: Unicode.Scalar? =
      switch Unicode.Scalar(next) {
      case "\"", "\\", "/": Unicode.Scalar(next)
      case "n": "\n"
      case "t": "\t"
      case "r": "\r"
      case "b": "\u{8}"
      case "f": "\u{C}"
      default: nil
      }
    guard let meaning else { throw fault("an escape such as \\n, \\\\ or \\u00e9") }
    offset += 1
    return meaning
  }

  private func codeUnit(at start: Int) -> UInt16? {
    guard start + 6 <= text.count, text[start] == UInt8(ascii: "\\"), text[start + 1] == UInt8(ascii: "u")
    else { return nil }
    var unit: UInt16 = 0
    for byte in text[start + 2..<start + 6] {
      guard let digit = Parse.hexDigit(byte) else { return nil }
      unit = unit << 4 | UInt16(digit)
    }
    return unit
  }
}
