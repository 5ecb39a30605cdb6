import SheafColumns
import SheafExpressions
import SheafPrimitives
import SheafSorting

/// Says that only the first few rows in some order will be used, so that a step may leave out others.
struct Contest {
  /// Over the columns of the step's projection.
  let keys: [SortKey]
  let count: Int

  /// `nil` if there are too many rows, or none.
  init?(by keys: [SortKey], count: Int) {
    guard (1...Cutoff.mostRows).contains(count) else { return nil }
    self.keys = keys
    self.count = count
  }

  /// Good for one pass over the rows.
  func makeCutoff() -> Cutoff { Cutoff(by: keys, count: count) }

  /// Whether all that can fail in a projection is among the keys. Any other error would come only for the rows
  /// that happen to be left, which depends on timing.
  func coversFailures(of projection: Projection) -> Bool {
    let sorted = keys.map { projection.columns[$0.column].expression }
    return projection.columns.allSatisfy { !$0.expression.canFail || sorted.contains($0.expression) }
  }
}

extension Projector {
  /// The rows that pass the filter and may be among the first, rising. Whatever can fail sees all rows that it
  /// would see without a cutoff.
  func contenders(in batch: LazyBatch, for cutoff: Cutoff) throws -> Rows {
    var kept: Rows?
    func narrow(to places: Rows?) { kept = places.map { kept?.gathered($0) ?? $0 } ?? kept }
    var keptRows: LazyBatch { kept.map(batch.gathered) ?? batch }

    // Most filters cost more than a comparison with the cutoff, unless that takes a dictionary's entries, or
    // text that the filter can test without spelling it out.
    let column = cutoff.keys[0].column
    if !canFail, hasFilter, profiles[column].dictionary == nil, try !filtersCodes(ofColumn: column, in: batch)
    {
      narrow(to: try cutoff.rowsInReach(of: lazily(batch)))
    }
    if kept?.isEmpty != true { narrow(to: try select(from: keptRows)) }
    if let kept, kept.isEmpty { return kept }

    let projected = lazily(keptRows)
    if canFail { for key in cutoff.keys { _ = try projected.column(key.column) } }
    narrow(to: try cutoff.enter(projected))
    return kept!
  }
}
