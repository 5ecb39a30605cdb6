import SheafPrimitives

/// Strings whose shared beginning, such as a URL's host, is held once.
package struct PrefixedStrings: Sendable {
  /// A shorter one does not pay for copying the strings one by one.
  private static let shortestPrefixBytes = 12

  let prefix: Buffer<UInt8>
  let suffixes: StringArray

  /// The strings as they are, without a copy.
  init(_ strings: StringArray) { (prefix, suffixes) = (strings.bytes.slice(0..<0), strings) }

  /// Each string at its place. Without `places`, they are copied only to drop a prefix.
  init(_ strings: StringArray, scatteredTo places: Rows?) {
    var length = strings.count == 0 ? 0 : strings[0].count
    for row in 0..<strings.count where length >= Self.shortestPrefixBytes {
      length = min(length, strings[row].count)
      let (first, string) = (Bytes(rebasing: strings[0][..<length]), Bytes(rebasing: strings[row][..<length]))
      if !first.equals(string) { length = first.indices.first { first[$0] != string[$0] }! }
    }
    if length < Self.shortestPrefixBytes { length = 0 }
    // Cut short first, the strings are likelier to fit the cache while they are scattered.
    let suffixes =
      length == 0
      ? strings : StringArray(count: strings.count) { [length] in Bytes(rebasing: strings[$0][length...]) }
    self.init(
      prefix: Buffer(count: length) { strings[0][$0] },
      suffixes: places.map(suffixes.scattered) ?? suffixes)
  }

  package init(prefix: Buffer<UInt8>, suffixes: StringArray) {
    (self.prefix, self.suffixes) = (prefix, suffixes)
  }

  package var whole: StringArray {
    let (rows, offsets) = (0..<suffixes.count, Buffer<Int>(uninitialized: suffixes.count + 1))
    let bytes = Buffer<UInt8>(uninitialized: byteCount(of: rows))
    copy(rows, to: bytes.start, from: 0, offsets: offsets.start)
    offsets[rows.count] = bytes.count
    return StringArray(offsets: offsets, bytes: bytes)
  }

  /// The size of some of the strings once they are whole again.
  package func byteCount(of rows: Range<Int>) -> Int {
    suffixes.offsets[rows.upperBound] &- suffixes.offsets[rows.lowerBound] &+ prefix.count &* rows.count
  }

  /// Writes some of the whole strings to `bytes` from `start` on, and to `offsets` where each begins.
  func copy(
    _ rows: Range<Int>, to bytes: UnsafeMutablePointer<UInt8>, from start: Int,
    offsets: UnsafeMutablePointer<Int>
  ) {
    let source = suffixes.offsets.start + rows.lowerBound
    for row in 0..<rows.count { offsets[row] = source[row] &- source[0] &+ start &+ prefix.count &* row }
    guard !prefix.isEmpty else {
      return Bytes(start: suffixes.bytes.start + source[0], count: byteCount(of: rows)).copy(
        to: bytes + start)
    }
    for row in 0..<rows.count {
      prefix.elements.copy(to: bytes + offsets[row])
      suffixes[rows.lowerBound &+ row].copy(to: bytes + offsets[row] + prefix.count)
    }
  }
}
