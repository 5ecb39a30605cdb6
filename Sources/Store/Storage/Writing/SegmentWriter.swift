import SheafColumns
import SheafEncodings
import SheafPrimitives

/// A segment in a part file that no manifest names yet.
struct WrittenSegment {
  var rowCount: Int
  var decodedBytes: Int
  var chunks: [Chunk]
  /// Present if the rows came with their ids.
  var rowIDs: (first: Int, block: BlockLocation?)?
}

/// Encodes rows on all workers and writes them in order, so the bytes do not depend on the threads.
///
///     read batch → cut into segments → hash strings → intern them → encode → write
///      parallel        in order          parallel      in order,    parallel  in order
///                                                 by column and shard
///
/// Batches may have one column more than `types`: their row ids. Good for one run.
final class SegmentWriter {
  /// About what a dictionary's shards leave in the workers' heaps as they grow, in pieces too small to give back.
  private static let outgrownShardBytes = 16 << 20

  /// What one turn has seen of the dictionaries of its columns so far.
  private struct DictionariesOfTurn {
    /// Unlike a total shared between threads, this does not depend on how they are scheduled.
    var byteCount = 0
    var closed: [(builder: DictionaryBuilder, blocks: DictionaryBuilder.UnwrittenBlocks)] = []
  }

  private let types: [DataType]
  private let coders: [Int: ColumnCoder]
  private let part: PartWriter
  private let tuning: StoreTuning
  private let job: Job
  private let writing = Turnstile()
  private let preparing = SharedTasks(count: 1)

  init(
    types: [DataType], dictionaries: [Int: DictionaryBuilder], part: PartWriter, tuning: StoreTuning, job: Job
  ) {
    self.types = types
    self.part = part
    self.tuning = tuning
    self.job = job
    coders = dictionaries.mapValues { ColumnCoder(builder: $0, tuning: tuning, memory: job.memory) }
  }

  /// Writes batches of any size as full segments.
  func write(cutting batches: Pieces<Batch>) throws -> [WrittenSegment] {
    var cutter = SegmentCutter(rowLimit: tuning.segmentRows, byteLimit: job.memory.allowance(for: .segment))
    let cutting = Turnstile()
    // Only a batch that completes a segment takes a turn, so the others never wait for encoding.
    var turnCount = 0
    let written = batches.mapNumbered { index, read -> [WrittenSegment] in
      let (segments, turn) = try Turnstile.closing([cutting], after: index) {
        let batch = try read()
        return try cutting.pass(index) {
          var segments = try cutter.add(batch)
          if self.keepsTogether(batch) { segments += cutter.finish() }
          defer { turnCount += segments.isEmpty ? 0 : 1 }
          return (segments, turnCount)
        }
      }
      return try self.write(turn: turn, segments)
    }
    let paced = written.paced(by: job.memory) { $0.reduce(0) { $0 + $1.decodedBytes } }
    return try job.workers.collect(paced).joined() + write(turn: turnCount, cutter.finish())
  }

  /// Writes one segment for each batch.
  func write(segmentCount: Int, batch: (Int) throws -> Batch) throws -> [WrittenSegment] {
    try withoutActuallyEscaping(batch) { batch in
      let written = Pieces(count: segmentCount) { [self] turn in
        let rows = try Turnstile.closing(turnstiles, after: turn) { try SegmentRows(batch(turn)) }
        return try write(turn: turn, [rows])[0]
      }
      return try job.workers.limited(to: segmentCount).collect(
        written.paced(by: job.memory, rowBytes: \.decodedBytes))
    }
  }

  /// Whether a batch ends its last segment, so that its dictionaries are looked up in one turn, not two.
  private func keepsTogether(_ batch: Batch) -> Bool {
    tuning.isForOneQuery && batch.rowCount > tuning.segmentRows / 2
      && batch.columns.contains { $0.dictionary != nil }
  }

  private var turnstiles: [Turnstile] { coders.values.flatMap(\.turns.turnstiles) + [writing] }

