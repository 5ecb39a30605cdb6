import Primitives

/// Holds 128-bit decimals as 16-byte strings that sort as the numbers do, so that comparing, sorting
/// and grouping need no code of their own.
package enum WideDecimal {
  package static func number(from bytes: Bytes) -> Int128 {
    bytes.count == 16 ? Int128(bigEndian: bytes.load(Int128.self, at: 0)) ^ .min : 0
  }

  package static func append(_ number: Int128, to strings: inout StringArrayBuilder) {
    withUnsafeBytes(of: (number ^ .min).bigEndian) { strings.append($0.assumingMemoryBound(to: UInt8.self)) }
  }

  package static func powerOfTen(_ exponent: Int) -> Int128 { powersOfTen[exponent] }

  private static let powersOfTen = (0..<DataType.wideDecimalDigits).reduce(into: [Int128(1)]) { powers, _ in
    powers.append(powers.last! * 10)
  }
}
