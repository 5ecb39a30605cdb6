/// Names a row of a store. A row keeps its id through updates, replacement by its unique key and
/// compaction, and no other row ever gets it.
///
/// A row that is not saved yet has a temporary id, which its own context takes until it saves or rolls back.
public struct RowID: RawRepresentable, Hashable, Codable, Sendable {
  /// Rises in the order in which rows were inserted. Negative for a temporary id.
  public let rawValue: Int64

  /// The id with this number.
  public init(rawValue: Int64) { self.rawValue = rawValue }
}

/// Between ids and the numbers that rows have in one version of a store.
///
/// Another writer may take the numbers that unsaved rows have for now, so their ids are relative: to the
/// first unsaved number, within one series of changes.
struct RowNumbering {
  static let saved = RowNumbering(series: 0, firstUnsaved: .max)

  /// Tells the changes between two saves from all others.
  let series: Int32
  let firstUnsaved: Int64

  func id(of number: Int64) -> RowID {
    RowID(rawValue: number < firstUnsaved ? number : ~(Int64(series) << 32 | (number - firstUnsaved)))
  }

  /// `nil` for a temporary id of another series.
  func number(of id: RowID) -> Int64? {
    guard id.rawValue < 0 else { return id.rawValue }
    return firstUnsaved < .max && ~id.rawValue >> 32 == series
      ? firstUnsaved + ~id.rawValue & 0xFFFF_FFFF : nil
  }
}
