import Columns
import Primitives

/// Keeps one measure for many groups. Rows reach it in their order, a batch at a time.
protocol Accumulator: AnyObject {
  /// Makes room for states below `stateCount`.
  func grow(to stateCount: Int)
  func add(_ inputs: [Vector], to states: Rows) throws
  /// Takes in what another accumulator exported for later rows.
  func merge(_ exported: [Vector], into states: Rows) throws
  /// Columns with a row for each listed state.
  func export(_ states: Rows) throws -> [Vector]
}

extension GrowingBuffer {
  /// Folds each row's value into the element of its state.
  @inline(__always)
  func fold<Value>(_ values: Buffer<Value>, into states: Rows, _ combine: (inout Element, Value) -> Void) {
    let elements = start
    for row in 0..<states.count { combine(&elements[Int(states[row])], values[row]) }
  }
}
