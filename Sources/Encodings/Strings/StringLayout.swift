import Columns
import Primitives

/// Strings as their lengths, followed by all their bytes.
struct StringLayout {
  /// Less text than this is not worth a call to zstd.
  private static let fewestBytesToCompress = 128
  /// Compressed text must be at most this share of the size to pay for its decoding.
  private static let worthwhileShare = 0.85
  /// Far beyond any value, and small enough that no sum of lengths overflows.
  private static let longestStringBytes = 1 << 31

  let lengths: Buffer<Int64>
  let bytes: Buffer<UInt8>
  let isCompressed: Bool

  /// Null rows become empty, whatever they held.
  init(_ strings: StringArray, validity: Validity?, mayCompress: Bool) {
    var strings = strings
    if let validity, (0..<strings.count).contains(where: { validity[$0] == 0 && strings[$0].count > 0 }) {
      strings = StringArray(count: strings.count) { [strings] row in
        validity[row] == 0 ? Bytes(start: nil, count: 0) : strings[row]
      }
    }
    lengths = Buffer(count: strings.count) { [strings] in Int64(strings[$0].count) }
    let plain = strings.usedBytes
    let compressed = mayCompress && plain.count >= Self.fewestBytesToCompress ? Zstd.compress(plain) : plain
    isCompressed = Double(compressed.count) < Double(plain.count) * Self.worthwhileShare
    bytes = isCompressed ? compressed : plain
  }

  func append(to output: inout GrowingBuffer<UInt8>, using encoder: IntegerEncoder) {
    encoder.append(lengths, to: &output)
    output.append(count: bytes.count)
    output.append(contentsOf: bytes.elements)
  }

  static func read(
    from input: inout ByteCursor, count: Int, isCompressed: Bool, using instructions: InstructionSet
  )
    throws(Malformed) -> StringArray
  {
    let decoder = try IntegerDecoder(from: &input, count: count, using: instructions)
    guard let lengths = decoder.integers(count, within: 0...Int64(longestStringBytes)) else {
      throw Malformed("a string has an impossible length")
    }
    let offsets = Buffer<Int>(uninitialized: count + 1)
    var end = 0
    for row in 0..<count {
      offsets[row] = end
      end &+= Int(lengths[row])
    }
    offsets[count] = end
    let stored = try input.take(input.count(atMost: input.remainingCount))
    let bytes = isCompressed ? try Zstd.decompress(stored, byteCount: end) : stored
    guard bytes.count == end else { throw Malformed("strings have \(bytes.count) bytes instead of \(end)") }
    return StringArray(offsets: offsets, bytes: bytes)
  }
}
