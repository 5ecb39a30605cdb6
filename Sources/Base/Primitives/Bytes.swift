import CSheafKernels

/// A borrowed run of bytes, such as one text value. Its owner must outlive it.
public typealias Bytes = UnsafeBufferPointer<UInt8>

extension UnsafeBufferPointer<UInt8> {
  @inlinable @inline(__always)
  package func load<Word: BitwiseCopyable>(_: Word.Type, at offset: Int) -> Word {
    UnsafeRawPointer(baseAddress.unsafelyUnwrapped).loadUnaligned(fromByteOffset: offset, as: Word.self)
  }

  @inlinable @inline(__always)
  package func equals(_ other: Bytes) -> Bool {
    guard count == other.count else { return false }
    if count > 16 {
      return sheaf_compare_bytes(baseAddress.unsafelyUnwrapped, other.baseAddress.unsafelyUnwrapped, count)
        == 0
    }
    return shortWords == other.shortWords
  }

  /// Negative, zero or positive as these bytes sort before, with or after `other`.
  @inlinable
  package func compare(_ other: Bytes) -> Int {
    let shared = Swift.min(count, other.count)
    // Most text differs in its first two words, which cost less than a call.
    if shared >= 8 {
      let offset = load(UInt64.self, at: 0) == other.load(UInt64.self, at: 0) ? Swift.min(shared &- 8, 8) : 0
      let (own, others) = (load(UInt64.self, at: offset), other.load(UInt64.self, at: offset))
      if own != others { return own.bigEndian < others.bigEndian ? -1 : 1 }
    }
    let order =
      shared == 0
      ? 0 : sheaf_compare_bytes(baseAddress.unsafelyUnwrapped, other.baseAddress.unsafelyUnwrapped, shared)
    return order == 0 ? count &- other.count : Int(order)
  }

  /// Copies the bytes, without the cost of a call when they are few.
  @inlinable @inline(__always)
  package func copy(to destination: UnsafeMutablePointer<UInt8>) {
    let target = UnsafeMutableRawPointer(destination)
    if count > 16 {
      target.copyMemory(from: baseAddress.unsafelyUnwrapped, byteCount: count)
    } else if count >= 8 {
      target.storeBytes(of: load(UInt64.self, at: 0), as: UInt64.self)
      target.storeBytes(of: load(UInt64.self, at: count &- 8), toByteOffset: count &- 8, as: UInt64.self)
    } else if count >= 4 {
      target.storeBytes(of: load(UInt32.self, at: 0), as: UInt32.self)
      target.storeBytes(of: load(UInt32.self, at: count &- 4), toByteOffset: count &- 4, as: UInt32.self)
    } else if count > 0 {
      destination[0] = self[0]
      destination[count &>> 1] = self[count &>> 1]
      destination[count &- 1] = self[count &- 1]
    }
  }

  /// Two words, possibly overlapping, that together hold each of at most 16 bytes.
  @inlinable @inline(__always)
  var shortWords: (UInt64, UInt64) {
    if count >= 8 { return (load(UInt64.self, at: 0), load(UInt64.self, at: count &- 8)) }
    if count >= 4 { return (UInt64(load(UInt32.self, at: 0)), UInt64(load(UInt32.self, at: count &- 4))) }
    if count == 0 { return (0, 0) }
    return (UInt64(self[0]) | UInt64(self[count &>> 1]) &<< 8, UInt64(self[count &- 1]))
  }
}
