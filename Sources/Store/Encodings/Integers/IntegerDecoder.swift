import CSheafKernels
import SheafPrimitives

typealias Malformed = ByteCursor.Malformed

/// Reads a series of integers from front to back. Every call but the last asks for a multiple of 8.
final class IntegerDecoder {
  enum Form {
    case constant(Int64)
    case packed(PackedBits, base: Int64, step: UInt64)
    case runLength(values: Buffer<Int64>, ends: Buffer<Int64>)
    case delta(IntegerDecoder)
    /// The table has an entry for every place that the bits can spell.
    case lookup(PackedBits, table: Buffer<Int64>)
  }

  let encoding: IntegerEncoding
  let form: Form
  private let instructions: InstructionSet
  private(set) var position = 0
  /// The value before `position`, in a delta series.
  private var previous: Int64 = 0

  init(from input: inout ByteCursor, count: Int, using instructions: InstructionSet, depth: Int = 0)
    throws(Malformed)
  {
    guard let encoding = IntegerEncoding(rawValue: try input.byte()),
      depth < IntegerEncoding.deepestNesting || encoding == .constant || encoding == .packed
    else { throw Malformed("a series of integers has an unknown encoding") }
    func nested(count: Int) throws(Malformed) -> IntegerDecoder {
      try IntegerDecoder(from: &input, count: count, using: instructions, depth: depth + 1)
    }
    self.encoding = encoding
    self.instructions = instructions
    switch encoding {
    case .constant:
      form = .constant(try input.signedVarint())
    case .packed:
      let (base, step, width) = (try input.signedVarint(), try input.varint(), Int(try input.byte()))
      let bits = try PackedBits(from: &input, count: count, width: width, using: instructions)
      form = .packed(bits, base: base, step: step)
    case .runLength:
      let runCount = try input.count(atMost: count)
      let values = try nested(count: runCount).integers(runCount)
      guard let lengths = try nested(count: runCount).integers(runCount, within: 1...Int64(max(1, count)))
      else {
        throw Malformed("a run has an impossible length")
      }
      form = .runLength(values: values, ends: try Self.ends(ofRuns: lengths, total: count))
    case .delta:
      previous = try input.signedVarint()
      form = .delta(try nested(count: count))
    case .lookup:
      let entryCount = try input.count(atMost: IntegerEncoding.mostLookupEntries)
      let width = LookupTable.placeWidth(entryCount: entryCount)
      let entries = try nested(count: entryCount).integers(entryCount)
      let padding = Buffer(repeating: entries.first ?? 0, count: 1 << width - entryCount)
      let table = Buffer(joining: [entries, padding])
      form = .lookup(
        try PackedBits(from: &input, count: count, width: width, using: instructions), table: table)
    }
  }

  func integers(_ count: Int) -> Buffer<Int64> {
    let results = Buffer<Int64>(uninitialized: count)
    decode(into: results)
    return results
  }

  func skip(_ count: Int) {
    // A delta series has to be summed up.
    if case .delta = form { _ = integers(count) } else { position += count }
  }

  /// The next integers, or `nil` if one is out of bounds.
  func integers(_ count: Int, within bounds: ClosedRange<Int64>) -> Buffer<Int64>? {
    guard case .packed(let bits, let base, let step) = form, bits.width <= 32, bounds.contains(base) else {
      func areWithin(_ values: Buffer<Int64>) -> Bool {
        sheaf_all_between(
          instructions == .avx2, values.start, values.count, bounds.lowerBound, bounds.upperBound)
      }
      let results = integers(count)
      if let repertoire, repertoire.count < count, areWithin(repertoire) { return results }
      return areWithin(results) ? results : nil
    }
    let results = Buffer<Int64>(uninitialized: count)
    let largest = bits.unpack(advance(by: count), base: base, step: step, into: results.start)
    return UInt128(largest) * UInt128(step) <= UInt64(bitPattern: bounds.upperBound &- base) ? results : nil
  }

  /// The low 32 bits of the next integers, or `nil` if one is not below `limit`.
  func codes(_ count: Int, below limit: Int) -> Buffer<UInt32>? {
    let results: Buffer<UInt32>
    let largest: UInt32
    if case .packed(let bits, let base, 1) = form, bits.width <= 32 {
      results = Buffer(uninitialized: count)
      largest = bits.unpack(advance(by: count), base: UInt32(truncatingIfNeeded: base), into: results.start)
    } else {
      results = narrowed(count)
      largest = sheaf_largest_code(instructions == .avx2, results.start, count)
    }
    return largest < limit ? results : nil
  }

  /// The lowest bit of each of the next integers.
  func flags(_ count: Int) -> Buffer<UInt8> {
    guard case .packed(let bits, 0, 1) = form, bits.width == 1 else {
      return (narrowed(count) as Buffer<UInt8>).mapped { $0 & 1 }
    }
    let results = Buffer<UInt8>(uninitialized: count)
    bits.unpack(advance(by: count), into: results.start)
    return results
  }

