import Columns
import Primitives

/// The values that some edited segments take from other segments, each of which is decoded once for all.
struct MovedRows {
  private let values: Batch
  /// By source segment, the place in `values` of each row that is needed.
  private let places: [Rows?]

  init(for targets: some Sequence<Int>, of edits: SegmentEdits, in snapshot: Snapshot, workers: Workers)
    throws
  {
    var isNeeded = [Buffer<UInt8>?](repeating: nil, count: edits.segments.count)
    for target in targets {
      guard let origins = edits.segments[target].origins else { continue }
      for origin in origins where origin.segment != target {
        if isNeeded[origin.segment] == nil {
          isNeeded[origin.segment] = Buffer(repeating: 0, count: edits.segments[origin.segment].rowCount)
        }
        isNeeded[origin.segment]?[origin.row] = 1
      }
    }
    var neededCount: UInt32 = 0
    places = isNeeded.map { flags in
      flags?.mapped { flag in
        defer { neededCount += UInt32(flag) }
        return neededCount
      }
    }
    let sources = isNeeded.enumerated().compactMap { segment, flags in flags.map { (segment, $0) } }
    let gathered = try workers.map(sources.count) { index in
      let (segment, flags) = sources[index]
      return try snapshot.batch(ofSegment: segment, columns: snapshot.schema.indices).gathered(
        flags.flaggedRows)
    }
    values = try Batch(snapshot.schema.map(\.type), joining: gathered)
  }

  /// Applies an edit to a segment's columns, which end with its row ids.
  func applying(_ edit: SegmentEdits.Edit, to batch: Batch, segment: Int) throws -> Batch {
    let kept = edit.isKept?.flaggedRows
    guard let origins = edit.origins else { return kept.map(batch.gathered) ?? batch }
    let rows = kept ?? Rows(0..<batch.rowCount)
    // The segment's own rows come first, and those that it takes follow.
    var taken = GrowingBuffer<UInt32>()
    let picks = rows.mapped { row in
      let origin = origins[Int(row)]
      guard origin.segment != segment else { return UInt32(origin.row) }
      taken.append(places[origin.segment]![origin.row])
      return UInt32(batch.rowCount + taken.count - 1)
    }
    let columns = try zip(batch.columns, values.gathered(taken.contents).columns).map { own, taken in
      try Vector(own.type, joining: [own, taken]).gathered(picks)
    }
    return Batch(columns + [batch.columns[columns.count].gathered(rows)], rowCount: rows.count)
  }
}
