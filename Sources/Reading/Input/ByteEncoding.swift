import Primitives

/// The encodings that look alike until the first byte beyond ASCII, wherever in a file that comes.
/// Records are found in the bytes as they are, and each chunk is then decoded on its own thread.
enum ByteEncoding {
  case utf8, windows1252
  /// Windows-1252, for lack of a better idea. Any sign against it is an error.
  case guessedWindows1252

  static let guessNotice = "not UTF-8, so read as Windows-1252; --encoding names another encoding"

  /// Decided by the first character beyond ASCII, if there is one.
  init?(guessingFrom text: Bytes) {
    guard let offset = text.firstOffsetBeyondASCII() else { return nil }
    self = text.multibyteSequenceLength(at: offset) == nil ? .guessedWindows1252 : .utf8
  }

  init?(name: String) {
    switch name.lowercased().filter({ $0 != "-" && $0 != "_" }) {
    case "utf8", "utf8sig", "utf8bom": self = .utf8
    case "windows1252", "cp1252", "ansi": self = .windows1252
    default: return nil
    }
  }

  /// What to say about the first byte that does not belong.
  var problem: String {
    self == .utf8
      ? "this is not valid UTF-8; correct it, or name the file's encoding with --encoding"
      : "the file is neither all UTF-8 nor all Windows-1252; name its encoding with --encoding"
  }

  /// The text as UTF-8, which is only valid up to `faultOffset`.
  func decode(_ bytes: Buffer<UInt8>) -> (text: Buffer<UInt8>, faultOffset: Int?) {
    guard self != .utf8 else { return (bytes, bytes.elements.firstInvalidUTF8Offset) }
    var text = GrowingBuffer<UInt8>(capacity: bytes.count + bytes.count / 8)
    var (start, faultOffset) = (0, Int?.none)
    while let offset = bytes.elements.firstOffsetBeyondASCII(from: start) {
      text.append(contentsOf: Bytes(rebasing: bytes.elements[start..<offset]))
      let number =
        bytes[offset] < 0xA0 ? Self.specialCharacters[Int(bytes[offset] - 0x80)] : UInt16(bytes[offset])
      if self == .guessedWindows1252,
        number < 0xA0 || bytes.elements.multibyteSequenceLength(at: offset) != nil
      {
        faultOffset = faultOffset ?? text.count
      }
      for byte in Unicode.Scalar(number)!.utf8 { text.append(byte) }
      start = offset + 1
    }
    text.append(contentsOf: Bytes(rebasing: bytes.elements[start...]))
    return (text.contents, faultOffset)
  }

  /// Bytes 0x80 to 0x9F, of which five are unassigned. All others are their own code points.
  private static let specialCharacters = Array(
    "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ".utf16)
}
