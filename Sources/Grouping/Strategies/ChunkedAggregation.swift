import Columns
import Primitives
import Spilling

/// Aggregates chunks of rows apart, and merges them in order.
///
/// Where floats are added, the cuts depend on the data alone, so sums come out the same for any number
/// of threads. Merging in order keeps the groups in first-seen order.
struct ChunkedAggregation {
  /// A merge costs several times what a row costs, so a chunk should hold many rows for each group.
  private static let rowsPerGroup = 64
  /// Fewer will do if threads would otherwise be idle.
  private static let fewestRowsPerGroup = 16
  /// How many threads are provided for when their real number must have no say.
  private static let assumedThreadCount = 4

  private struct TooManyGroups: Error {}

  /// The groups of some consecutive rows.
  private struct Partial {
    let keys: Batch
    let states: AggregationPlan.States
    /// Set if `states` has a row for each of these slots, and not for each key.
    var slots: Rows?
  }

  private let grouper: Grouper

  init(_ grouper: Grouper) { self.grouper = grouper }

  /// All groups, or `nil` as soon as they prove too many for a hash table in the cache.
  func run() throws -> Batch? {
    let (chunks, total) = (chunks, Groups(grouper))
    // No other chunk is merged before the first is done, so the first can go straight into the total.
    let partials = Pieces<Partial?>(count: chunks.count) { index in
      let groups = index == 0 ? total : Groups(grouper)
      try add(chunks[index], to: groups)
      return index == 0 ? nil : try groups.export(mayBeBySlot: true)
    }
    do {
      try grouper.workspace.workers.run(partials) { partial in
        guard let partial else { return }
        let states = try total.assignStates(to: partial.keys)
        try total.states.merge(partial.states, into: partial.slots ?? states)
      }
    } catch is TooManyGroups {
      return nil
    }
    let all = try total.export(mayBeBySlot: false)
    let states = try grouper.aggregation.completing(all.states) { measure in
      try DistinctCounts(measure, grouper: grouper).counts(for: all.keys)
    }
    // A section's key prints the same whichever zero came first.
    let keys = all.keys.columns.map { key in
      key.type == .float
        ? Vector(.float, .floats(key.floats.mapped(\.canonical)), validity: key.validity) : key
    }
    return Batch(keys + (try grouper.aggregation.results(from: states)), rowCount: all.keys.rowCount)
  }

  /// Runs of segments. Their number is a power of two, which usually divides evenly among threads.
  private var chunks: [Range<Int>] {
    let (segmentCount, rowCount) = (grouper.input.segmentRowCounts.count, grouper.input.rowCount)
    let groupCount = grouper.layout.slotCount ?? grouper.thresholds.mostHashedGroups / 4
    let threadCount =
      grouper.aggregation.addsFloats ? Self.assumedThreadCount : grouper.workspace.workers.count
    let rowsPerGroup = rowCount / max(1, groupCount)
    let wanted = max(
      rowsPerGroup / Self.rowsPerGroup, min(threadCount, rowsPerGroup / Self.fewestRowsPerGroup))
    let fitting = min(wanted, rowCount / grouper.thresholds.chunkRows)
    let count = min(segmentCount, max(2, (fitting + 1).roundedUpToPowerOfTwo / 2))
    return (0..<count).map { ($0 * segmentCount / count)..<(($0 + 1) * segmentCount / count) }
  }

  private func add(_ segments: Range<Int>, to groups: Groups) throws {
    let input = grouper.input
    for segment in segments {
      try grouper.workspace.workers.checkCancellation()
      try input.read(segment, grouper.thresholds.batchRows) { batch in
        try groups.states.add(input.payload(of: batch), to: groups.assignStates(to: input.keys(of: batch)))
      }
    }
  }

  /// Groups so far, with their keys and states in first-seen order.
  private final class Groups {
    let states: GroupStates
    private let grouper: Grouper
    private let table: any KeyTable
    private var seen: [(keys: Batch, states: Rows)] = []
    private var seenExtent = Extent()

    init(_ grouper: Grouper) {
      self.grouper = grouper
      table = grouper.layout.makeTable(expectedCount: 0)
      states = GroupStates(grouper.aggregation, measures: grouper.aggregation.mergeable)
    }

    func assignStates(to keys: Batch) throws -> Rows {
      let assignment = table.assignStates(to: try grouper.layout.pack(keys))
      guard !assignment.firstRows.isEmpty else { return assignment.states }
      seen.append((keys.gathered(assignment.firstRows), assignment.states.gathered(assignment.firstRows)))
      seenExtent.add(Extent(of: seen.last!.keys))
      if grouper.layout.slotCount == nil, isTooLarge { throw TooManyGroups() }
      states.grow(to: table.stateCount)
      return assignment.states
    }

    private var isTooLarge: Bool {
      let byteCount = seenExtent.byteCount + seenExtent.rowCount * grouper.aggregation.stateBytes
      return seenExtent.rowCount > grouper.thresholds.mostHashedGroups
        || byteCount > grouper.workspace.limitBytes / 64
    }

    /// Where most slots are taken, walking them all beats jumping between them.
    func export(mayBeBySlot: Bool) throws -> Partial {
      let isBySlot = mayBeBySlot && grouper.layout.slotCount ?? .max <= 2 * seenExtent.rowCount
      let exported = isBySlot ? Rows(0..<table.stateCount) : Rows(joining: seen.map(\.states))
      return Partial(
        keys: try Batch(grouper.input.keyTypes, joining: seen.map(\.keys)),
        states: try states.export(exported),
        slots: isBySlot ? exported : nil)
    }
  }
}
