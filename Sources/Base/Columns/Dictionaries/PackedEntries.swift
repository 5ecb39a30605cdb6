import SheafPrimitives

/// A block of a dictionary as it is stored, which can answer some questions without being unpacked.
///
/// An answer of `nil` means that it takes unpacking to say, which also reports any damage.
package protocol PackedEntries: Sendable {
  /// The memory that it keeps.
  var byteCount: Int { get }

  /// The bytes of each entry.
  var lengths: Buffer<Int64> { get }

  /// No entry lies outside, as with a column's statistics. `nil` if the block does not say.
  var bounds: ClosedRange<Value>? { get }

  /// Whether every entry is known to be ASCII.
  var isASCII: Bool { get }

  func entries(at places: Rows) -> StringArray?

  /// For each entry, whether it has `needle` in it.
  func search(for needle: Bytes) -> Buffer<UInt8>?
}

extension PackedEntries {
  /// As if the entries were rows, and none of them null's.
  package var statistics: ColumnStatistics? {
    bounds.map { ColumnStatistics(rowCount: lengths.count, nullCount: 0, bounds: $0) }
  }

  /// For each entry, whether it is `string`.
  package func flags(equalTo string: Bytes) -> Buffer<UInt8>? {
    let lengths = lengths
    let alike = lengths.rows(in: Int64(string.count)...Int64(string.count))
    guard alike.count <= EntryPicker.mostPicksPerBlock, let entries = entries(at: alike) else { return nil }
    let flags = Buffer<UInt8>(repeating: 0, count: lengths.count)
    for index in alike.indices where entries[index].equals(string) { flags[Int(alike[index])] = 1 }
    return withExtendedLifetime(entries) { flags }
  }
}
