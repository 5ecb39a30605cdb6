import CSheafKernels
import SheafColumns
import SheafPrimitives

/// Tells of most values that a vector does not hold them. Its bytes are part of the store format.
///
/// A value sets four bits of one word. At a byte for each row, about one absent value in thirty passes.
package struct BloomFilter {
  private static let rowsPerWord = 8

  package let bytes: Buffer<UInt8>

  /// Of integers, or of strings that are not coded.
  package init(of vector: Vector) throws {
    let present = vector.withoutNulls
    let words = Buffer<UInt64>(
      repeating: 0, count: max(1, present.count.dividedRoundingUp(by: Self.rowsPerWord)))
    for key in try Self.keys(of: present) {
      let (word, bits) = Self.place(of: key, wordCount: words.count)
      words[word] |= bits
    }
    bytes = words.reinterpreted(as: UInt8.self)
  }

  package init(decoding bytes: Buffer<UInt8>) throws(ByteCursor.Malformed) {
    guard (1...maximumSegmentRows).contains(bytes.count), bytes.count.isMultiple(of: 8) else {
      throw Malformed("a Bloom filter has \(bytes.count) bytes")
    }
    self.bytes = bytes
  }

  /// `value` is not null.
  package func mayHold(_ value: Value, of type: DataType) throws -> Bool {
    let (word, bits) = Self.place(
      of: try Self.keys(of: Vector(type, of: [value]))[0], wordCount: bytes.count / 8)
    return bytes.elements.load(UInt64.self, at: 8 * word) & bits == bits
  }

  private static func keys(of vector: Vector) throws -> Buffer<Int64> {
    guard vector.type.representation == .string else { return vector.integers }
    let strings = try vector.strings()
    let isAVX2 = usesAVX2
    return Buffer(count: strings.count) {
      Int64(sheaf_crc32c(isAVX2, strings[$0].baseAddress, strings[$0].count))
    }
  }

  @inline(__always)
  private static func place(of key: Int64, wordCount: Int) -> (word: Int, bits: UInt64) {
    let product = UInt64(bitPattern: key).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
    let hash = product.high ^ product.low
    // A shift takes the lowest six bits of its distance.
    let bits: UInt64 = (1 &<< hash) | (1 &<< (hash &>> 6)) | (1 &<< (hash &>> 12)) | (1 &<< (hash &>> 18))
    return (Int(truncatingIfNeeded: ((hash &>> 32) &* UInt64(wordCount)) &>> 32), bits)
  }
}
