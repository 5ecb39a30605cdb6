import Columns
import Primitives

/// Gives each distinct key a state: a small number under which its aggregates are kept.
protocol KeyTable: AnyObject {
  /// All states so far are below this.
  var stateCount: Int { get }

  func assignStates(to keys: PackedKeys) -> StateAssignment
}

struct StateAssignment {
  /// Each row's state.
  let states: Rows
  /// The rows whose keys had not been seen before, rising. This is where first-seen order comes from.
  let firstRows: Rows
}

extension StateAssignment {
  /// For a table that numbers keys as they come, and gave out `newStates` just now.
  init(states: Rows, newStates: Range<Int>) {
    let firstRows = Rows(uninitialized: newStates.count)
    var (row, found) = (0, 0)
    while found < newStates.count {
      firstRows[found] = UInt32(truncatingIfNeeded: row)
      found &+= Int(states[row]) == newStates.lowerBound &+ found ? 1 : 0
      row &+= 1
    }
    self.init(states: states, firstRows: firstRows)
  }
}

extension KeyLayout {
  /// A table for these keys. In a partition, the lowest `partitionBits` of a slot follow from the rest.
  func makeTable(expectedCount: Int, partitionBits: Int = 0) -> any KeyTable {
    if let slotCount {
      return SlotTable(slotCount: slotCount, possibleCount: possibleSlotCount, ignoredBits: partitionBits)
    }
    return stringCount > 0 ? BytesTable() : WordTable(wordCount: wordCount, expectedCount: expectedCount)
  }
}
