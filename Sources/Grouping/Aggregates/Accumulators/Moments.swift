import Columns
import Primitives

/// Count, mean and summed squared deviations, updated by Welford's method so that a large mean does
/// not swallow the variance.
final class Moments: Accumulator {
  private struct State: BitwiseCopyable {
    var count = 0.0, mean = 0.0, squares = 0.0
  }

  private var kept = GrowingBuffer<State>()

  func grow(to stateCount: Int) { kept.extend(to: stateCount, with: State()) }

  func add(_ inputs: [Vector], to states: Rows) {
    kept.fold(inputs[0].floats, into: states) { state, x in
      let deviation = x - state.mean
      state.count += 1
      state.mean += deviation / state.count
      state.squares += deviation * (x - state.mean)
    }
  }

  func merge(_ exported: [Vector], into states: Rows) {
    let (counts, means, squares) = (exported[0].floats, exported[1].floats, exported[2].floats)
    for row in states.indices where counts[row] > 0 {
      var state = kept[Int(states[row])]
      let (gap, share) = (means[row] - state.mean, counts[row] / (state.count + counts[row]))
      state.squares += squares[row] + (state.count > 0 ? gap * gap * state.count * share : 0)
      state.mean += gap * share
      state.count += counts[row]
      kept[Int(states[row])] = state
    }
  }

  func export(_ states: Rows) -> [Vector] { kept.contents.floatColumns(at: states) }

  static func variances(from exported: [Vector], isSample: Bool, transform: (Double) -> Double) -> Vector {
    let (counts, squares, lost) = (exported[0].floats, exported[2].floats, isSample ? 1.0 : 0)
    let variances = Buffer(count: counts.count) { transform(squares[$0] / (counts[$0] - lost)) }
    return Vector(variances).masked(by: counts.mapped { $0 > lost ? 1 : 0 })
  }
}

/// The same for two columns, with the summed products of their deviations.
final class Comoments: Accumulator {
  private struct State: BitwiseCopyable {
    var means = SIMD2<Double>.zero, squares = SIMD2<Double>.zero, count = 0.0, products = 0.0
  }

  private var kept = GrowingBuffer<State>()

  func grow(to stateCount: Int) { kept.extend(to: stateCount, with: State()) }

  func add(_ inputs: [Vector], to states: Rows) {
    let (xs, ys, kept) = (inputs[0].floats, inputs[1].floats, kept.start)
    for row in 0..<states.count {
      var state = kept[Int(states[row])]
      let point = SIMD2(xs[row], ys[row])
      let before = point - state.means
      state.count += 1
      state.means += before / state.count
      let after = point - state.means
      state.squares += before * after
      state.products += before.x * after.y
      kept[Int(states[row])] = state
    }
  }

  func merge(_ exported: [Vector], into states: Rows) {
    let (meansX, meansY, squaresX) = (exported[0].floats, exported[1].floats, exported[2].floats)
    let (squaresY, counts, products) = (exported[3].floats, exported[4].floats, exported[5].floats)
    let kept = kept.start
    for row in states.indices where counts[row] > 0 {
      var state = kept[Int(states[row])]
      let gaps = SIMD2(meansX[row], meansY[row]) - state.means
      let share = counts[row] / (state.count + counts[row])
      let weighted = state.count * share * gaps
      state.count += counts[row]
      state.means += gaps * share
      state.squares += SIMD2(squaresX[row], squaresY[row]) + weighted * gaps
      state.products += products[row] + weighted.x * gaps.y
      kept[Int(states[row])] = state
    }
  }

  func export(_ states: Rows) -> [Vector] { kept.contents.floatColumns(at: states) }

  static func covariances(from exported: [Vector]) -> Vector {
    let (counts, products) = (exported[4].floats, exported[5].floats)
    return Vector(Buffer(count: counts.count) { products[$0] / (counts[$0] - 1) })
      .masked(by: counts.mapped { $0 > 1 ? 1 : 0 })
  }

  /// NaN where a column does not vary.
  static func correlations(from exported: [Vector]) -> Vector {
    let (squaresX, squaresY, products) = (exported[2].floats, exported[3].floats, exported[5].floats)
    let correlations = Buffer(count: products.count) { row in
      let correlation = products[row] / (squaresX[row].squareRoot() * squaresY[row].squareRoot())
      return abs(correlation) > 1 ? correlation.rounded(.towardZero) : correlation
    }
    return Vector(correlations).masked(by: exported[4].floats.mapped { $0 > 0 ? 1 : 0 })
  }
}

extension Buffer {
  /// A column for each field of elements that consist of doubles.
  fileprivate func floatColumns(at rows: Rows) -> [Vector] {
    let (fields, width) = (reinterpreted(as: Double.self), MemoryLayout<Element>.stride / 8)
    return (0..<width).map { field in Vector(rows.mapped { fields[Int($0) &* width &+ field] }) }
  }
}
