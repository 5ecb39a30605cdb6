import Primitives

/// An array from the slots of one partition to states, which count up in first-seen order.
final class PartitionSlotTable: KeyTable {
  private(set) var stateCount = 0
  /// Within a partition, these lowest bits of a slot follow from the rest.
  private let partitionBits: UInt32
  /// All ones for a slot that has not been seen.
  private let states: Buffer<UInt32>

  init(slotCount: Int, partitionBits: Int) {
    self.partitionBits = UInt32(partitionBits)
    states = Buffer(repeating: .max, count: (slotCount - 1) >> partitionBits + 1)
  }

  func assignStates(to keys: PackedKeys) -> StateAssignment {
    guard case .slots(let slots) = keys else { preconditionFailure("a slot table needs slots") }
    let (states, shift, isFirst) = (states, partitionBits, Buffer<UInt8>(uninitialized: slots.count))
    var count = UInt32(stateCount)
    // No branch, since nothing predicts which keys are new.
    let assigned = Rows(count: slots.count) { row in
      let index = Int(slots[row] &>> shift)
      let (isNew, state) = (states[index] &>> 31, min(states[index], count))
      states[index] = state
      isFirst[row] = UInt8(truncatingIfNeeded: isNew)
      count &+= isNew
      return state
    }
    stateCount = Int(count)
    return StateAssignment(states: assigned, firstRows: isFirst.flaggedRows)
  }
}
