/// A stable counting sort: the rows bucket by bucket, and in their own order within each bucket.
@usableFromInline
package struct CountingOrder {
  package let rows: Rows
  /// Where each bucket starts in `rows`, and where the last ends.
  @usableFromInline package let offsets: Buffer<UInt32>

  package init(of buckets: Buffer<UInt32>, bucketCount: Int) {
    // Counts stand two places late, so that the scatter leaves each start where it belongs.
    let counts = Buffer<UInt32>(repeating: 0, count: bucketCount + 2)
    for bucket in buckets.elements { counts[Int(bucket) &+ 2] &+= 1 }
    var total: UInt32 = 0
    for index in counts.indices {
      total &+= counts[index]
      counts[index] = total
    }
    let rows = Rows(uninitialized: buckets.count)
    for row in 0..<buckets.count {
      let next = counts.start + Int(buckets[row]) + 1
      let place = next.pointee
      next.pointee = place &+ 1
      rows[Int(place)] = UInt32(truncatingIfNeeded: row)
    }
    self.rows = rows
    offsets = counts.slice(0..<bucketCount + 1)
  }

  @inlinable
  package func range(of bucket: Int) -> Range<Int> { Int(offsets[bucket])..<Int(offsets[bucket &+ 1]) }
}
