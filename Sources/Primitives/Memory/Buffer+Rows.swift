import CKernels

/// Numbers of rows within a batch: a selection, or a permutation.
package typealias Rows = Buffer<UInt32>

extension Buffer<UInt32> {
  package init(_ range: Range<Int>) {
    self.init(count: range.count) { UInt32(truncatingIfNeeded: range.lowerBound &+ $0) }
  }

  /// Puts each row's element at the place that this permutation holds for the row.
  @inlinable @inline(__always)
  package func scattering<Other>(_ element: (_ row: Int) -> Other) -> Buffer<Other> {
    let result = Buffer<Other>(uninitialized: count)
    let (places, target) = (start, result.start)
    for row in 0..<count { target[Int(places[row])] = element(row) }
    return result
  }

  /// The permutation that undoes this one.
  package var inverted: Rows { scattering { UInt32(truncatingIfNeeded: $0) } }
}

extension Buffer<UInt8> {
  /// The rows whose flag is not zero.
  package var flaggedRows: Rows {
    let rows = Rows(uninitialized: count)
    return rows.slice(0..<sheaf_select_flagged(usesAVX2, start, count, rows.start))
  }
}

extension Buffer<Int64> {
  /// The rows whose value lies in `range`.
  package func rows(in range: ClosedRange<Int64>) -> Rows {
    let rows = Rows(uninitialized: count)
    let found = sheaf_select_between(usesAVX2, start, count, range.lowerBound, range.upperBound, rows.start)
    return rows.slice(0..<found)
  }

  /// The least and the greatest value, or `nil` if there are none.
  package var extremes: ClosedRange<Int64>? {
    let found = sheaf_extremes(usesAVX2, start, count)
    return isEmpty ? nil : found.minimum...found.maximum
  }
}
