import Columns
import Primitives

/// A hash table for keys that hold uncoded strings.
final class BytesTable: KeyTable {
  private var interner = StringInterner(reservingNull: false)

  var stateCount: Int { interner.count }

  func assignStates(to keys: PackedKeys) -> StateAssignment {
    guard case .bytes(let bytes) = keys else { preconditionFailure("a bytes table needs bytes") }
    let before = interner.count
    let states = interner.codes(for: bytes)
    return StateAssignment(states: states, newStates: before..<interner.count)
  }
}
