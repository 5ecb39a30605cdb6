import Columns
import Primitives

/// Regroups a stream of bucketed batches by bucket, on disk as far as memory is short.
///
///     batch 0  [ a a | b | c c c ]        bucket a  [ a a  a ]
///     batch 1  [ a | b b b | c ]     ->   bucket b  [ b  b b b ]
///                                         bucket c  [ c c c  c ]
///
/// Each bucket keeps the order of the stream. Once made, an exchange can be read from any thread.
package final class Exchange {
  package let types: [DataType]
  private let workspace: Workspace
  private var spilled: [[SpilledBatch]]
  private var held: [BucketedBatch] = []
  /// One for each column of `held`.
  private var copiers: [RunCopier] = []

  package init(_ batches: Pieces<BucketedBatch>, types: [DataType], bucketCount: Int, workspace: Workspace)
    throws
  {
    self.types = types
    self.workspace = workspace
    spilled = Array(repeating: [], count: bucketCount)
    var hasSpilled = false
    while true {
      let isComplete = try hold(batches)
      // After one spill, the rest goes too: the next step will need the memory.
      if isComplete && !hasSpilled { break }
      try spillHeld()
      hasSpilled = true
      if isComplete { break }
    }
  }

  package var buckets: [Bucket] { spilled.indices.map { Bucket(exchange: self, index: $0) } }

  /// Takes in batches until they end, or until memory is short. Returns whether they ended.
  private func hold(_ batches: Pieces<BucketedBatch>) throws -> Bool {
    let heldBytes = Locked(0)
    var isComplete = false
    let whileRoom = Pieces<BucketedBatch> { [workspace] in
      // Spilling less than this would cut each bucket into crumbs.
      if workspace.isShortOfMemory, heldBytes.withLock({ $0 }) > workspace.limitBytes / 8 { return nil }
      let work = try batches.next()
      isComplete = work == nil
      return work
    }
    try workspace.workers.run(whileRoom) { bucketed in
      guard bucketed.batch.rowCount > 0 else { return }
      held.append(bucketed)
      heldBytes.withLock { $0 += bucketed.batch.byteCount }
    }
    copiers = try types.indices.map { column in
      try RunCopier(types[column], sources: held.map { $0.batch.columns[column] })
    }
    return isComplete
  }

  private func spillHeld() throws {
    let written = try workspace.workers.map(spilled.count) { bucket in
      try heldChunks(of: bucket).map { try workspace.spill(copy($0)) }
    }
    for bucket in spilled.indices { spilled[bucket] += written[bucket] }
    (held, copiers) = ([], [])
    workspace.finishStep()
  }

  private func heldRuns(of bucket: Int) -> Buffer<Run> {
    Buffer(count: held.count) { Run(source: $0, rows: held[$0].rows(in: bucket)) }
  }

  private func heldExtent(of bucket: Int) -> Extent {
    held.reduce(into: Extent()) { extent, bucketed in
      let rows = bucketed.rows(in: bucket)
      extent.rowCount += rows.count
      extent.byteCount += bucketed.byteCount(of: rows)
    }
  }

  /// A bucket's held rows, cut so that a hot bucket is never copied whole.
  private func heldChunks(of bucket: Int) -> [Buffer<Run>] {
    let mostRows = heldExtent(of: bucket).rows(filling: workspace.pieceBytes)
    var (chunks, room) = ([[Run]](), 0)
    for source in held.indices {
      var rows = held[source].rows(in: bucket)
      while !rows.isEmpty {
        if room == 0 {
          chunks.append([])
          room = mostRows
        }
        let taken = rows.prefix(room)
        chunks[chunks.count - 1].append(Run(source: source, rows: taken))
        (rows, room) = (rows.dropFirst(taken.count), room - taken.count)
      }
    }
    return chunks.map { Buffer($0) }
  }

  private func copy(_ runs: Buffer<Run>) -> Batch {
    Batch(copiers.map { $0.copy(runs) }, rowCount: runs.rowCount)
  }

  /// The rows that were sent to one bucket.
  package struct Bucket {
    fileprivate let exchange: Exchange
    fileprivate let index: Int

    package var types: [DataType] { exchange.types }

    package var rowCount: Int {
      exchange.held.reduce(0) { $0 + $1.rows(in: index).count }
        + exchange.spilled[index].reduce(0) { $0 + $1.extent.rowCount }
    }

    package var byteCount: Int {
      exchange.spilled[index].reduce(exchange.heldExtent(of: index).byteCount) { $0 + $1.extent.byteCount }
    }

    /// All the rows at once.
    package func load() throws -> Batch {
      guard !exchange.held.isEmpty else {
        return try Batch(types, joining: exchange.spilled[index].map { try $0.read() })
      }
      return exchange.copy(exchange.heldRuns(of: index))
    }

    /// The rows in parts no larger than a segment.
    package var chunks: [Chunk] {
      exchange.spilled[index].map { Chunk(rowCount: $0.extent.rowCount, read: $0.read) }
        + exchange.heldChunks(of: index).map { runs in Chunk(rowCount: runs.rowCount) { exchange.copy(runs) }
        }
    }
  }
}
