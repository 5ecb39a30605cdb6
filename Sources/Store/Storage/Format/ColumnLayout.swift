import SheafColumns
import SheafPrimitives

/// What a manifest says of one column.
struct ColumnLayout {
  /// One for each segment.
  var chunks: [Chunk] = []
  /// Present for the types that are held as strings.
  var dictionary: DictionaryRecord?

  /// A column without rows.
  init(for type: DataType) { dictionary = type.representation == .string ? DictionaryRecord() : nil }

  init(decoding bytes: Buffer<UInt8>, type: DataType, segments: [SegmentRecord], format: Int) throws {
    var input = ByteCursor(bytes)
    chunks = try segments.map { try Chunk(from: &input, type: type, rowCount: $0.rowCount, format: format) }
    dictionary = type.representation == .string ? try DictionaryRecord(from: &input) : nil
    guard input.remainingCount == 0 else { throw Malformed("a column goes on after its end") }
  }

  var encoded: Buffer<UInt8> {
    var output = GrowingBuffer<UInt8>()
    for chunk in chunks { chunk.append(to: &output) }
    dictionary?.append(to: &output)
    return output.contents
  }

  var blocks: [BlockLocation] {
    chunks.map(\.block) + chunks.compactMap(\.bloomFilter) + (dictionary?.blocks ?? [])
  }
}

/// One column of one segment.
struct Chunk {
  var block: BlockLocation
  /// Those of the segment's rows. With a patch, the bounds may be wider than they have to be.
  var statistics: ColumnStatistics
  /// The block is not the whole truth while there is one. Read it through `Snapshot`.
  var patch: ChunkPatch?
  /// Of the block's values, where those are costly to search.
  var bloomFilter: BlockLocation?

  fileprivate static let patchBit = 1
  fileprivate static let bloomFilterBit = 2

  var blockStatistics: ColumnStatistics { patch?.blockStatistics ?? statistics }

  func append(to output: inout GrowingBuffer<UInt8>) {
    block.append(to: &output)
    statistics.append(to: &output)
    output.append(count: (patch == nil ? 0 : Self.patchBit) | (bloomFilter == nil ? 0 : Self.bloomFilterBit))
    bloomFilter?.append(to: &output)
    patch?.append(to: &output)
  }
}

extension Chunk {
  init(from input: inout ByteCursor, type: DataType, rowCount: Int, format: Int) throws(Malformed) {
    block = try BlockLocation(from: &input)
    statistics = try ColumnStatistics(from: &input, type: type, rowCount: rowCount)
    let extras = format >= 2 ? try input.count(atMost: Self.patchBit | Self.bloomFilterBit) : 0
    if extras & Self.bloomFilterBit != 0 {
      guard type.representation != .float else { throw Malformed("floats have a Bloom filter") }
      bloomFilter = try BlockLocation(from: &input)
    }
    if extras & Self.patchBit != 0 {
      patch = try ChunkPatch(from: &input, type: type, statistics: statistics)
    }
  }
}

extension ColumnStatistics {
  func append(to output: inout GrowingBuffer<UInt8>) {
    output.append(count: nullCount)
    if let bounds { output.append(bounds: bounds) }
  }

  init(from input: inout ByteCursor, type: DataType, rowCount: Int) throws(Malformed) {
    self.init(rowCount: rowCount, nullCount: try input.count(atMost: rowCount), bounds: nil)
    if nullCount < rowCount { bounds = try input.bounds(of: type) }
  }
}

/// A column's distinct strings, in blocks of `StringDictionary.entriesPerBlock`.
struct DictionaryRecord {
  /// While this holds, every chunk of the column is coded. Afterwards new chunks hold their strings.
  var isOpen = true
  /// Counts null's entry.
  var entryCount = 1
  /// How many values have been looked up in it, which tells how often they repeat.
  var lookUpCount = 0
  /// Empty as long as null's entry is the only one.
  var blocks: [BlockLocation] = []

  func append(to output: inout GrowingBuffer<UInt8>) {
    output.append(flag: isOpen)
    output.append(count: entryCount - 1)
    output.append(count: lookUpCount)
    for block in blocks { block.append(to: &output) }
  }

  /// The codes in a block.
  static func codes(inBlock block: Int, entryCount: Int) -> Range<Int> {
    block * StringDictionary.entriesPerBlock..<min((block + 1) * StringDictionary.entriesPerBlock, entryCount)
  }

  static func blockCount(entryCount: Int) -> Int {
    entryCount == 1 ? 0 : entryCount.dividedRoundingUp(by: StringDictionary.entriesPerBlock)
  }
}

extension DictionaryRecord {
  init(from input: inout ByteCursor) throws(Malformed) {
    isOpen = try input.flag()
    entryCount = try input.count(atMost: Int(Int32.max)) + 1
    lookUpCount = try input.count(atMost: largestStoredNumber)
    for _ in 0..<Self.blockCount(entryCount: entryCount) { blocks.append(try BlockLocation(from: &input)) }
  }
}
