import Primitives

extension SymbolTable {
  /// Leaves a word's other bits to remember a match for the length of a symbol.
  static let longestNeedleBytes = UInt64.bitWidth - longestSymbolBytes

  /// For each of the strings that `codes` stand for, whether it has `needle` in it, or `nil` if the codes do
  /// not fit `offsets`. Nothing is unpacked.
  ///
  /// This is a shift-or search that takes a whole symbol in one step. Bit *i* of the state is clear if the
  /// text so far ends in the needle's first *i* + 1 bytes. Higher bits are matches that ended earlier.
  func search(_ codes: Buffer<UInt8>, for needle: Bytes, offsets: Buffer<Int>) -> Buffer<UInt8>? {
    precondition((1...Self.longestNeedleBytes).contains(needle.count))
    let (lengths, masks) = (lengths, masks(for: needle))
    let (matchBits, spareBits) = (UInt64.max << (needle.count - 1), UInt64.bitWidth - needle.count)
    let flags = Buffer<UInt8>(repeating: 0, count: offsets.count - 1)
    let byteCount = offsets[flags.count]
    var (state, end, row) = (UInt64.max, 0, 0)
    var next = 0
    while next < codes.count {
      var (length, mask) = (Int.max, UInt64(0))
      // Four symbols make one step where they fit, so that few steps wait for the one before.
      if next &+ 4 <= codes.count {
        length = 0
        for step in 0..<4 {
          let code = Int(codes[next &+ step])
          mask = mask &<< UInt64(lengths[code]) | masks[code]
          length &+= Int(lengths[code])
        }
      }
      if _fastPath(length <= spareBits) {
        next &+= 4
      } else {
        (length, mask) = (Int(lengths[Int(codes[next])]), masks[Int(codes[next])])
        next &+= 1
      }
      state = state &<< UInt64(truncatingIfNeeded: length) | mask
      end &+= length
      while _slowPath(state < matchBits) {
        guard end <= byteCount else { return nil }
        let bit = UInt64.bitWidth &- 1 &- (~state).leadingZeroBitCount
        let start = end &- 1 &- bit
        while offsets[row &+ 1] <= start { row &+= 1 }
        if start &+ needle.count <= offsets[row &+ 1] { flags[row] = 1 }
        state |= 1 &<< UInt64(truncatingIfNeeded: bit)
      }
    }
    return end == byteCount ? flags : nil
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
