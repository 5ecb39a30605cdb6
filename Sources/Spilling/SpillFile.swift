import Columns
import Encodings
import Primitives

/// A nameless temporary file of encoded batches, made when the first one comes. Any thread may use it.
final class SpillFile: Sendable {
  private let folder: String
  private let state = Locked<(file: OpenFile?, byteCount: Int)>((nil, 0))

  init(folder: String) { self.folder = folder }

  var byteCount: Int { state.withLock { $0.byteCount } }

  func write(_ batch: Batch) throws -> SpilledBatch {
    var bytes = GrowingBuffer<UInt8>(capacity: batch.byteCount)
    for column in batch.columns {
      let block = VectorEncoder().encode(column)
      bytes.append(count: block.count)
      bytes.append(contentsOf: block.elements)
      withExtendedLifetime(block) {}
    }
    let size = bytes.count
    let (file, offset) = try state.withLock { state in
      state.file = try state.file ?? OpenFile.temporary(in: folder)
      defer { state.byteCount += size }
      return (state.file!, state.byteCount)
    }
    do {
      try file.write(bytes.contents, at: offset)
    } catch {
      throw SheafError.data("\(error); free some space, or use --temp-dir or a higher --memory-limit")
    }
    return SpilledBatch(
      file: file, place: offset..<offset + size, checksum: bytes.contents.checksum(),
      columns: batch.columns.map { ($0.type, $0.dictionary) }, extent: Extent(of: batch))
  }
}

struct SpilledBatch {
  fileprivate let file: OpenFile
  fileprivate let place: Range<Int>
  fileprivate let checksum: UInt32
  fileprivate let columns: [(type: DataType, dictionary: StringDictionary?)]
  let extent: Extent

  func read() throws -> Batch {
    let bytes = try file.read(place)
    guard bytes.checksum() == checksum else {
      throw SheafError.data("\(file.name) came back damaged; name a folder on another disk with --temp-dir")
    }
    var cursor = ByteCursor(bytes)
    let vectors = try columns.map { type, dictionary in
      try VectorDecoder(cursor.take(cursor.count(atMost: bytes.count)), type: type, dictionary: dictionary)
        .rest()
    }
    return Batch(vectors, rowCount: extent.rowCount)
  }
}
