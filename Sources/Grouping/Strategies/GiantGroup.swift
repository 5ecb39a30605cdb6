import Columns
import Primitives
import Sorting
import Spilling

/// Aggregates one group that does not fit in memory. What would need all its values at once becomes a
/// grouping or a sort of those values, which spill in their turn.
struct GiantGroup {
  let payload: [Chunk]
  let grouper: Grouper

  private var workspace: Workspace { grouper.workspace }

  func aggregates() throws -> [Vector] {
    let plan = grouper.aggregation
    let mergeable = plan.measures.filter { $0.holisticFunction == nil }
    let states = GroupStates(measures: mergeable, payloadTypes: plan.payloadTypes)
    states.grow(to: 1)
    if !mergeable.isEmpty {
      try workspace.workers.run(payload.pieces) {
        try states.add($0, to: Rows(repeating: 0, count: $0.rowCount))
      }
    }
    var exported = try states.export(Rows(0..<1))[...]
    return try plan.results(
      from: plan.measures.map { measure in
        guard let function = measure.holisticFunction else { return exported.removeFirst() }
        let values = payload.map { chunk in
          chunk.map { batch in
            let values = batch.selecting(measure.inputs)
            return (measure.condition.mask(of: batch)?.flaggedRows).map(values.gathered) ?? values
          }
        }
        return [try result(of: function, values: values, column: measure.inputs[0])]
      })
  }

  private func result(of function: HolisticFunction, values: [Chunk], column: Int) throws -> Vector {
    let type = grouper.input.payloadTypes[column]
    switch function {
    case .distinctCount:
      return Vector(.int, of: [.integer(Int64(try groups(of: values, column: column, []).count))])
    case .mode:
      var best = (value: Vector(type, of: [.null]), frequency: Int64(0))
      let counted = try groups(of: values, column: column, [Aggregate(.countRows, arguments: [], type: .int)])
      try workspace.workers.run(counted.batches) { batch in
        let frequencies = batch.columns[1].integers
        guard let most = frequencies.max(), most > best.frequency else { return }
        best = (batch.columns[0].gathered(Rows([UInt32(frequencies.firstIndex(of: most)!)])), most)
      }
      return best.value
    case .quantile(let share):
      return try quantile(share, of: values, type: type)
    case .join:
      func join(_ values: Vector) throws -> Vector {
        try function.results(
          of: GroupedValues(values: values, states: Rows(repeating: 0, count: values.count), stateCount: 1))
      }
      let parts = try workspace.workers.collect(values.pieces.map { try join($0.columns[0]) })
      return try join(Vector(type, joining: parts.filter { $0.nullCount == 0 }))
    }
  }

  private func groups(of values: [Chunk], column: Int, _ aggregates: [Aggregate]) throws
    -> (batches: Pieces<Batch>, count: Int, strategy: GroupingStrategy)
  {
    let column = grouper.input.keyCount + column
    let input = GroupingInput(
      types: [grouper.input.types[column]], profiles: [grouper.input.profiles[column]], keyCount: 1,
      chunks: values)
    return try Grouper(input, aggregates: aggregates, workspace: workspace, thresholds: grouper.thresholds)
      .groups()
  }

  private func quantile(_ share: Double, of values: [Chunk], type: DataType) throws -> Vector {
    let count = try workspace.workers.collect(values.pieces.map(\.rowCount)).reduce(0, +)
    guard count > 0 else { return Vector(type, of: [.null]) }
    let place = QuantilePlace(share: share, count: count)
    let sorter = StreamSorter(types: [type], keys: [SortKey(column: 0)], workspace: workspace)
    let neighbours = try workspace.workers.collect(
      sorter.sorted(values.pieces, window: Window(offset: place.rank, limit: 2)))
    let keys = try Batch([type], joining: neighbours).columns[0].sortKeys
    return Vector(type, sortKeys: Buffer([place.sortKey(between: keys[0], and: keys.last!, of: type)]))
  }
}
