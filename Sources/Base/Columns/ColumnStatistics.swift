import SheafPrimitives

/// What is known about some rows of a column without reading them.
package struct ColumnStatistics: Equatable, Sendable {
  /// Longer strings are cut, which keeps a store's manifest small.
  package static let longestBoundBytes = 32

  package var rowCount: Int
  package var nullCount: Int
  /// No value lies outside; `nil` if all are null. NaN counts as the greatest float, and the bounds
  /// of strings need not be values of the column.
  package var bounds: ClosedRange<Value>?

  package init(rowCount: Int, nullCount: Int, bounds: ClosedRange<Value>?) {
    self.rowCount = rowCount
    self.nullCount = nullCount
    self.bounds = bounds
  }

  package init(of vector: Vector) throws {
    let present = vector.withoutNulls
    self.init(rowCount: vector.count, nullCount: vector.count - present.count, bounds: nil)
    switch vector.type.representation {
    case .integer:
      bounds = present.integers.extremes.map { .integer($0.lowerBound) ... .integer($0.upperBound) }
    case .float:
      bounds = present.sortKeys.extremes.map {
        .float(Double(sortKey: $0.lowerBound)) ... .float(Double(sortKey: $0.upperBound))
      }
    case .string:
      bounds = Self.bounds(of: try present.strings(), at: Rows(0..<present.count))
    }
  }

  /// The statistics of all the parts' rows together.
  package init(joining parts: some Sequence<ColumnStatistics>) {
    self.init(rowCount: 0, nullCount: 0, bounds: nil)
    for part in parts {
      rowCount += part.rowCount
      nullCount += part.nullCount
      guard let added = part.bounds else { continue }
      let known = bounds ?? added
      bounds = min(known.lowerBound, added.lowerBound)...max(known.upperBound, added.upperBound)
    }
  }

  /// Bounds for some of `strings`. An upper bound of null, which sorts last, stands for "none".
  package static func bounds(of strings: StringArray, at rows: Rows) -> ClosedRange<Value>? {
    guard let first = rows.first else { return nil }
    var (least, greatest) = (strings[Int(first)], strings[Int(first)])
    for row in rows.elements {
      let string = strings[Int(row)]
      if string.compare(least) < 0 {
        least = string
      } else if string.compare(greatest) > 0 {
        greatest = string
      }
    }
    defer { withExtendedLifetime(strings) {} }
    return .string(Array(least.prefix(longestBoundBytes)))...upperBound(for: greatest)
  }

  private static func upperBound(for string: Bytes) -> Value {
    guard string.count > longestBoundBytes else { return .string(Array(string)) }
    guard let last = string.prefix(longestBoundBytes).lastIndex(where: { $0 < .max }) else { return .null }
    return .string(string.prefix(last) + [string[last] + 1])
  }
}
