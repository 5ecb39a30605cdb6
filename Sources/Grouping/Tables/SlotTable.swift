import Primitives

/// No table at all: a key's slot is its state. Only first sightings are tracked.
final class SlotTable: KeyTable {
  let stateCount: Int
  private let ignoredBits: UInt32
  private let isSeen: Buffer<UInt8>
  /// Once no key can be new, rows need not be looked at.
  private var unseenCount: Int

  init(slotCount: Int, possibleCount: Int, ignoredBits: Int) {
    stateCount = (slotCount - 1) >> ignoredBits + 1
    self.ignoredBits = UInt32(ignoredBits)
    isSeen = Buffer(repeating: 0, count: stateCount)
    unseenCount = min(possibleCount, stateCount)
  }

  func assignStates(to keys: PackedKeys) -> StateAssignment {
    guard case .slots(let slots) = keys else { preconditionFailure("a slot table needs slots") }
    let (shift, isSeen) = (ignoredBits, isSeen)
    let states = shift == 0 ? slots : slots.mapped { $0 &>> shift }
    let firstRows = Rows(uninitialized: min(unseenCount, states.count))
    var (row, found) = (0, 0)
    while row < states.count, found < firstRows.count {
      let state = Int(states[row])
      if isSeen[state] == 0 {
        isSeen[state] = 1
        firstRows[found] = UInt32(truncatingIfNeeded: row)
        found &+= 1
      }
      row &+= 1
    }
    unseenCount -= found
    return StateAssignment(states: states, firstRows: firstRows.slice(0..<found))
  }
}
