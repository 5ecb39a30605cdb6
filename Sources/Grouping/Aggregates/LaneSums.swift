import CKernels
import Columns
import Primitives

/// Keeps up to four counts and sums of each group side by side, so that a row costs one vector addition
/// and one cache miss instead of four.
///
/// The lanes are floats. They are exact for counts, and for integers whose sums stay below 2^53.
final class LaneSums {
  static let mostLanes = 4
  /// Rows are taken in steps of this many, so that converted inputs stay in the L1 cache.
  private static let stepRows = 1024
  private static let ones = Buffer<Double>(repeating: 1, count: stepRows)

  private let measures: [Measure]
  private let width: Int
  private var sums = GrowingBuffer<Double>()
  private let scratch: Buffer<Double>

  init(_ measures: [Measure]) {
    self.measures = measures
    width = measures.count.roundedUpToPowerOfTwo
    scratch = Buffer(uninitialized: measures.count * Self.stepRows)
  }

  func grow(to stateCount: Int) { sums.extend(to: stateCount * width, with: 0) }

  func add(_ payload: Batch, to states: Rows) {
    let inputs = measures.map { measure in
      (
        values: measure.inputs.first.map { payload.columns[$0].values },
        mask: measure.condition.mask(of: payload)
      )
    }
    var columns = InlineArray<4, UnsafePointer<Double>?>(repeating: UnsafePointer(Self.ones.start))
    for start in stride(from: 0, to: states.count, by: Self.stepRows) {
      let count = min(Self.stepRows, states.count - start)
      for lane in inputs.indices {
        let (mask, converted) = (
          inputs[lane].mask.map { $0.start + start }, scratch.start + lane * Self.stepRows
        )
        switch inputs[lane].values {
        case .integers(let values):
          sheaf_small_integers_as_floats(usesAVX2, values.start + start, mask, count, converted)
          columns[lane] = UnsafePointer(converted)
        case .floats(let values):
          columns[lane] = Self.masking(values.start + start, by: mask, count: count, into: converted)
        default:
          columns[lane] = Self.masking(Self.ones.start, by: mask, count: count, into: converted)
        }
      }
      columns.span.withUnsafeBufferPointer {
        sheaf_add_lanes(usesAVX2, $0.baseAddress, Int32(width), states.start + start, count, sums.start)
      }
    }
    withExtendedLifetime((inputs, states)) {}
  }

  /// Takes the columns that each measure's own accumulator would export.
  func merge(_ exported: [[Vector]], into states: Rows) {
    let (sums, width) = (sums.start, width)
    for (lane, columns) in exported.enumerated() {
      let values = columns[0].type == .float ? columns[0].floats : columns[0].integers.mapped { Double($0) }
      for row in 0..<states.count { sums[Int(states[row]) &* width &+ lane] += values[row] }
    }
  }

  /// Gives the columns that each measure's own accumulator would export.
  func export(_ states: Rows) -> [[Vector]] {
    let (sums, width) = (sums.start, width)
    return measures.enumerated().map { lane, measure in
      if measure.kind == .floatSum { return [Vector(states.mapped { sums[Int($0) &* width &+ lane] })] }
      let whole = Vector(states.mapped { Int64(sums[Int($0) &* width &+ lane]) })
      return measure.kind == .count ? [whole] : IntegerSummer.exported(neverWrapped: whole)
    }
  }

  private static func masking(
    _ values: UnsafePointer<Double>, by mask: UnsafeMutablePointer<UInt8>?, count: Int,
    into target: UnsafeMutablePointer<Double>
  ) -> UnsafePointer<Double> {
    guard let mask else { return values }
    sheaf_mask_floats(usesAVX2, values, mask, count, target)
    return UnsafePointer(target)
  }
}
