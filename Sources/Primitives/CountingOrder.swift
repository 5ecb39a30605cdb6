/// A stable counting sort: the rows bucket by bucket, and in their own order within each bucket.
@usableFromInline
package struct CountingOrder {
  /// Where each row goes.
  package let places: Rows
  /// Where each bucket starts, and where the last ends.
  @usableFromInline package let offsets: Buffer<UInt32>

  /// Moves nothing yet. A store whose address has just been loaded holds up the loads after it, so
  /// finding the places first and moving rows afterwards takes half the time of doing both at once.
  package init(of buckets: Buffer<UInt32>, bucketCount: Int) {
    let offsets = Buffer<UInt32>(repeating: 0, count: bucketCount + 1)
    let places = buckets.mapped { bucket in
      defer { offsets[Int(bucket)] &+= 1 }
      return offsets[Int(bucket)]
    }
    var total: UInt32 = 0
    for bucket in offsets.indices { (offsets[bucket], total) = (total, total &+ offsets[bucket]) }
    for row in 0..<places.count { places[row] &+= offsets[Int(buckets[row])] }
    self.places = places
    self.offsets = offsets
  }

  @inlinable
  package func range(of bucket: Int) -> Range<Int> { Int(offsets[bucket])..<Int(offsets[bucket &+ 1]) }
}
