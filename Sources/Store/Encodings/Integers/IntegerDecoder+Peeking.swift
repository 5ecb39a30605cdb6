import SheafColumns
import SheafPrimitives

/// Questions about the next integers that are answered where they lie. Rows count from the decoder's position,
/// which stays. An answer of `nil` means that the integers have to be decoded.
extension IntegerDecoder {
  /// `rows` rise.
  func peek(at rows: Rows) -> Buffer<Int64>? {
    switch form {
    case .constant(let value): Buffer(repeating: value, count: rows.count)
    case .packed(let bits, let base, let step):
      bits.mapped(at: rows, from: position) { base &+ Int64(bitPattern: step &* $0) }
    case .lookup(let bits, let table):
      bits.mapped(at: rows, from: position) { table[Int(truncatingIfNeeded: $0)] }
    case .runLength(let values, let ends): values.gathered(runs(holding: rows, endingAt: ends))
    case .delta: nil
    }
  }

  func peek(_ count: Int, for test: RangeTest) -> Rows? {
    let range = position..<position + count
    switch form {
    case .constant(let value):
      return Rows(0..<(test.range.contains(value) == test.isInside ? count : 0))
    case .packed(let bits, let base, let step) where bits.width <= 32 && step > 0:
      guard let numbers = Self.numbers(in: test.range, base: base, step: step) else {
        return Rows(0..<(test.isInside ? 0 : count))
      }
      return bits.rows(range, in: numbers, isInside: test.isInside)
    case .runLength(let values, let ends) where count > 0:
      return Self.rows(range, passing: test, ofRuns: values, endingAt: ends)
    default:
      return nil
    }
  }

  /// The packed numbers that stand for the integers in a range, if any do.
  private static func numbers(in range: ClosedRange<Int64>, base: Int64, step: UInt64) -> ClosedRange<UInt32>?
  {
    guard range.upperBound >= base else { return nil }
    let step = Int128(step)
    let least = (max(0, Int128(range.lowerBound) - Int128(base)) + step - 1) / step
    let greatest = min((Int128(range.upperBound) - Int128(base)) / step, Int128(UInt32.max))
    return least <= greatest ? UInt32(least)...UInt32(greatest) : nil
  }

  private func runs(holding rows: Rows, endingAt ends: Buffer<Int64>) -> Rows {
    let first = Int64(position)
    precondition(rows.isEmpty || first + Int64(rows[rows.count - 1]) < ends[ends.count - 1])
    let runs = Rows(uninitialized: rows.count)
    guard !rows.isEmpty else { return runs }
    @inline(__always) func run(holding index: Int) -> Int {
      ends.partitionPoint { $0 > first &+ Int64(rows[index]) }
    }
    @inline(__always) func advance(_ run: inout Int, to index: Int) {
      let row = first &+ Int64(rows[index])
      // Ends rise, so those of the next few that are passed can be counted without a branch.
      while run &+ 4 <= ends.count {
        var passedCount = 0
        for step in 0..<4 { passedCount &+= ends[run &+ step] <= row ? 1 : 0 }
        run &+= passedCount
        if passedCount < 4 { break }
      }
      while ends[run] <= row { run &+= 1 }
      runs[index] = UInt32(truncatingIfNeeded: run)
    }
    // Each step waits for the one before, so the two halves go side by side.
    let half = rows.count / 2
    var (early, late) = (run(holding: 0), run(holding: half))
    for index in 0..<half {
      advance(&early, to: index)
      advance(&late, to: half &+ index)
    }
    advance(&late, to: rows.count - 1)
    return runs
  }

  private static func rows(
    _ range: Range<Int>, passing test: RangeTest, ofRuns values: Buffer<Int64>, endingAt ends: Buffer<Int64>
  ) -> Rows {
    let first = ends.partitionPoint { $0 > range.lowerBound }
    let met = values.slice(first..<ends.partitionPoint { $0 >= range.upperBound } + 1)
    let rows = Rows(uninitialized: range.count)
    var foundCount = 0
    for passing in met.rows(in: test.range, isInside: test.isInside) {
      let run = first &+ Int(passing)
      let start = max(0, (run == 0 ? 0 : Int(ends[run &- 1])) &- range.lowerBound)
      let length = min(range.count, Int(ends[run]) &- range.lowerBound) &- start
      // Eight at a time. What is too much is covered by the next run, or lies in the slack.
      var done = 0
      repeat {
        let eight = SIMD8<UInt32>(0, 1, 2, 3, 4, 5, 6, 7) &+ UInt32(truncatingIfNeeded: start &+ done)
        UnsafeMutableRawPointer(rows.start + foundCount + done).storeBytes(of: eight, as: SIMD8<UInt32>.self)
        done &+= 8
      } while done < length
      foundCount &+= length
    }
    return rows.slice(0..<foundCount)
  }
}
