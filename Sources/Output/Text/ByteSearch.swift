import Primitives

extension Bytes {
  /// Looks at every byte without a branch, so that the compiler can use vector instructions.
  @inline(__always)
  func hasByte(where isWanted: (UInt8) -> UInt8) -> Bool { reduce(0) { $0 | isWanted($1) } != 0 }
}

extension UInt8 {
  /// 1 if this is the byte of `character`, else 0.
  @inline(__always)
  func matches(_ character: Unicode.Scalar) -> UInt8 { self == UInt8(ascii: character) ? 1 : 0 }
}
