import CSheafKernels

/// Numbers of rows within a batch: a selection, or a permutation.
package typealias Rows = Buffer<UInt32>

extension Buffer<UInt32> {
  /// The rows below `count` that pass a test, found without a branch.
  @inlinable @inline(__always)
  package init(below count: Int, where passes: (_ row: Int) -> Bool) {
    self = Buffer<UInt8>(unrolling: count) { passes($0) ? 1 : 0 }.flaggedRows
  }

  package init(_ range: Range<Int>) {
    self.init(count: range.count) { UInt32(truncatingIfNeeded: range.lowerBound &+ $0) }
  }

  /// Puts each row's element at the place that this permutation holds for the row.
  @inlinable @inline(__always)
  package func scattering<Other>(_ element: (_ row: Int) -> Other) -> Buffer<Other> {
    let result = Buffer<Other>(uninitialized: count)
    let (places, target) = (start, result.start)
    (0..<count).forEachUnrolled { target[Int(places[$0])] = element($0) }
    return result
  }

  /// Adds one to the count of each number in `numbers`.
  package func tally(_ numbers: Rows) {
    let (counts, numbers) = (start, numbers.elements)
    (0..<numbers.count).forEachUnrolled { counts[Int(numbers[$0])] &+= 1 }
  }

  /// The rows whose number lies in `range`, or if not `isInside` the others.
  package func rows(in range: ClosedRange<UInt32>, isInside: Bool = true) -> Rows {
    let rows = Rows(uninitialized: count)
    let span = range.upperBound - range.lowerBound
    let found = sheaf_select_codes(usesAVX2, start, count, range.lowerBound, span, isInside, 0, rows.start)
    return rows.slice(0..<found)
  }

  /// The rows below `count` that are not among these.
  package func complement(among count: Int) -> Rows {
    let flags = Buffer<UInt8>(repeating: 1, count: count)
    for row in elements { flags[Int(row)] = 0 }
    return flags.flaggedRows
  }

  /// The permutation that undoes this one.
  package var inverted: Rows { scattering { UInt32(truncatingIfNeeded: $0) } }
}

extension Buffer<UInt8> {
  /// The rows whose flag is not zero.
  @usableFromInline package var flaggedRows: Buffer<UInt32> {
    let rows = Rows(uninitialized: count)
    return rows.slice(0..<sheaf_select_flagged(usesAVX2, start, count, rows.start))
  }
}

extension Buffer<Int64> {
  /// The rows whose value lies in `range`, or if not `isInside` the others.
  package func rows(in range: ClosedRange<Int64>, isInside: Bool = true) -> Rows {
    let rows = Rows(uninitialized: count)
    let found = sheaf_select_between(
      usesAVX2, start, count, range.lowerBound, range.upperBound, isInside, rows.start)
    return rows.slice(0..<found)
  }

  package var nearestFloats: Buffer<Double> {
    let floats = Buffer<Double>(uninitialized: count)
    sheaf_nearest_floats(usesAVX2, start, count, floats.start)
    return floats
  }

  /// The least and the greatest value, or `nil` if there are none.
  package var extremes: ClosedRange<Int64>? {
    let found = sheaf_extremes(usesAVX2, start, count)
    return isEmpty ? nil : found.minimum...found.maximum
  }
}
