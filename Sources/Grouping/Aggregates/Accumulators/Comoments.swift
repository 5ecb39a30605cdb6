import Columns
import Primitives

/// Exports two means, two sums of squared deviations, a count, and the summed products of deviations.
final class Comoments: Accumulator {
  private struct State: BitwiseCopyable {
    var x = Deviations(), y = Deviations()
    var products = 0.0
    var count = 0

    mutating func recentre(laterCount: Double, laterX: Double, laterY: Double) {
      let (count, sumX) = (Double(count), x.sum)
      let moveX = x.recentre(count: count, laterCount: laterCount, laterMean: laterX)
      let moveY = y.recentre(count: count, laterCount: laterCount, laterMean: laterY)
      products -= moveY * sumX + moveX * y.sum
    }

    var centredProducts: Double { count > 0 ? products - x.sum * (y.sum / Double(count)) : 0 }
  }

  private var kept = GrowingBuffer<State>()

  func grow(to stateCount: Int) { kept.extend(to: stateCount, with: State()) }

  func add(_ inputs: [Vector], to states: Rows) {
    let (xs, ys, kept) = (inputs[0].floats, inputs[1].floats, kept.start)
    for row in 0..<states.count {
      let (state, x, y) = (kept + Int(states[row]), xs[row], ys[row])
      if _slowPath(state.pointee.count.isMultiple(of: Deviations.rowsPerCentre)) {
        state.pointee.recentre(laterCount: 1, laterX: x, laterY: y)
      }
      let product = state.pointee.x.add(x) * state.pointee.y.add(y)
      state.pointee.products += product
      state.pointee.count &+= 1
    }
  }

  func merge(_ exported: [Vector], into states: Rows) {
    let (meansX, meansY, squaresX) = (exported[0].floats, exported[1].floats, exported[2].floats)
    let (squaresY, counts, products) = (exported[3].floats, exported[4].floats, exported[5].floats)
    for row in states.indices where counts[row] > 0 {
      var (state, count) = (kept[Int(states[row])], counts[row])
      state.recentre(laterCount: count, laterX: meansX[row], laterY: meansY[row])
      let gapX = state.x.add(count: count, mean: meansX[row], squares: squaresX[row])
      let gapY = state.y.add(count: count, mean: meansY[row], squares: squaresY[row])
      state.products += products[row] + count * gapX * gapY
      state.count += Int(count)
      kept[Int(states[row])] = state
    }
  }

  func export(_ states: Rows) -> [Vector] {
    let kept = kept.contents.gathered(states)
    return [
      Vector(kept.mapped { $0.x.mean(count: Double($0.count)) }),
      Vector(kept.mapped { $0.y.mean(count: Double($0.count)) }),
      Vector(kept.mapped { $0.x.centredSquares(count: Double($0.count)) }),
      Vector(kept.mapped { $0.y.centredSquares(count: Double($0.count)) }),
      Vector(kept.mapped { Double($0.count) }), Vector(kept.mapped { $0.centredProducts }),
    ]
  }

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
