import CKernels
import Columns
import Primitives

/// Keeps up to four counts and sums of each group side by side, so that a row costs one vector addition
/// and one cache miss instead of four.
///
/// The lanes are floats. They are exact for counts, and for integers whose sums stay below 2^53.
final class LaneSums {
  static let mostLanes = 4
  /// Rows are taken in steps of this many, so that masked inputs stay in the L1 cache.
  private static let stepRows = 1024
  private static let ones = Buffer<UInt64>(repeating: 1, count: stepRows)

  private let measures: [Measure]
  private let width: Int
  private var sums = GrowingBuffer<Double>()
  private let scratch: Buffer<UInt64>

  init(_ measures: [Measure]) {
    self.measures = measures
    width = measures.count.roundedUpToPowerOfTwo
    scratch = Buffer(uninitialized: measures.count * Self.stepRows)
  }

  func grow(to stateCount: Int) { sums.extend(to: stateCount * width, with: 0) }

  func add(_ payload: Batch, to states: Rows) {
    let masks = measures.map { $0.condition.mask(of: payload) }
    var firstWords = InlineArray<4, UnsafePointer<UInt64>?>(repeating: nil)
    var lanes = InlineArray<4, SheafLane>(repeating: SheafLane(words: Self.ones.start, holds_integers: true))
    for lane in measures.indices where measures[lane].kind != .count {
      let values = payload.columns[measures[lane].inputs[0]]
      lanes[lane].holds_integers = measures[lane].kind != .floatSum
      let words = lanes[lane].holds_integers ? values.integers : values.floats.reinterpreted(as: Int64.self)
      firstWords[lane] = UnsafePointer(words.reinterpreted(as: UInt64.self).start)
    }
    let (ones, isAVX2) = (UnsafePointer(Self.ones.start), usesAVX2)
    for start in stride(from: 0, to: states.count, by: Self.stepRows) {
      let count = min(Self.stepRows, states.count - start)
      for lane in masks.indices {
        lanes[lane].words = firstWords[lane].map { $0 + start } ?? ones
        guard let mask = masks[lane]?.start else { continue }
        let masked = scratch.start + lane * Self.stepRows
        sheaf_mask_words(isAVX2, lanes[lane].words, mask + start, count, masked)
        lanes[lane].words = UnsafePointer(masked)
      }
      lanes.span.withUnsafeBufferPointer {
        sheaf_add_lanes(isAVX2, $0.baseAddress, Int32(width), states.start + start, count, sums.start)
      }
    }
    withExtendedLifetime((payload, masks, states)) {}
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
}
