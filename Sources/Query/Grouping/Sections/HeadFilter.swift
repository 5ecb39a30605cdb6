import SheafColumns
import SheafPrimitives
import SheafSorting

/// Where only the best few members of large sections are wanted, finds them in a pass of its own, so that
/// the others are never partitioned.
struct HeadFilter {
  /// The threads' boards are merged in ranges that stay in the cache.
  private static let slotsPerMerge = 4096

  /// Groups just the rows that can be among the first of their sections.
  private(set) var contenders: Grouper
  /// For each slot, how many rows it has in all.
  let sizes: Rows

  /// Finds the `placeCount` best rows by `key` for each slot. The grouper's keys must have slots.
  init(_ grouper: Grouper, key: SortKey, placeCount: Int) throws {
    let input = grouper.input
    let layout = grouper.layout
    let thresholds = grouper.thresholds
    let slotCount = layout.slotCount!

    let make = {
      (
        board: Leaderboard(by: key.moved(to: 0), placeCount: placeCount, groupCount: slotCount),
        sizes: Rows(repeating: 0, count: slotCount)
      )
    }
    let (shares, ranked) = (PerWorker(make: make), input.selecting(payload: [key.column]))
    try ranked.forEachBatch(of: thresholds.batchRows, workers: grouper.workspace.workers) { batch in
      let (share, slots) = (shares.own, try layout.slots(of: ranked.keys(of: batch)))
      share.sizes.tally(slots)
      share.board.add(ranked.payload(of: batch), groups: slots)
    }
    let all = shares.all
    let (board, sizes) = all.first ?? make()
    let slotRanges = sizes.indices.split(every: Self.slotsPerMerge)
    try grouper.workspace.workers.forEach(slotRanges.count) { index in
      for (otherBoard, otherSizes) in all.dropFirst() {
        board.add(otherBoard, in: slotRanges[index])
        for slot in slotRanges[index] { sizes[slot] &+= otherSizes[slot] }
      }
    }
    self.sizes = sizes
    contenders = grouper
    // Partitions are counted by the rows before the filter. Ties may leave many more than the heads.
    contenders.thresholds.partitionRows *= max(1, thresholds.fewestRowsPerHead / 2)
    contenders.input = input.filter(inStepsOf: thresholds.batchRows) { batch in
      board.contenders(
        in: batch.selecting([input.keyCount + key.column]),
        groups: try layout.slots(of: input.keys(of: batch)))
    }
  }
}
