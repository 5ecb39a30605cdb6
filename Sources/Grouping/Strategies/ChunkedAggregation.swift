import Columns
import Primitives
import Spilling

/// Aggregates chunks of rows apart, and merges them in order.
///
/// The cuts depend on the data alone, so float sums come out the same for any number of threads, and
/// merging in order keeps the groups in first-seen order.
struct ChunkedAggregation {
  /// A merge costs several times what a row costs, so a chunk should hold many rows for each group.
  private static let rowsPerGroup = 16

  private struct TooManyGroups: Error {}

  /// The groups of some consecutive rows.
  private struct Partial {
    let keys: Batch
    let states: AggregationPlan.States
  }

  private let grouper: Grouper

  init(_ grouper: Grouper) { self.grouper = grouper }

  /// All groups, or `nil` as soon as they prove too many for a hash table in the cache.
  func run() throws -> Batch? {
    let chunks = chunks
    var total = Groups(grouper)
    do {
      try grouper.workspace.workers.run(Pieces(count: chunks.count) { try aggregate(chunks[$0]) }) {
        partial in
        try total.states.merge(partial.states, into: total.assignStates(to: partial.keys))
      }
    } catch is TooManyGroups {
      return nil
    }
    let all = try total.export()
    // A section's key prints the same whichever zero came first.
    let keys = all.keys.columns.map { key in
      key.type == .float
        ? Vector(.float, .floats(key.floats.mapped(\.canonical)), validity: key.validity) : key
    }
    return Batch(keys + (try grouper.aggregation.results(from: all.states)), rowCount: all.keys.rowCount)
  }

  /// Runs of segments. Their number is a power of two, which usually divides evenly among threads.
  private var chunks: [Range<Int>] {
    let (segmentCount, rowCount) = (grouper.input.segmentRowCounts.count, grouper.input.rowCount)
    let groupCount = grouper.layout.slotCount ?? grouper.thresholds.mostHashedGroups / 4
    let fitting = rowCount / max(grouper.thresholds.chunkRows, Self.rowsPerGroup * groupCount)
    let count = min(segmentCount, max(2, (fitting + 1).roundedUpToPowerOfTwo / 2))
    return (0..<count).map { ($0 * segmentCount / count)..<(($0 + 1) * segmentCount / count) }
  }

  private func aggregate(_ segments: Range<Int>) throws -> Partial {
    let input = grouper.input
    var groups = Groups(grouper)
    for segment in segments {
      try grouper.workspace.workers.checkCancellation()
      try input.read(segment, grouper.thresholds.batchRows) { batch in
        try groups.states.add(input.payload(of: batch), to: groups.assignStates(to: input.keys(of: batch)))
      }
    }
    return try groups.export()
  }

  /// Groups so far, with their keys and states in first-seen order.
  private struct Groups {
    let states: GroupStates
    private let grouper: Grouper
    private let table: any KeyTable
    private var seen: [(keys: Batch, states: Rows)] = []
    private var seenExtent = Extent()

    init(_ grouper: Grouper) {
      self.grouper = grouper
      table = grouper.layout.makeTable(expectedCount: 0)
      states = GroupStates(grouper.aggregation)
    }

    mutating func assignStates(to keys: Batch) throws -> Rows {
      let assignment = table.assignStates(to: try grouper.layout.pack(keys))
      guard !assignment.firstRows.isEmpty else { return assignment.states }
      seen.append((keys.gathered(assignment.firstRows), assignment.states.gathered(assignment.firstRows)))
      seenExtent.add(Extent(of: seen.last!.keys))
      let isTooLarge =
        seenExtent.rowCount > grouper.thresholds.mostHashedGroups
        || seenExtent.byteCount + seenExtent.rowCount * grouper.aggregation.stateBytes > grouper.workspace
          .limitBytes / 64
      if isTooLarge, grouper.layout.slotCount == nil { throw TooManyGroups() }
      states.grow(to: table.stateCount)
      return assignment.states
    }

    func export() throws -> Partial {
      Partial(
        keys: try Batch(grouper.input.keyTypes, joining: seen.map(\.keys)),
        states: try states.export(Rows(joining: seen.map(\.states))))
    }
  }
}
