import Columns
import Primitives

/// The groups of some of the rows, with the states of their mergeable measures.
final class PartialGroups {
  let keys: SeenKeys
  let states: GroupStates
  /// Slots need not be tracked once earlier rows are known to have had them all.
  var tracksKeys = true
  private let grouper: Grouper

  init(_ grouper: Grouper) {
    let (layout, plan) = (grouper.layout, grouper.aggregation)
    (self.grouper, keys) = (grouper, SeenKeys(grouper))
    let mostStates = layout.slotCount ?? grouper.thresholds.mostHashedGroups
    states = GroupStates(
      plan, measures: plan.mergeable, rowsPerPass: ChunkedAggregation.fewestRowsPerGroup * mostStates)
    states.grow(to: keys.stateCount)
  }

  func assignStates(to batch: Batch) throws -> Rows {
    guard tracksKeys else { return try grouper.layout.slots(of: batch) }
    defer { states.grow(to: keys.stateCount) }
    return try keys.assignStates(to: batch)
  }

  /// Gives each key a state, which is empty if the key is new.
  @discardableResult
  func add(_ later: SeenKeys.List) throws -> Rows {
    defer { states.grow(to: keys.stateCount) }
    return try keys.add(later)
  }

  /// Takes in the groups of the rows that follow.
  func merge(_ later: PartialGroups) throws {
    let list = try later.keys.joined()
    var (theirs, ours) = (list.states, try add(list))
    // Where most slots are taken, walking them all beats jumping between them.
    if let slotCount = grouper.layout.slotCount, !later.tracksKeys || slotCount <= 2 * theirs.count {
      theirs = Rows(0..<slotCount)
      ours = theirs
    }
    for step in grouper.aggregation.exportSteps(groupCount: ours.count) {
      try states.merge(later.states.export(theirs.slice(step)), into: ours.slice(step))
    }
  }
}
