import Columns
import Encodings
import Primitives

/// A batch in a temporary file, encoded like the blocks of a store.
struct SpilledBatch {
  private let file: TemporaryFile
  private let place: Range<Int>
  private let checksum: UInt32
  private let columns: [(type: DataType, dictionary: StringDictionary?)]
  let extent: Extent

  init(_ batch: Batch, in file: TemporaryFile) throws {
    var bytes = GrowingBuffer<UInt8>(capacity: batch.byteCount)
    for column in batch.columns { bytes.append(sized: VectorEncoder().encode(column)) }
    self.file = file
    checksum = bytes.contents.checksum()
    place = try file.append(bytes.contents)
    columns = batch.columns.map { ($0.type, $0.dictionary) }
    extent = Extent(of: batch)
  }

  func read() throws -> Batch {
    let bytes = try file.read(place)
    try file.check(bytes, against: checksum)
    var cursor = ByteCursor(bytes)
    let vectors = try columns.map { type, dictionary in
      try VectorDecoder(cursor.sizedBytes(), type: type, dictionary: dictionary)
        .rest()
    }
    return Batch(vectors, rowCount: extent.rowCount)
  }
}
