import CKernels
import Primitives

extension SymbolTable {
  /// Leaves a word's other bits to remember a match for the length of two symbols.
  static let longestNeedleBytes = UInt64.bitWidth - 2 * longestSymbolBytes

  /// For each of the strings that `codes` stand for, whether it has `needle` in it, or `nil` if the codes do
  /// not fit `offsets`. Nothing is unpacked.
  ///
  /// This is a shift-or search that takes a whole symbol in one step. Bit *i* of the state is clear if the
  /// text so far ends in the needle's first *i* + 1 bytes. Higher bits are matches that ended earlier.
  func search(_ codes: Buffer<UInt8>, for needle: Bytes, offsets: Buffer<Int>) -> Buffer<UInt8>? {
    precondition((1...Self.longestNeedleBytes).contains(needle.count))
    let (lengths, masks) = (lengths, masks(for: needle))
    let matchBits = UInt64.max << (needle.count - 1)
    let flags = Buffer<UInt8>(repeating: 0, count: offsets.count - 1)
    let byteCount = offsets[flags.count]
    var scan = Scan(
      lengths: lengths.start, masks: masks.start, next: codes.start, stop: codes.start + codes.count)
    defer { withExtendedLifetime((lengths, masks, codes)) {} }
    var row = 0
    repeat {
      scan.run(toMatchIn: matchBits)
      while scan.state < matchBits {
        guard scan.end <= byteCount else { return nil }
        let bit = UInt64.bitWidth &- 1 &- (~scan.state).leadingZeroBitCount
        let start = scan.end &- 1 &- bit
        while offsets[row &+ 1] <= start { row &+= 1 }
        if start &+ needle.count <= offsets[row &+ 1] { flags[row] = 1 }
        scan.state |= 1 &<< UInt64(truncatingIfNeeded: bit)
      }
    } while scan.next < scan.stop
    return scan.end == byteCount ? flags : nil
  }

  private struct Scan {
    let lengths: UnsafePointer<UInt8>
    let masks: UnsafePointer<UInt64>
    var next: UnsafeMutablePointer<UInt8>
    let stop: UnsafeMutablePointer<UInt8>
    var state = UInt64.max
    /// How many bytes the codes so far stand for.
    var end = 0

    /// Two symbols make one step, so that fewer steps wait for the one before. Inlined, the loop would
    /// run out of registers.
    @inline(never)
    mutating func run(toMatchIn matchBits: UInt64) {
      var (next, state, end) = (next, state, end)
      let (lengths, masks, last) = (lengths, masks, stop - 1)
      while next < last, state >= matchBits {
        let (first, second) = (Int(next[0]), Int(next[1]))
        let length = UInt64(lengths[first]) &+ UInt64(lengths[second])
        state = state &<< length | sheaf_scalar(masks[first] &<< UInt64(lengths[second]) | masks[second])
        (next, end) = (next + 2, end &+ Int(truncatingIfNeeded: length))
      }
      if next == last, state >= matchBits {
        state = state &<< UInt64(lengths[Int(last[0])]) | masks[Int(last[0])]
        (next, end) = (stop, end &+ Int(lengths[Int(last[0])]))
      }
      (self.next, self.state, self.end) = (next, state, end)
    }
  }

  /// For each code, the bits of the state that its symbol rules out.
  private func masks(for needle: Bytes) -> Buffer<UInt64> {
    let mismatches = Buffer<UInt64>(repeating: 1 << needle.count - 1, count: 256)
    for (place, byte) in needle.enumerated() { mismatches[Int(byte)] &= ~(1 << place) }
    return Buffer(count: Self.mostSymbols) { code in
      code < symbols.count ? symbols[code].reduce(0) { $0 &<< 1 | mismatches[Int($1)] } : 0
    }
  }
}
