import CSheafKernels
import SheafPrimitives

/// Looks for a needle in text that is spelt in symbols. Nothing is unpacked.
///
/// This is a shift-or search that takes a whole symbol in one step. Bit *i* of the state is clear if the
/// text so far ends in the needle's first *i* + 1 bytes. Higher bits are matches that ended earlier.
struct SymbolSearch {
  /// The state after a step in which a match ended.
  private struct Hit: BitwiseCopyable {
    let state: UInt64
    /// The code at which its span starts.
    let spanStart: UInt32
    /// How many bytes the span's codes so far stand for.
    let end: UInt32
  }

  /// Leaves a word's other bits to remember a match for the length of two symbols.
  static let longestNeedleBytes = UInt64.bitWidth - 2 * SymbolTable.longestSymbolBytes
  /// A search sets aside eight bytes for each code, so longer text takes less memory if it is unpacked.
  static let mostCodes = 1 << 19

  let needleCount: Int
  /// For each code.
  let lengths: Buffer<UInt8>
  /// For each code, the bits of the state that its symbol rules out.
  let masks: Buffer<UInt64>

  init(for needle: Bytes, in table: SymbolTable) {
    precondition((1...Self.longestNeedleBytes).contains(needle.count))
    let mismatches = Buffer<UInt64>(repeating: 1 << needle.count - 1, count: 256)
    for (place, byte) in needle.enumerated() { mismatches[Int(byte)] &= ~(1 << place) }
    let symbols = table.symbols
    (needleCount, lengths) = (needle.count, table.lengths)
    masks = Buffer(count: SymbolTable.mostSymbols) { code in
      code < symbols.count ? symbols[code].reduce(0) { $0 &<< 1 | mismatches[Int($1)] } : 0
    }
  }

  /// For each of the strings that `codes` stand for, whether it has the needle in it, or `nil` if there is a match
  /// and the codes do not fit `offsets`.
  func flags(
    in codes: Buffer<UInt8>, offsets: Buffer<Int>, using instructions: InstructionSet,
    survey: @autoclosure () -> SymbolSurvey
  ) -> Buffer<UInt8>? {
    let spans = SearchSpans(around: self, in: codes, using: instructions)
    let hits = Buffer<Hit>(uninitialized: spans.starts.count * (spans.width / 2 + 1))
    let (hitCount, lastSpanBytes) = scan(codes, through: spans, into: hits)
    let (flags, matchBits) = (Buffer<UInt8>(repeating: 0, count: offsets.count - 1), matchBits)
    // Most blocks lack a rare needle, and then it does not matter where the spans lie in the text.
    guard hitCount > 0 else { return flags }
    let survey = spans.width < codes.count ? survey() : nil
    guard survey?.byteCount ?? lastSpanBytes == offsets.last else { return nil }
    var row = 0
    for index in 0..<hitCount {
      var matches = ~hits[index].state & matchBits
      let end = Int(hits[index].end) &+ (survey?.byte(atCode: Int(hits[index].spanStart)) ?? 0)
      repeat {
        let bit = UInt64.bitWidth &- 1 &- matches.leadingZeroBitCount
        let start = end &- 1 &- bit
        row = Self.row(at: start, from: row, offsets: offsets)
        // Where spans overlap, a match comes again, perhaps after one in a later row.
        let room = (start &- offsets[row]) | (offsets[row &+ 1] &- start &- needleCount)
        flags[row] |= room >= 0 ? 1 : 0
        matches ^= 1 &<< UInt64(truncatingIfNeeded: bit)
      } while matches != 0
    }
    return flags
  }

  private var matchBits: UInt64 { .max << (needleCount - 1) }

  /// Has no branch that depends on the text. Two symbols make one step, so that fewer steps wait for the one
  /// before. Inlined, the loop would run out of registers.
  @inline(never)
  private func scan(_ codes: Buffer<UInt8>, through spans: SearchSpans, into hits: Buffer<Hit>) -> (
    hitCount: Int, lastSpanBytes: Int
  ) {
    let (lengths, masks, matchBits, width) = (lengths.start, masks.start, matchBits, spans.width)
    var (hit, end) = (hits.start, 0)
    for span in spans.starts.elements {
      var (next, state) = (codes.start + Int(span), UInt64.max)
      @inline(__always) func step(length: UInt64, mask: UInt64) {
        (state, end) = (state &<< length | mask, end &+ Int(truncatingIfNeeded: length))
        hit.pointee = Hit(state: state, spanStart: span, end: UInt32(truncatingIfNeeded: end))
        hit += state < matchBits ? 1 : 0
        state |= matchBits
      }
      end = 0
      let last = next + width - 1
      while next < last {
        let (first, second) = (Int(next[0]), Int(next[1]))
        step(
          length: UInt64(lengths[first]) &+ UInt64(lengths[second]),
          mask: sheaf_scalar(masks[first] &<< UInt64(lengths[second]) | masks[second]))
        next += 2
      }
      if next == last { step(length: UInt64(lengths[Int(last[0])]), mask: masks[Int(last[0])]) }
    }
    return (hit - hits.start, end)
  }

  /// The string that a byte lies in, or `first` if that is later. The next few are counted without a branch.
  @inline(__always)
  private static func row(at byte: Int, from first: Int, offsets: Buffer<Int>) -> Int {
    var row = first
    if first &+ 8 < offsets.count {
      let later = UnsafeRawPointer(offsets.start + first + 1).loadUnaligned(as: SIMD8<UInt>.self)
      row &+= Int(truncatingIfNeeded: ((later &- UInt(truncatingIfNeeded: byte &+ 1)) &>> 63).wrappedSum())
    }
    while offsets[row &+ 1] <= byte { row &+= 1 }
    return row
  }
}
