import Columns
import Primitives

/// The rows of one segment, as views of the batches that they came in.
struct SegmentRows {
  private(set) var slices: [Batch] = []
  private(set) var rowCount = 0
  private(set) var byteCount = 0

  mutating func append(_ slice: Batch) {
    slices.append(slice)
    rowCount += slice.rowCount
    byteCount += slice.byteCount
  }

  func vectors(ofColumn column: Int) -> [Vector] { slices.map { $0.columns[column] } }
}

extension SegmentRows {
  init(_ batch: Batch) { append(batch) }
}

/// Turns batches of any size into full segments.
struct SegmentCutter {
  let rowLimit: Int
  let byteLimit: Int
  private var open = SegmentRows()

  init(rowLimit: Int, byteLimit: Int) {
    self.rowLimit = rowLimit
    self.byteLimit = byteLimit
  }

  /// Returns the segments that the batch completes.
  mutating func add(_ batch: Batch) -> [SegmentRows] {
    guard batch.rowCount > 0 else { return [] }
    let rowBytes = max(1, batch.byteCount / batch.rowCount)
    var (full, start) = ([SegmentRows](), 0)
    while start < batch.rowCount {
      let room = min(rowLimit - open.rowCount, max(1, (byteLimit - open.byteCount) / rowBytes))
      let end = min(start + room, batch.rowCount)
      open.append(batch.slice(start..<end))
      if end - start == room { full += finish() }
      start = end
    }
    return full
  }

  /// Returns the rows that are left, if any.
  mutating func finish() -> [SegmentRows] {
    defer { open = SegmentRows() }
    return open.rowCount == 0 ? [] : [open]
  }
}
