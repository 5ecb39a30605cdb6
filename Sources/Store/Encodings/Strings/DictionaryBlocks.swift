import SheafColumns
import SheafPrimitives

extension VectorEncoder {
  /// Less text than this unpacks from zstd in a moment, and is not worth training symbols for.
  private static let fewestBytesForSymbols = 32 << 10
  /// How much more room than zstd symbols may take. They unpack faster, and are searched as they are.
  private static let toleratedGrowth = 1.5

  /// A dictionary's entries as blocks of `blockSize`. A query may read all of them for the sake of a few
  /// rows, so speed counts for more here than size.
  package func encode(entries: StringArray, blockSize: Int) -> [Buffer<UInt8>] {
    let blocks = (0..<entries.count).split(every: blockSize).map(entries.slice)
    guard compressesText, entries.usedBytes.count >= Self.fewestBytesForSymbols,
      let matcher = Self.matcher(for: entries, judgedBy: StringLayout(blocks[(blocks.count - 1) / 2]))
    else { return blocks.map { encode(Vector(.binary, .strings($0))) } }
    return blocks.map { strings in
      let layout = StringLayout(strings).compressed(with: matcher)
      var output = GrowingBuffer<UInt8>()
      BlockHeader(kind: layout.kind, hasNulls: false, rowCount: strings.count).append(to: &output)
      layout.append(to: &output, using: integers)
      if layout.kind == .symbolStrings,
        let bounds = ColumnStatistics.bounds(of: strings, at: Rows(0..<strings.count))
      {
        output.append(bounds: bounds)
      }
      return output.contents
    }
  }

  private static func matcher(for entries: StringArray, judgedBy sample: StringLayout) -> SymbolMatcher? {
    let rival = sample.compressed()
    guard rival.kind != .strings else { return nil }
    let matcher = SymbolMatcher(trainedOn: entries.usedBytes)
    let trial = sample.compressed(with: matcher)
    return trial.kind != .strings && Double(trial.bytes.count) <= toleratedGrowth * Double(rival.bytes.count)
      ? matcher : nil
  }
}

extension ByteCursor {
  /// Reads the bounds that end a dictionary's block of symbols. Those of format 1 have none.
  mutating func boundsOfEntries() throws(Malformed) -> ClosedRange<Value>? {
    remainingCount == 0 ? nil : try bounds(of: .binary)
  }
}