  /// The next integers, each divided by `divisor`.
  func quotients(_ count: Int, divisor: Double) -> Buffer<Double> {
    let results = Buffer<Double>(uninitialized: count)
    if case .packed(let bits, let base, 1) = form {
      bits.unpack(advance(by: count), base: base, divisor: divisor, into: results.start)
    } else {
      let dividends = integers(count)
      for row in 0..<count { results[row] = Double(dividends[row]) / divisor }
    }
    return results
  }

  /// Gives any of the `count` integers by its place. Nothing may have been read before.
  func randomAccess(count: Int) -> (_ index: Int) -> Int64 {
    switch form {
    case .constant(let value): return { _ in value }
    case .packed(let bits, let base, let step): return { base &+ Int64(bitPattern: step &* bits[$0]) }
    case .runLength(let values, let ends): return { index in values[ends.partitionPoint { $0 > index }] }
    case .lookup(let bits, let table): return { table[Int(bits[$0])] }
    case .delta(let decoder):
      // One in so many values is kept, and the others are summed from there.
      let spacing = 32
      let difference = decoder.randomAccess(count: count)
      var sum = previous
      let all = Buffer(count: count) { index in
        sum &+= difference(index)
        return sum
      }
      let kept = Buffer(count: count.dividedRoundingUp(by: spacing)) { all[$0 * spacing] }
      return { index in (0..<index % spacing).reduce(kept[index / spacing]) { $0 &+ difference(index - $1) } }
    }
  }

  /// A list that has every value of the series in it, if there is one. It is quicker to check.
  private var repertoire: Buffer<Int64>? {
    switch form {
    case .constant(let value): Buffer(repeating: value, count: 1)
    case .runLength(let values, _), .lookup(_, let values): values
    case .packed, .delta: nil
    }
  }

  private func decode(into results: Buffer<Int64>) {
    let count = results.count
    let range = advance(by: count)
    switch form {
    case .constant(let value):
      results.start.initialize(repeating: value, count: count)
    case .packed(let bits, let base, let step):
      bits.unpack(range, base: base, step: step, into: results.start)
    case .runLength(let values, let ends):
      Self.fill(results, with: range, ofRuns: values, endingAt: ends)
    case .delta(let decoder):
      decoder.decode(into: results)
      var sum = previous
      (0..<count).forEachUnrolled { row in
        sum &+= results[row]
        results[row] = sum
      }
      previous = sum
    case .lookup(let bits, let table):
      bits.unpack(range, into: results.start)
      (0..<count).forEachUnrolled { results[$0] = table[Int(results[$0])] }
    }
  }

  @inline(__always)
  private func narrowed<Narrow: FixedWidthInteger & BitwiseCopyable>(_ count: Int) -> Buffer<Narrow> {
    switch form {
    case .constant(let value):
      return Buffer(repeating: Narrow(truncatingIfNeeded: value), count: count)
    case .runLength(let values, let ends):
      let results = Buffer<Narrow>(uninitialized: count)
      Self.fill(results, with: advance(by: count), ofRuns: values, endingAt: ends)
      return results
    default:
      return integers(count).mapped { Narrow(truncatingIfNeeded: $0) }
    }
  }

  private func advance(by count: Int) -> Range<Int> {
    position += count
    return position - count..<position
  }

  /// Takes the memory of `lengths`.
  private static func ends(ofRuns lengths: Buffer<Int64>, total: Int) throws(Malformed) -> Buffer<Int64> {
    var end: Int64 = 0
    lengths.indices.forEachUnrolled { run in
      end &+= lengths[run]
      lengths[run] = end
    }
    guard end == total else { throw Malformed("runs hold \(end) values instead of \(total)") }
    return lengths
  }

  @inline(__always)
  private static func fill<Narrow: FixedWidthInteger & BitwiseCopyable>(
    _ results: Buffer<Narrow>, with range: Range<Int>, ofRuns values: Buffer<Int64>,
    endingAt ends: Buffer<Int64>
  ) {
    // A run is written in whole lines, so that the length of a short one decides no branch. What is too much is
    // covered by the next run, or lies in the slack.
    typealias Line = SIMD8<UInt64>
    let valuesPerLine = MemoryLayout<Line>.size / MemoryLayout<Narrow>.size
    let ownBits = UInt64.max >> (64 - Narrow.bitWidth)
    var run = ends.partitionPoint { $0 > range.lowerBound }
    var row = 0
    while row < range.count {
      let end = min(Int(ends[run]) &- range.lowerBound, range.count)
      let line = Line(repeating: (UInt64(bitPattern: values[run]) & ownBits) &* (.max / ownBits))
      repeat {
        UnsafeMutableRawPointer(results.start + row).storeBytes(of: line, as: Line.self)
        row &+= valuesPerLine
      } while row < end
      row = end
      run &+= 1
    }
  }
}