  private func write(turn: Int, _ segments: [SegmentRows]) throws -> [WrittenSegment] {
    guard !segments.isEmpty else { return [] }
    return try Turnstile.closing(turnstiles, after: turn) {
      try preparing.complete([0]) { _ in try prepareDictionaries() }
      var dictionaries = DictionariesOfTurn()
      let columns = try types.indices.map { column in
        try codedChunks(ofColumn: column, in: segments, turn: turn, dictionaries: &dictionaries)
          ?? segments.map {
            try EncodedChunk(
              Vector(types[column], joining: $0.vectors(ofColumn: column)), tuning: tuning)
          }
      }
      let rowIDs = segments.map(encodedRowIDs)
      return try writing.pass(turn) {
        try writeClosedDictionaries(of: &dictionaries)
        return try segments.indices.map { index in
          WrittenSegment(
            rowCount: segments[index].rowCount, decodedBytes: segments[index].byteCount,
            chunks: try columns.map { try $0[index].write(to: part) },
            rowIDs: try rowIDs[index].map { ($0.first, try $0.block.map(part.add)) })
        }
      }
    }
  }

  private func writeClosedDictionaries(of dictionaries: inout DictionariesOfTurn) throws {
    guard !dictionaries.closed.isEmpty else { return }
    // Memory that is kept for reuse counts against the limit too, and a growing dictionary leaves much of it.
    let releasesMemory = job.memory.needsShortSegments
    if releasesMemory { Allocation.releaseUnused() }
    for (builder, blocks) in dictionaries.closed { try builder.write(blocks, to: part) }
    dictionaries.closed = []
    if releasesMemory { Allocation.releaseUnused() }
  }

  private func codedChunks(
    ofColumn column: Int, in segments: [SegmentRows], turn: Int, dictionaries: inout DictionariesOfTurn
  )
    throws -> [EncodedChunk]?
  {
    guard let coder = coders[column] else { return nil }
    let outcome = try coder.code(
      segments.flatMap { $0.vectors(ofColumn: column) }, turn: turn,
      limitBytes: dictionaryLimit(afterBytes: dictionaries.byteCount))
    dictionaries.byteCount += outcome.byteCount
    if let blocks = outcome.closingBlocks { dictionaries.closed.append((coder.builder, blocks)) }
    guard let (text, codes) = outcome.coded else { return nil }
    var end = 0
    return segments.map { segment in
      end += segment.rowCount
      let rows = end - segment.rowCount..<end
      return EncodedChunk(
        codes: codes.slice(rows), bounds: tuning.isForOneQuery ? nil : text.bounds(ofRows: rows),
        using: tuning.encoder)
    }
  }

  /// Left until there are rows, since it may read whole dictionaries.
  private func prepareDictionaries() throws {
    var byteCount = 0
    for coder in types.indices.compactMap({ coders[$0] }) {
      byteCount += try coder.builder.prepare(
        limitBytes: dictionaryLimit(afterBytes: byteCount), tuning: tuning)
    }
  }

  /// How large a dictionary may be, if those of the columns before it take so much.
  private func dictionaryLimit(afterBytes byteCount: Int) -> Int {
    let allowedBytes = job.memory.allowance(for: .index)
    let sharedBytes = allowedBytes - min(allowedBytes / 2, Self.outgrownShardBytes)
    return max(sharedBytes - byteCount, sharedBytes / coders.count / 2)
  }

  private func encodedRowIDs(of segment: SegmentRows) -> (first: Int, block: EncodedBlock?)? {
    guard segment.slices[0].columns.count > types.count else { return nil }
    let ids = Buffer(joining: segment.vectors(ofColumn: types.count).map(\.integers))
    let hasGaps = ids[ids.count - 1] - ids[0] != ids.count - 1
    return (Int(ids[0]), hasGaps ? EncodedBlock(tuning.encoder.encode(Vector(.int, .integers(ids)))) : nil)
  }
}
