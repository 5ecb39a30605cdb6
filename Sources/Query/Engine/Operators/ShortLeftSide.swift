import SheafColumns
import SheafPrimitives

/// The left rows of a join, read ahead of the right ones, so that right rows without a match need not be indexed.
struct ShortLeftSide {
  /// A smaller table is indexed in a moment.
  private static let fewestRightRows = 1 << 18
  /// With fewer right rows for each left one, holding the left ones costs more than it can save.
  private static let rightRowsPerLeftRow = 3

  /// Passes every left key. `nil` if not all rows could be read.
  private(set) var keys: WordFilter?
  /// All the left rows, cut as they came.
  let batches: Pieces<Batch>

  static func pays(leftRows: Int, rightRows: Int) -> Bool {
    rightRows >= fewestRightRows && leftRows <= rightRows / rightRowsPerLeftRow
  }

  /// The column `key` holds integers.
  init(_ pieces: Pieces<Batch>, key: Int, rightRows: Int, job: Job) throws {
    let mostBytes = job.memory.allowance(for: .sourceCopy)
    let reservation = Reservation(in: .waiting, of: job.memory)
    let rowCount = Locked(0)
    var isShort: Bool {
      Self.pays(leftRows: rowCount.withLock { $0 }, rightRows: rightRows)
        && reservation.byteCount <= mostBytes
    }
    var isAtEnd = false
    let leading = Pieces<Batch> {
      guard isShort else { return nil }
      let work = try pieces.next()
      isAtEnd = work == nil
      return work
    }
    var held: [Batch] = []
    var rest = pieces
    do {
      try job.workers.run(leading.paced(by: job.memory, rowBytes: \.byteCount)) { batch in
        held.append(batch)
        reservation.take(batch.byteCount)
        rowCount.withLock { $0 += batch.rowCount }
      }
      keys = isShort ? WordFilter(held.map { $0.columns[key].withoutNulls.integers }) : nil
      if isAtEnd { rest = Pieces([]) }
    } catch {
      // The error keeps its place after the rows before it, since a limit may end the query there.
      rest = Pieces(count: 1) { _ in throw error }
    }
    let first = Pieces(held)
    batches = Pieces { try withExtendedLifetime(reservation) { try first.next() ?? rest.next() } }
  }
}
