import Columns
import Primitives
import Spilling

/// Puts the partitions' groups back in first-seen order, without a sort.
///
/// Each group goes back to the segment of its first row, and marks that row in a bitmap. Reading the
/// bitmaps from front to back gives the order.
struct FirstSeenMerge {
  private let segments: [Exchange.Bucket]

  /// The first column of each batch holds its groups' tags, rising.
  init(_ partitions: Pieces<Batch>, types: [DataType], segmentCount: Int, workspace: Workspace) throws {
    let bucketed = partitions.map { batch in
      let tags = batch.columns[0].integers
      let offsets = Rows(count: segmentCount + 1) { segment in
        UInt32(tags.partitionPoint { RowTag.segment(of: $0) >= segment })
      }
      return BucketedBatch(batch, offsets: offsets)
    }
    let exchange = try Exchange(bucketed, types: types, bucketCount: segmentCount, workspace: workspace)
    segments = exchange.buckets.filter { $0.rowCount > 0 }
  }

  var rowCount: Int { segments.reduce(0) { $0 + $1.rowCount } }

  var batches: Pieces<Batch> {
    Pieces(count: segments.count) { index in
      let batch = try segments[index].load()
      return batch.gathered(Self.order(ofTags: batch.columns[0].integers))
    }
  }

  private static func order(ofTags tags: Buffer<Int64>) -> Rows {
    let marks = Buffer<UInt64>(repeating: 0, count: maximumSegmentRows / 64)
    let groupAtPlace = Buffer<UInt16>(uninitialized: maximumSegmentRows)
    for group in 0..<tags.count {
      let place = RowTag.place(of: tags[group])
      marks[place &>> 6] |= 1 &<< UInt64(truncatingIfNeeded: place)
      groupAtPlace[place] = UInt16(truncatingIfNeeded: group)
    }
    let order = Rows(uninitialized: tags.count)
    var next = order.start
    for word in marks.indices {
      var bits = marks[word]
      while bits != 0 {
        next.pointee = UInt32(groupAtPlace[64 &* word &+ bits.trailingZeroBitCount])
        next += 1
        bits &= bits &- 1
      }
    }
    return order
  }
}
