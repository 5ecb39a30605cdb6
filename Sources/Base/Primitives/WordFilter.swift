/// Passes some words, and about one in twenty of all others. The same ones pass on every run.
package struct WordFilter: Sendable {
  private static let fewestBitsPerWord = 16
  /// So many cost nothing to keep in the cache, and let fewer others pass.
  private static let fewestBits = 1 << 16

  private let bits: Buffer<UInt8>
  private let shift: UInt64

  package init(_ parts: [Buffer<Int64>]) {
    let wordCount = parts.reduce(0) { $0 + $1.count }
    let bitCount = max(Self.fewestBits, Self.fewestBitsPerWord * wordCount).roundedUpToPowerOfTwo
    bits = Buffer(repeating: 0, count: bitCount / 8)
    shift = UInt64(64 - bitCount.trailingZeroBitCount)
    for part in parts {
      for word in part {
        let place = place(of: word)
        bits[place &>> 3] |= 1 &<< UInt8(place & 7)
      }
    }
  }

  /// The rows whose words pass.
  package func rows(of words: Buffer<Int64>) -> Rows {
    Rows(below: words.count) { row in
      let place = place(of: words[row])
      return bits[place &>> 3] &>> UInt8(truncatingIfNeeded: place & 7) & 1 == 1
    }
  }

  @inline(__always)
  private func place(of word: Int64) -> Int {
    Int(truncatingIfNeeded: (UInt64(bitPattern: word) &* SeededHash.multiplier) &>> shift)
  }
}
