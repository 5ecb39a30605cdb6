import Compression
import Primitives

/// A file with its compression and its encoding found out.
struct TextInput {
  let name: String
  let origin: Origin
  private let codec: Codec?
  /// An encoding that must be converted before records can be found.
  private var streamEncoding: String?
  /// `nil` for as long as the file might be all ASCII.
  var encoding: ByteEncoding?

  init(name: String, origin: Origin, encoding named: String?) throws {
    self.name = name
    self.origin = origin
    let magic = try origin.open().read(upTo: 4)
    codec = withExtendedLifetime(magic) { Codec(firstBytes: magic.elements) }
    let start = try decompressed(origin.open()).read(upTo: 64)
    if let kind = Self.foreignKinds.first(where: { start.starts(with: $0.magic) }) {
      throw SheafError.data("\(name) is \(kind.description)")
    }
    if start.starts(with: Self.utf8Mark) {
      encoding = .utf8
    } else if let named {
      encoding = ByteEncoding(name: named)
      streamEncoding = encoding == nil ? named : nil
    } else {
      streamEncoding = Self.wideEncoding(of: start)
    }
    if streamEncoding != nil { encoding = .utf8 }
  }

  /// Starts after any byte-order mark.
  func open() throws -> TextWindow {
    let raw = try origin.open()
    var stream = try decompressed(raw)
    if let streamEncoding { stream = try TranscodedStream(stream, encoding: streamEncoding, fileName: name) }
    let window = TextWindow(stream, origin: raw)
    try window.fill(to: Self.utf8Mark.count)
    if window.bytes.starts(with: Self.utf8Mark) { try window.skip(to: Self.utf8Mark.count) }
    return window
  }

  private func decompressed(_ raw: OriginStream) throws -> any ByteStream {
    try codec.map { try DecompressedStream(raw, codec: $0, fileName: name) } ?? raw
  }

  /// Goes by the byte-order mark, or else by the zero bytes that ASCII characters have in UTF-16.
  private static func wideEncoding(of start: Buffer<UInt8>) -> String? {
    if start.starts(with: [0xFF, 0xFE, 0, 0]) { return "UTF-32LE" }
    if start.starts(with: [0, 0, 0xFE, 0xFF]) { return "UTF-32BE" }
    if start.starts(with: [0xFF, 0xFE]) { return "UTF-16LE" }
    if start.starts(with: [0xFE, 0xFF]) { return "UTF-16BE" }
    let zeroCounts = [0, 1].map { side in start.indices.count { $0 % 2 == side && start[$0] == 0 } }
    guard start.count >= 4, zeroCounts.max()! > start.count / 4 + 2 * zeroCounts.min()! else { return nil }
    return zeroCounts[0] < zeroCounts[1] ? "UTF-16LE" : "UTF-16BE"
  }

  private static let utf8Mark: [UInt8] = [0xEF, 0xBB, 0xBF]

  private static let foreignKinds: [(magic: [UInt8], description: String)] = [
    ([0x50, 0x4B, 3, 4], "a zip archive or an Excel workbook; unpack it, or save the sheet as CSV"),
    ([0xD0, 0xCF, 0x11, 0xE0], "an Excel workbook; save the sheet as CSV"),
    ([0xFD, 0x37, 0x7A, 0x58, 0x5A], "compressed with xz; pipe it in through `xz -dc`"),
    (Array("BZh91AY&SY".utf8), "compressed with bzip2; pipe it in through `bzip2 -dc`"),
    ([0x04, 0x22, 0x4D, 0x18], "compressed with LZ4; pipe it in through `lz4 -dc`"),
    (
      Array("PAR1".utf8) + [0x15],
      "a Parquet file that is compressed as a whole or cut off; give the plain file"
    ),
    (Array("ARROW1\0".utf8), "an Arrow file; save it as Parquet"),
    (Array("SQLite format 3\0".utf8), "an SQLite database; export a table as CSV"),
  ]
}
