import Primitives

/// Sixteen bytes of text, which the processor compares at once.
typealias Lanes = SIMD16<UInt8>
typealias LaneMask = SIMDMask<Lanes.MaskStorage>

extension Lanes {
  @inline(__always)
  func match(_ character: Unicode.Scalar) -> LaneMask { self .== UInt8(truncatingIfNeeded: character.value) }
}

extension Bytes {
  /// The bytes must lie in a `Buffer`, for this reads into its slack.
  @inline(__always)
  func hasByte(where isWanted: (Lanes) -> LaneMask) -> Bool {
    let places = SIMD16<Int8>(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
    var (found, offset) = (LaneMask(repeating: false), 0)
    repeat {
      let isInside = places .< Int8(truncatingIfNeeded: Swift.min(count &- offset, Lanes.scalarCount))
      found .|= isWanted(load(Lanes.self, at: offset)) .& isInside
      offset &+= Lanes.scalarCount
    } while offset < count
    return unsafeBitCast(found, to: (UInt64, UInt64).self) != (0, 0)
  }
}
