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
  /// No more than `chunkRows` rows fill, so that the first chunk has them for any number of threads.
  private static let foretellingSegments = 4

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

  /// All groups, or `nil` as soon as they look too many for a hash table in the cache, or too alike for a sieve.
  func run() throws -> Batch? {
    guard let sieves = QuantileSieve.all(for: grouper), let all = try merge(feeding: sieves) else {
      return nil
    }
    var quantiles: [Measure: Vector] = [:]
    for sieve in sieves {
      guard let results = try sieve.results() else { return nil }
      quantiles.merge(results) { first, _ in first }
    }
    let states = try grouper.aggregation.completing(all.states) { measure in
      try (quantiles[measure] ?? DistinctCounts(measure, grouper: grouper).counts())
        .gathered(grouper.layout.slots(of: all.keys))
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

  /// Whether new keys come at a steady pace that a hash table cannot follow to the end, judging by how many
  /// groups there were after each of the first segments.
  private func foretellsTooMany(_ groupCounts: [Int]) -> Bool {
    guard grouper.layout.slotCount == nil, groupCounts.count == Self.foretellingSegments else { return false }
    let gains = zip(groupCounts, [0] + groupCounts).map(-)
    return 4 * gains.min()! >= 3 * gains.max()!
      && gains.min()! * grouper.input.segmentRowCounts.count > grouper.thresholds.mostHashedGroups
  }

  private func merge(feeding sieves: [QuantileSieve]) throws -> Partial? {
    let used = grouper.aggregation.measures.filter { $0.holisticFunction != .distinctCount }.flatMap(
      \.columns)
    let input =
      grouper.aggregation.isMergeable
      ? grouper.input : grouper.input.selecting(payload: Array(0..<(used.max() ?? -1) + 1))
    let (chunks, total) = (chunks, Groups(grouper, tracksKeys: true))
    let (areAllKeysKnown, areTooManyForetold) = (Locked(false), Locked(false))
    // No other chunk is merged before the first is done, so the first can go straight into the total.
    let partials = Pieces<Partial?>(count: chunks.count) { index in
      let groups = index == 0 ? total : Groups(grouper, tracksKeys: !areAllKeysKnown.withLock { $0 })
      var groupCounts: [Int] = []
      for segment in chunks[index] {
        try grouper.workspace.workers.checkCancellation()
        try input.read(segment, grouper.thresholds.batchRows) { batch in
          let (payload, states) = (
            input.payload(of: batch), try groups.assignStates(to: input.keys(of: batch))
          )
          try groups.states.add(payload, to: states)
          for sieve in sieves { sieve.count(payload, slots: states) }
        }
        if index == 0 {
          groupCounts.append(total.count)
          if total.hasAllKeys { areAllKeysKnown.withLock { $0 = true } }
          if foretellsTooMany(groupCounts) { areTooManyForetold.withLock { $0 = true } }
        }
        if areTooManyForetold.withLock({ $0 }) { throw TooManyGroups() }
      }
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
    return try total.export(mayBeBySlot: false)
  }

  /// Groups so far, with their keys and states in first-seen order.
  private final class Groups {
    let states: GroupStates
    private let grouper: Grouper
    private let tracksKeys: Bool
    private let table: any KeyTable
    private var seen: [(keys: Batch, states: Rows)] = []
    private var seenExtent = Extent()

    /// Slots need not be tracked once earlier rows are known to have had them all.
    init(_ grouper: Grouper, tracksKeys: Bool) {
      let (layout, plan) = (grouper.layout, grouper.aggregation)
      (self.grouper, self.tracksKeys) = (grouper, tracksKeys)
      table =
        tracksKeys
        ? layout.makeTable(expectedCount: 0) : SlotTable(slotCount: layout.slotCount!, possibleCount: 0)
      let mostStates = layout.slotCount ?? grouper.thresholds.mostHashedGroups
      states = GroupStates(plan, measures: plan.mergeable, rowsPerPass: fewestRowsPerGroup * mostStates)
      states.grow(to: table.stateCount)
    }

    var count: Int { seenExtent.rowCount }

    var hasAllKeys: Bool {
      grouper.layout.slotCount != nil && seenExtent.rowCount == grouper.layout.possibleSlotCount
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
      let isBySlot = !tracksKeys || mayBeBySlot && grouper.layout.slotCount ?? .max <= 2 * seenExtent.rowCount
      let exported = isBySlot ? Rows(0..<table.stateCount) : Rows(joining: seen.map(\.states))
      return Partial(
        keys: try Batch(grouper.input.keyTypes, joining: seen.map(\.keys)),
        states: try states.export(exported),
        slots: isBySlot ? exported : nil)
    }
  }
}
