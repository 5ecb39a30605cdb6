import Columns
import Primitives

/// What a reader that keeps a version for long needs to know of its segments.
extension Snapshot {
  /// Every row has a lower id, and the next row to be inserted gets this one.
  package var nextRowID: Int64 { Int64(catalog.nextRowID) }

  /// For each segment, whether an earlier version is known to have the very same one.
  package func segmentsUnchanged(since earlier: Snapshot) -> [Bool] {
    let isDescendant = stamp == earlier.stamp || catalog.ancestors.contains(earlier.stamp.checksum)
    let serials = Set(isDescendant ? earlier.catalog.segments.map(\.serial) : [])
    return catalog.segments.map { serials.contains($0.serial) }
  }

  /// Holds to their checksums all the blocks that reading these segments would need, and decodes none.
  package func checkBlocks(ofSegments segments: [Int], columns: [Int], workers: Workers) throws {
    var blocks = segments.compactMap { catalog.segments[$0].rowIDBlock }
    for layout in try columns.map({ try column($0).layout }) {
      blocks += segments.map { layout.chunks[$0].block } + (layout.dictionary?.blocks ?? [])
    }
    try workers.forEach(blocks.count) { _ = try parts.read(blocks[$0]) }
  }

  /// Some columns of the rows with these ids, in the order of the ids.
  package func rows(withIDs ids: [Int64], columns: [Int], storePath: String) throws -> Batch {
    var sources: [Batch] = []
    var sourceOfSegment: [Int: Int] = [:]
    let addresses = try addresses(ofRowIDs: ids)
    let runs = try Buffer<Run>(count: ids.count) { index in
      guard let address = addresses[index] else {
        throw SheafError.data("\(storePath) has no row with id \(ids[index])")
      }
      if sourceOfSegment[address.segment] == nil {
        sourceOfSegment[address.segment] = sources.count
        sources.append(try batch(ofSegment: address.segment, columns: columns))
      }
      return Run(source: sourceOfSegment[address.segment]!, rows: address.row..<address.row + 1)
    }
    let vectors = try columns.enumerated().map { place, column in
      try RunCopier(schema[column].type, sources: sources.map { $0.columns[place] }).copy(runs)
    }
    return Batch(vectors, rowCount: ids.count)
  }
}
