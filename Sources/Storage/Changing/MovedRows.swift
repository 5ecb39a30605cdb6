import Columns
import Primitives

/// The values that some edited segments take from other rows, whose segments are decoded once for all.
struct MovedRows {
  /// What it takes to find a moved row's values again.
  static let overheadBytesPerRow = 32

  private let values: Batch
  /// By target segment, its rows that take values, and the places of those in `values`.
  private var takers: [Int: (rows: Rows, places: Rows)] = [:]

  init(for targets: [Int], of edits: SegmentEdits, in snapshot: Snapshot, workers: Workers) throws {
    let movesByTarget = targets.map { Buffer(edits.segments[$0].finalMoves) }
    let moves = Buffer(joining: movesByTarget)
    let bySource = CountingOrder(
      of: moves.mapped { UInt32($0.source.segment) }, bucketCount: edits.segments.count)
    let sources = edits.segments.indices.filter { !bySource.range(of: $0).isEmpty }
    let sourceRows = bySource.places.scattering { UInt32(moves[$0].source.row) }
    let gathered = try workers.map(sources.count) { index in
      let rows = sourceRows.slice(bySource.range(of: sources[index]))
      return try snapshot.batch(ofSegment: sources[index], columns: snapshot.schema.indices).gathered(rows)
    }
    values = try Batch(snapshot.schema.map(\.type), joining: gathered)

    var start = 0
    for (target, own) in zip(targets, movesByTarget) where !own.isEmpty {
      takers[target] = (own.mapped { UInt32($0.targetRow) }, bySource.places.slice(start..<start + own.count))
      start += own.count
    }
  }

  /// Applies an edit to a segment's columns, which end with its row ids.
  func applying(_ edit: SegmentEdits.Edit, to batch: Batch, segment: Int) throws -> Batch {
    let kept = edit.isKept?.flaggedRows
    guard let (takingRows, places) = takers[segment] else { return kept.map(batch.gathered) ?? batch }
    // The segment's own rows come first, and those that it takes follow.
    let origins = Rows(0..<batch.rowCount)
    for (index, row) in takingRows.enumerated() { origins[Int(row)] = UInt32(batch.rowCount + index) }
    let picks = kept.map(origins.gathered) ?? origins
    let columns = try zip(batch.columns, values.gathered(places).columns).map { own, taken in
      try Vector(own.type, joining: [own, taken]).gathered(picks)
    }
    let ids = batch.columns[columns.count]
    return Batch(columns + [kept.map(ids.gathered) ?? ids], rowCount: picks.count)
  }
}
