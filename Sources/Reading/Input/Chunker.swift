import CKernels
import Primitives

/// Cuts a file into chunks of whole records. This is the only step of reading that is not parallel.
final class Chunker {
  private let file: TextFile
  private let tuning: ReadTuning
  private let window: TextWindow
  private var encoding: ByteEncoding?
  private var line: Int
  private var lineBytes = 0
  private var isFirst = true
  private var isDone = false

  init(_ file: TextFile, tuning: ReadTuning) throws {
    self.file = file
    self.tuning = tuning
    encoding = file.input.encoding
    line = file.firstLine
    window = try file.input.open()
    try window.skip(to: file.firstOffset)
  }

  var originOffset: Int { window.originOffset }

  func next() throws -> Chunk? {
    guard !isDone else { return nil }
    var scan = SheafRecordScan()
    while true {
      advance(&scan)
      let (hasRecords, count) = (scan.record_count > 0, window.bytes.count)
      if hasRecords, scan.record_count == tuning.chunkRows || count >= tuning.chunkBytes {
        return cut(at: scan.record_end, scan, remainder: nil)
      }
      if min(scan.offset, count) - scan.record_end > tuning.mostRowBytes {
        return cut(at: count, scan, remainder: .tooLong(limitBytes: tuning.mostRowBytes))
      }
      if window.isAtEnd { return cut(at: count, scan, remainder: .endOfFile) }
      // The scan leaves up to 64 bytes for later, and must get past the limit to see it broken.
      try window.fill(to: min(count + tuning.stepBytes, scan.record_end + tuning.mostRowBytes + 129))
    }
  }

  private func advance(_ scan: inout SheafRecordScan) {
    let (bytes, isFinal) = (window.bytes, window.isAtEnd)
    switch file.syntax {
    case .delimited(let dialect):
      sheaf_scan_delimited(
        tuning.usesAVX2, &scan, bytes.start, bytes.count, isFinal, tuning.chunkRows, dialect.forKernels)
    case .json: sheaf_scan_json(tuning.usesAVX2, &scan, bytes.start, bytes.count, isFinal, tuning.chunkRows)
    }
  }

  private func cut(at end: Int, _ scan: SheafRecordScan, remainder: Chunk.Remainder?) -> Chunk {
    isDone = remainder != nil
    let bytes = isDone ? window.bytes : window.take(end, spareBytes: 2 * tuning.stepBytes)
    if scan.may_be_beyond_ascii { encoding = encoding ?? ByteEncoding(guessingFrom: bytes.elements) }
    let chunk = Chunk(
      fileName: file.input.name, bytes: bytes, encoding: scan.may_be_beyond_ascii ? encoding : nil,
      recordCount: scan.record_count, firstLine: line, earlierLineBytes: lineBytes, isFirst: isFirst,
      remainder: remainder)
    isFirst = false
    line += scan.record_line_count
    lineBytes = scan.record_line_count == 0 ? lineBytes + end : end - 1 - bytes.lastIndex(where: \.isLineEnd)!
    return chunk
  }
}
