import Primitives

/// No table at all: a key's slot is its state. Only first sightings are tracked.
final class SlotTable: KeyTable {
  let stateCount: Int
  private let isUnseen: Buffer<UInt8>
  private let noRows = Rows(0..<0)
  /// Once no key can be new, rows need not be looked at.
  private var unseenCount: Int

  init(slotCount: Int, possibleCount: Int) {
    stateCount = slotCount
    isUnseen = Buffer(repeating: 1, count: slotCount)
    unseenCount = possibleCount
  }

  func assignStates(to keys: PackedKeys) -> StateAssignment {
    guard case .slots(let slots) = keys else { preconditionFailure("a slot table needs slots") }
    guard unseenCount > 0 else { return StateAssignment(states: slots, firstRows: noRows) }
    let isUnseen = isUnseen
    // A pass that only reads is twice as fast, and leaves few rows once most keys have been seen.
    let candidates = isUnseen.gathered(slots).flaggedRows
    var foundCount = 0
    for row in candidates.elements {
      candidates[foundCount] = row
      foundCount &+= Int(isUnseen[Int(slots[Int(row)])])
      isUnseen[Int(slots[Int(row)])] = 0
    }
    let firstRows = candidates.slice(0..<foundCount)
    unseenCount -= firstRows.count
    return StateAssignment(states: slots, firstRows: firstRows)
  }
}
