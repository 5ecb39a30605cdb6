import Columns
import Primitives
import Spilling

/// Counts the distinct values of a few large groups.
///
/// Partitioning by key would leave each group to one thread and one huge table. This groups by key and
/// value instead, which spreads evenly, and counts the pairs that each key has.
struct DistinctCounts {
  private let measure: Measure
  private let grouper: Grouper

  init(_ measure: Measure, grouper: Grouper) {
    self.measure = measure
    self.grouper = grouper
  }

  /// A count for each of the keys, which pack into slots.
  func counts(for keys: Batch) throws -> Vector {
    let counts = Buffer<Int64>(repeating: 0, count: grouper.layout.slotCount!)
    let pairs = Grouper(pairs, aggregates: [], workspace: grouper.workspace, thresholds: grouper.thresholds)
    try grouper.workspace.workers.run(pairs.unorderedKeys().map(slots)) { slots in
      for slot in slots.elements { counts[Int(slot)] &+= 1 }
    }
    return Vector(counts.gathered(try slots(of: keys)))
  }

  private func slots(of batch: Batch) throws -> Rows {
    try batch.rowCount == 0 ? Rows(0..<0) : grouper.layout.slots(of: grouper.input.keys(of: batch))
  }

  private var pairs: GroupingInput {
    let input = grouper.input
    let columns = Array(0..<input.keyCount) + [input.keyCount + measure.inputs[0]]
    var profiles = columns.map { input.profiles[$0] }
    profiles[input.keyCount].hasNulls = false
    return GroupingInput(
      types: columns.map { input.types[$0] }, profiles: profiles, keyCount: columns.count,
      segmentRowCounts: input.segmentRowCounts
    ) { segment, batchRows, body in
      try input.read(segment, batchRows) { batch in
        var pairs = batch.selecting(columns)
        if let mask = measure.condition.mask(of: input.payload(of: batch)) {
          pairs = pairs.gathered(mask.flaggedRows)
          pairs.columns[input.keyCount].validity = nil
        }
        if pairs.rowCount > 0 { try body(pairs) }
      }
    }
  }
}
