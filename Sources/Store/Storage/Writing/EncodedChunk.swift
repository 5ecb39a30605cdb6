import SheafColumns
import SheafEncodings
import SheafPrimitives

/// One column of one segment, ready to be written.
struct EncodedChunk {
  /// Such wide values are ids and hashes, which statistics do not rule out. A Bloom filter adds a sixth at most.
  private static let fewestFilteredBytesPerRow = 6

  let block: EncodedBlock
  let statistics: ColumnStatistics
  private var bloomFilter: EncodedBlock?

  init(_ vector: Vector, tuning: StoreTuning) throws {
    let plain = try vector.uncoded()
    block = EncodedBlock(tuning.encoder.encode(plain))
    statistics = try ColumnStatistics(of: plain)
    let isCostly =
      block.bytes.count >= max(tuning.fewestFilteredBytes, Self.fewestFilteredBytesPerRow * plain.count)
    if isCostly, plain.type.representation != .float, !tuning.isForOneQuery {
      bloomFilter = EncodedBlock(try BloomFilter(of: plain).bytes)
    }
  }

  /// Without `bounds`, the statistics rule out no text.
  init(codes: Buffer<UInt32>, bounds: ClosedRange<Value>?, using encoder: VectorEncoder) {
    let nullCount = codes.elements.reduce(0) { $0 &+ ($1 == 0 ? 1 : 0) }
    block = EncodedBlock(encoder.encode(codes: codes, hasNulls: nullCount > 0))
    statistics = ColumnStatistics(
      rowCount: codes.count, nullCount: nullCount,
      bounds: nullCount == codes.count ? nil : bounds ?? .string([]) ... .null)
  }

  func write(to part: PartWriter) throws -> Chunk {
    Chunk(block: try part.add(block), statistics: statistics, bloomFilter: try bloomFilter.map(part.add))
  }
}
