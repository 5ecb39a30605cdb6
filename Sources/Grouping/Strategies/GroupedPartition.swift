import Columns
import Primitives

/// A partition's groups, in first-seen order.
struct GroupedPartition {
  /// The tag and packed key of each group's first row.
  let keys: Batch
  let aggregates: [Vector]
  /// All rows, and each one's group, if they were loaded at once.
  private(set) var loaded: (rows: Batch, groups: Rows)?

  init(_ partition: Partition, partitioning: Partitioning) throws {
    let (rows, grouper, bucket) = (partitioning.rows, partitioning.grouper, partition.bucket)
    guard !partition.isSingleGroup else {
      keys = rows.keyColumns(of: try bucket.held?.rows(0..<1) ?? bucket.chunks[0].read()).gathered(
        Rows(0..<1))
      let payload = bucket.chunks.map { $0.map(rows.payload) }
      aggregates = try GiantGroup(payload: payload, grouper: grouper).aggregates()
      return
    }
    // A partition far above its share is so because of a few hot keys.
    let evenShare = 2 * grouper.input.rowCount / partitioning.partitionCount
    let table = partitioning.makeTable(
      expectedCount: min(bucket.rowCount, partitioning.recentGroupCount.withLock { $0 } ?? evenShare))
    let states = GroupStates(grouper.aggregation)
    var firstRows: [Batch] = []

    func add(_ batch: Batch) throws -> Rows {
      let assignment = table.assignStates(to: rows.packedKeys(of: batch))
      let isAllNew = assignment.firstRows.count == batch.rowCount
      firstRows.append(
        isAllNew ? rows.keyColumns(of: batch) : rows.keyColumns(of: batch).gathered(assignment.firstRows))
      states.grow(to: table.stateCount)
      try states.add(rows.payload(of: batch), to: assignment.states)
      return assignment.states
    }

    if partitioning.use == .adding {
      for chunk in bucket.chunks(preferring: grouper.thresholds.batchRows) { _ = try add(chunk.read()) }
    } else {
      let batch = try bucket.load()
      loaded = (batch, try add(batch))
    }
    partitioning.recentGroupCount.withLock { $0 = table.stateCount }
    keys = try Batch(rows.keyTypes, joining: firstRows)
    aggregates = try grouper.aggregation.results(from: states.export(Rows(0..<table.stateCount)))
  }
}
