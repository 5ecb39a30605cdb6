import Columns
import Primitives
import Spilling

/// All rows of some keys, in row order.
struct Partition {
  let bucket: Exchange.Bucket
  /// One key with more rows than a thread may load. It is read in chunks.
  let isGiant: Bool
}

/// Radix partitioning: sends all rows of a key to one partition, which one thread then groups in the
/// cache. That thread adds in row order, so no sum depends on how the rows were cut.
struct Partitioning {
  /// Beyond this, a segment holds too few rows of each partition to copy them quickly.
  private static let mostPartitions = 1024
  /// How many ways a partition that is too large for memory is split at a time.
  private static let splitWays = 32

  let grouper: Grouper
  let rows: PartitionedRows
  let partitionCount: Int

  init(_ grouper: Grouper) {
    self.grouper = grouper
    rows = PartitionedRows(layout: grouper.layout, payloadTypes: grouper.input.payloadTypes)
    let wanted = grouper.input.rowCount.dividedRoundingUp(by: grouper.thresholds.partitionRows)
    partitionCount = min(Self.mostPartitions, wanted, grouper.layout.slotCount ?? .max).roundedUpToPowerOfTwo
  }

  var partitionBits: Int { partitionCount.trailingZeroBitCount }
  private var workspace: Workspace { grouper.workspace }

  /// Partitions the input, and applies `body` to each partition, in no promised order.
  func process<Result>(_ body: @escaping (Partition) throws -> Result) throws -> Pieces<Result> {
    let segments = Pieces(count: grouper.input.segmentRowCounts.count, element: partitionSegment)
    let exchange = try Exchange(
      segments, types: rows.types, bucketCount: partitionCount, workspace: workspace)
    let partitions = try fitToMemory(exchange, depth: 1)
    // A giant's work is parallel inside, so it runs now. Of the others, the largest start first.
    let giants = try partitions.filter(\.isGiant).map(body)
    var others = partitions.filter { !$0.isGiant }.map { ($0, $0.bucket.rowCount) }.sorted { $0.1 < $1.1 }
      .map(\.0)
    let done = Pieces(giants)
    return Pieces { try done.next() ?? others.popLast().map { partition in { try body(partition) } } }
  }

  private func partitionSegment(_ segment: Int) throws -> BucketedBatch {
    let input = grouper.input
    var parts: [Batch] = []
    try input.read(segment, maximumSegmentRows) { parts.append($0) }
    let batch = try Batch(input.types, joining: parts)
    let keys = batch.rowCount == 0 ? nil : try grouper.layout.pack(input.keys(of: batch))
    guard let keys else { return BucketedBatch(try Batch(rows.types, joining: []), offsets: Rows(0..<0)) }
    let order = CountingOrder(of: partitions(of: keys), bucketCount: partitionCount)
    let partitioned = rows.batch(
      keys: keys, payload: input.payload(of: batch), segment: segment, order: order.rows)
    return BucketedBatch(partitioned, offsets: order.offsets)
  }

  private func partitions(of keys: PackedKeys) -> Buffer<UInt32> {
    let (mask, bits) = (UInt32(partitionCount - 1), UInt32(partitionBits))
    guard case .slots(let slots) = keys else {
      return keys.hashes.mapped { UInt32(truncatingIfNeeded: $0) & mask }
    }
    // Within a partition, a slot's high bits decide its low ones, so they alone can index an array.
    // Mixing them in spreads keys that are all multiples of the partition count.
    return slots.mapped { ($0 ^ ($0 &>> bits) ^ ($0 &>> (2 &* bits))) & mask }
  }

  private func fitToMemory(_ exchange: Exchange, depth: Int) throws -> [Partition] {
    try exchange.buckets.filter { $0.rowCount > 0 }.flatMap { bucket -> [Partition] in
      guard bucket.byteCount > workspace.workingBytes else {
        return [Partition(bucket: bucket, isGiant: false)]
      }
      if try hasOneKey(bucket) { return [Partition(bucket: bucket, isGiant: true)] }
      return try fitToMemory(split(bucket, depth: depth), depth: depth + 1)
    }
  }

  private func hasOneKey(_ bucket: Exchange.Bucket) throws -> Bool {
    let table = grouper.layout.makeTable(expectedCount: 0, partitionBits: partitionBits)
    var keyCount = 0
    for chunk in bucket.chunks where keyCount <= 1 {
      keyCount += table.assignStates(to: rows.packedKeys(of: try chunk.read())).firstRows.count
    }
    return keyCount == 1
  }

  /// Splits by a fresh hash. The likeliest hot key gets a part to itself, so its rows move only once.
  private func split(_ bucket: Exchange.Bucket, depth: Int) throws -> Exchange {
    let chunks = bucket.chunks
    let sample = rows.packedKeys(of: try chunks[chunks.count / 2].read()).hashes
    let hot = Dictionary(sample.prefix(1000).map { ($0, 1) }, uniquingKeysWith: +).max {
      $0.value < $1.value
    }!.key
    let (hash, ways) = (SeededHash.shared, UInt64(Self.splitWays))
    let parts = chunks.pieces.map { [rows] batch in
      let parts = rows.packedKeys(of: batch).hashes.mapped { key in
        UInt32(key == hot ? ways : hash(key, after: UInt64(depth)) % ways)
      }
      return BucketedBatch(batch, buckets: parts, bucketCount: Self.splitWays + 1)
    }
    return try Exchange(parts, types: rows.types, bucketCount: Self.splitWays + 1, workspace: workspace)
  }
}
