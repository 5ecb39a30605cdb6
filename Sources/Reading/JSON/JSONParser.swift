import Primitives
import Spelling

/// Walks through the objects of one chunk, and hands on each value that is not an object with its
/// dotted name. An array inside an object is one value, spelled as in the file.
struct JSONParser: ~Copyable {
  struct Fault: Error {
    let offset: Int
    let problem: String
  }

  typealias Visit = (_ name: Bytes, _ value: Cell, _ offset: Int) throws(Fault) -> Void

  /// The contract's limit.
  private static let mostDepth = 256
  /// Without a limit, one long key with many keys inside it would fill any memory.
  private static let mostNameBytes = 4096

  var source: ChunkText
  var findings = Findings()
  private var scanner: JSONScanner
  private var name = GrowingBuffer<UInt8>()
  /// Strings with their escapes resolved, which never makes them longer.
  private let unescaped: Buffer<UInt8>
  private var unescapedCount = 0
  private let isArray: Bool
  private var position: Position

  private enum Position { case outside, atArrayStart, afterElement }

  init(_ chunk: Chunk, isArray: Bool) {
    source = ChunkText(chunk)
    scanner = JSONScanner(text: Bytes(rebasing: source.text.elements.prefix(source.faultOffset)))
    unescaped = Buffer(uninitialized: source.text.count)
    self.isArray = isArray
    position = isArray && !chunk.isFirst ? .afterElement : .outside
  }

  /// Returns `false` at the end of the chunk, and after putting an error in `findings`.
  mutating func readRecord(visit: Visit) -> Bool {
    do {
      guard try findRecord() else { return false }
      try readObject(depth: 1, visit: visit)
      for offset in scanner.loneSurrogates { findings.note(.loneSurrogate, at: source.place(at: offset)) }
      scanner.loneSurrogates.removeAll()
      return true
    } catch {
      findings.error = describe(error)
      return false
    }
  }

  private mutating func findRecord() throws(Fault) -> Bool {
    while true {
      scanner.skipSpace()
      if scanner.isAtEnd {
        let mayEnd = source.chunk.remainder == nil || position == .outside
        guard mayEnd, source.faultOffset == .max, !isTooLong else { throw scanner.fault("a \"]\"") }
        return false
      }
      if !isArray { break }
      if position == .outside {
        try scanner.expect("[", "the end of the file")
        position = .atArrayStart
      } else if scanner.take("]") {
        position = .outside
      } else {
        if position == .afterElement { try scanner.expect(",", "a \",\" or a \"]\"") }
        position = .afterElement
        break
      }
    }
    return true
  }

  private mutating func readObject(depth: Int, visit: Visit) throws(Fault) {
    try scanner.expect("{", "an object in braces, one for each row")
    let prefixCount = depth == 1 ? 0 : name.count + 1
    if depth > 1 { name.append(UInt8(ascii: ".")) }
    if scanner.take("}") { return }
    repeat {
      let key = try readKey()
      guard prefixCount + key.count <= Self.mostNameBytes else {
        throw Fault(
          offset: scanner.offset,
          problem: "a name is longer than the limit of \(Self.mostNameBytes) bytes; shorten it")
      }
      name.count = prefixCount
      name.append(contentsOf: key)
      if scanner.next == UInt8(ascii: "{") {
        try checkDepth(depth + 1)
        try readObject(depth: depth + 1, visit: visit)
      } else {
        let offset = scanner.offset
        let value = try readValue(depth: depth + 1)
        try visit(Bytes(start: name.start, count: name.count), value, offset)
      }
    } while scanner.take(",")
    try scanner.expect("}", "a \",\" or a \"}\"")
  }

  private mutating func readKey() throws(Fault) -> Bytes {
    scanner.skipSpace()
    guard scanner.next == .quote else { throw scanner.fault("a key in double quotes") }
    let key = try readString()
    try scanner.expect(":", "a \":\"")
    scanner.skipSpace()
    return key
  }

  private mutating func readValue(depth: Int) throws(Fault) -> Cell {
    scanner.skipSpace()
    let (start, first) = (scanner.offset, scanner.next)
    if first == .quote { return Cell(.string, try readString()) }
    guard first == UInt8(ascii: "[") || first == UInt8(ascii: "{") else { return try scanner.takeLiteral() }
    try checkDepth(depth)
    scanner.offset += 1
    let closing: Unicode.Scalar = first == UInt8(ascii: "[") ? "]" : "}"
    if !scanner.take(closing) {
      repeat {
        if closing == "}" { _ = try readKey() }
        _ = try readValue(depth: depth + 1)
      } while scanner.take(",")
      try scanner.expect(closing, "a \",\" or the closing bracket")
    }
    return Cell(.string, Bytes(rebasing: scanner.text[start..<scanner.offset]))
  }

  private mutating func readString() throws(Fault) -> Bytes {
    let target = unescaped.start + unescapedCount
    let string = try scanner.takeString(unescapingInto: target)
    if string.baseAddress == UnsafePointer(target) { unescapedCount += string.count }
    return string
  }

  private func checkDepth(_ depth: Int) throws(Fault) {
    guard depth > Self.mostDepth else { return }
    throw Fault(
      offset: scanner.offset,
      problem: "values are nested deeper than the limit of \(Self.mostDepth); flatten them")
  }

  private var isTooLong: Bool { if case .tooLong = source.chunk.remainder { true } else { false } }

  private mutating func describe(_ fault: Fault) -> SheafError {
    let offset = fault.offset
    // A row that is too long may have been cut in the middle of a character.
    let isMisencoded = offset == source.faultOffset && !(isTooLong && source.text.count - offset < 4)
    guard isMisencoded || offset < scanner.text.count else {
      let place = source.place(at: source.text.lastIndex { $0 > .space } ?? 0)
      guard case .tooLong(let limitBytes) = source.chunk.remainder else {
        return place.error("the file is cut off here; get it anew, or close what is open")
      }
      return place.error(
        "the row is longer than the limit of \(limitBytes >> 20) MiB; give each row an object of its own")
    }
    let lineStart =
      source.text[..<offset].lastIndex(where: \.isLineEnd).map { $0 + 1 } ?? -source.chunk.earlierLineBytes
    return source.place(at: offset)
      .error(column: "\(offset - lineStart + 1)", isMisencoded ? source.encodingProblem : fault.problem)
  }
}
