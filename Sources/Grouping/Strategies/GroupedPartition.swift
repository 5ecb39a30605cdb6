import Columns
import Primitives

/// A partition's groups, in first-seen order.
struct GroupedPartition {
  /// The partition's rows and where they belong, unless it is a giant.
  struct Loaded {
    let batch: Batch
    let states: Rows
    let stateCount: Int
    /// Each group's state.
    let groupStates: Rows
  }

  /// The tag and packed key of each group's first row.
  let keys: Batch
  let aggregates: [Vector]
  let loaded: Loaded?

  init(_ partition: Partition, partitioning: Partitioning) throws {
    let (rows, grouper) = (partitioning.rows, partitioning.grouper)
    guard !partition.isGiant else {
      let chunks = partition.bucket.chunks
      keys = rows.keyColumns(of: try chunks[0].read()).gathered(Rows(0..<1))
      aggregates = try GiantGroup(payload: chunks.map { $0.map(rows.payload) }, grouper: grouper).aggregates()
      loaded = nil
      return
    }
    let batch = try partition.bucket.load()
    // A partition far above its share is so because of a few hot keys.
    let expectedCount = min(batch.rowCount, 2 * grouper.input.rowCount / partitioning.partitionCount)
    let table = grouper.layout.makeTable(
      expectedCount: expectedCount, partitionBits: partitioning.partitionBits)
    let assignment = table.assignStates(to: rows.packedKeys(of: batch))
    let groupStates = assignment.states.gathered(assignment.firstRows)
    let states = GroupStates(grouper.aggregation)
    states.grow(to: table.stateCount)
    try states.add(rows.payload(of: batch), to: assignment.states)
    keys = rows.keyColumns(of: batch).gathered(assignment.firstRows)
    aggregates = try grouper.aggregation.results(from: states.export(groupStates))
    loaded = Loaded(
      batch: batch, states: assignment.states, stateCount: table.stateCount, groupStates: groupStates)
  }
}
