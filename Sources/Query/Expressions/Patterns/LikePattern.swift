import SheafColumns
import SheafPrimitives

/// A pattern in which `%` stands for any text and `_` for one code point.
struct LikePattern: Sendable {
  /// Stands for `_` in a segment, since UTF-8 never has this byte.
  private static let anyScalar: UInt8 = 0xFF
  /// A longer part would hardly be rarer, and slower to look for.
  private static let longestRequiredBytes = 16

  /// What lies between the `%`s. The first and the last are tied to the ends of the text.
  private let segments: StringArray
  private let hasAnyScalar: Bool

  /// `nil` if the pattern ends in its escape character.
  init?(_ pattern: Bytes, escape: UInt8?) {
    var segments = StringArrayBuilder()
    var (isEscaped, hasAnyScalar) = (false, false)
    for byte in pattern {
      switch byte {
      case _ where isEscaped: segments.bytes.append(byte)
      case escape: break
      case UInt8(ascii: "%"): segments.endString()
      case UInt8(ascii: "_"):
        segments.bytes.append(Self.anyScalar)
        hasAnyScalar = true
      default: segments.bytes.append(byte)
      }
      isEscaped = !isEscaped && byte == escape
    }
    guard !isEscaped else { return nil }
    segments.endString()
    self.segments = segments.contents
    self.hasAnyScalar = hasAnyScalar
  }

  /// These literal texts in order, with any text between them.
  init(literals: [[UInt8]]) {
    var segments = StringArrayBuilder()
    for literal in literals { literal.withUnsafeBufferPointer { segments.append($0) } }
    self.segments = segments.contents
    hasAnyScalar = false
  }

  var function: Function {
    let parameters = (0..<segments.count).map { Value.string(Array(segments[$0])) }
    var function = Function.test(
      "like", parameters, outcomes: { outcomes(within: $0) }, flags: { flags(for: $0.stringArray(0)) })
    function.needle = isBareSearch ? Array(segments[1]) : nil
    function.requiredPart = isBareSearch ? nil : longestLiteral
    return function
  }

  /// The end of a long one, since what many texts share stands at their start.
  private var longestLiteral: [UInt8]? {
    let literals = (0..<segments.count).flatMap { Array(segments[$0]).split(separator: Self.anyScalar) }
    return literals.max { $0.count < $1.count }.map { Array($0.suffix(Self.longestRequiredBytes)) }
  }

  private var isBareSearch: Bool {
    segments.count == 3 && segments[0].isEmpty && segments[2].isEmpty && !hasAnyScalar
  }

  func matches(_ text: Bytes) -> Bool {
    guard var start = end(of: segments[0], at: 0, in: text) else { return false }
    guard segments.count > 1 else { return start == text.count }
    // The leftmost place for each segment leaves the most room for those after it.
    for index in 1..<segments.count - 1 {
      guard let end = endOfFirst(segments[index], in: text.part(from: start)) else { return false }
      start += end
    }
    let (rest, last) = (text.part(from: start), segments[segments.count - 1])
    guard hasAnyScalar, !last.isEmpty else { return rest.hasSuffix(last) }
    return end(of: last, at: rest.offset(ofScalar: -Int64(last.scalarCount)), in: rest) == rest.count
  }

  private func flags(for texts: StringArray) -> Buffer<UInt8> {
    guard segments.count > 2, segments[0].isEmpty, !hasAnyScalar, !segments[1].isEmpty else {
      return Buffer(count: texts.count) { matches(texts[$0]) ? 1 : 0 }
    }
    // One search runs over the bytes of all rows, and so skips most without a look at their bounds.
    let flags = Buffer<UInt8>(repeating: 0, count: texts.count)
    let (needle, offsets) = (segments[1], texts.offsets)
    let (all, isSettledByNeedle) = (texts.bytes.elements.part(0..<offsets[texts.count]), isBareSearch)
    var row = 0
    while row < texts.count, let distance = all.part(from: offsets[row]).find(needle) {
      let place = offsets[row] &+ distance
      while offsets[row &+ 1] <= place { row &+= 1 }
      if place &+ needle.count <= offsets[row &+ 1], isSettledByNeedle || matches(texts[row]) {
        flags[row] = 1
      }
      row &+= 1
    }
    return flags
  }

  private func outcomes(within bounds: ClosedRange<Value>) -> Outcomes {
    let prefix = Array(segments[0].prefix { $0 != Self.anyScalar })
    // No text has the greatest byte, so all that start with the prefix lie in this range.
    let matching = Value.string(prefix)...Value.string(prefix + [.max])
    let isOnlyPrefix = segments.count == 2 && segments[1].isEmpty && !hasAnyScalar
    return Outcomes(
      mayBeTrue: bounds.overlaps(matching),
      mayBeFalse: !isOnlyPrefix || bounds.clamped(to: matching) != bounds)
  }

  @inline(__always)
  private func end(of segment: Bytes, at start: Int, in text: Bytes) -> Int? {
    guard hasAnyScalar else { return text.part(from: start).hasPrefix(segment) ? start + segment.count : nil }
    var offset = start
    for byte in segment {
      guard offset < text.count, byte == Self.anyScalar || byte == text[offset] else { return nil }
      offset = byte == Self.anyScalar ? text.offset(after: offset) : offset + 1
    }
    return offset
  }

  private func endOfFirst(_ segment: Bytes, in text: Bytes) -> Int? {
    guard hasAnyScalar, !segment.isEmpty else { return text.find(segment).map { $0 + segment.count } }
    var start = 0
    while start < text.count {
      if let end = end(of: segment, at: start, in: text) { return end }
      start = text.offset(after: start)
    }
    return nil
  }
}
