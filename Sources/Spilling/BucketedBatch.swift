import Columns
import Primitives

/// A batch whose rows stand bucket by bucket.
package struct BucketedBatch {
  let batch: Batch
  /// Where each bucket starts, and where the last ends.
  let offsets: Buffer<UInt32>

  package init(_ batch: Batch, offsets: Buffer<UInt32>) {
    self.batch = batch
    self.offsets = offsets
  }

  /// Moves each row to its bucket. Rows of one bucket keep their order.
  package init(_ batch: Batch, buckets: Buffer<UInt32>, bucketCount: Int) {
    let order = CountingOrder(of: buckets, bucketCount: bucketCount)
    self.init(batch.gathered(order.rows), offsets: order.offsets)
  }

  func rows(in bucket: Int) -> Range<Int> { Int(offsets[bucket])..<Int(offsets[bucket + 1]) }

  /// The memory that some rows take, which strings can make very uneven.
  func byteCount(of rows: Range<Int>) -> Int {
    batch.columns.reduce(0) { total, column in
      guard case .strings(let strings) = column.values else { return total + 8 * rows.count }
      return total + 8 * rows.count + strings.offsets[rows.upperBound] - strings.offsets[rows.lowerBound]
    }
  }
}
