import Columns
import Primitives

/// The least or greatest of integers or floats, kept as sort keys.
final class Extreme: Accumulator {
  private let isGreatest: Bool
  private var best = GrowingBuffer<Int64>()

  init(isGreatest: Bool) { self.isGreatest = isGreatest }

  func grow(to stateCount: Int) { best.extend(to: stateCount, with: isGreatest ? .min : .max) }

  func add(_ inputs: [Vector], to states: Rows) {
    if isGreatest {
      best.fold(inputs[0].sortKeys, into: states) { $0 = max($0, $1) }
    } else {
      best.fold(inputs[0].sortKeys, into: states) { $0 = min($0, $1) }
    }
  }

  func merge(_ exported: [Vector], into states: Rows) { add(exported, to: states) }
  func export(_ states: Rows) -> [Vector] { [Vector(best.contents.gathered(states))] }
}
