import SheafColumns
import SheafPrimitives

/// Remembers the first few of all rows so far in some order, and so knows the rows that cannot be among them.
///
/// Any thread may use it. How soon a row is ruled out depends on timing, but one that belongs never is: a stable
/// sort of the rows that are left starts as a sort of all would. No row may be entered twice.
package final class Cutoff: Sendable {
  /// Beyond this, keeping the first rows in order costs more than it saves.
  package static let mostRows = 4096

  package let keys: [SortKey]
  private let count: Int
  /// The keys of the first rows, uncoded and in order.
  private let leaders = Locked<Batch?>(nil)
  /// The keys of the last of those, once there are enough.
  private let bar = Locked<[Value]?>(nil)
  /// For a first key that is coded: 1 for each entry that was in reach when its block was first met.
  private let reach = Locked<(dictionary: StringDictionary, marks: EntryMarks)?>(nil)

  /// `count` is at least 1.
  package init(by keys: [SortKey], count: Int) {
    self.keys = keys
    self.count = count
  }

  /// Whether any of the rows can be in reach whose first key these statistics describe.
  package func mayReach(_ statistics: ColumnStatistics) -> Bool {
    bar.withLock { $0?[0] }.map { keys[0].mayReach($0, from: statistics) } ?? true
  }

  /// Rows among which are all whose first key is in reach, or `nil` if none can be ruled out yet.
  package func rowsInReach(of batch: LazyBatch) throws -> Rows? {
    try bar.withLock { $0?[0] }.map { try rows(of: batch, reaching: $0) }
  }

  /// Enters a batch, and returns its rows that may be among the first of all, rising.
  package func enter(_ batch: LazyBatch) throws -> Rows {
    var rows: Rows
    if let bar = bar.withLock({ $0 }) {
      rows = try narrowed(self.rows(of: batch, reaching: bar[0]), of: batch, notAfter: bar)
    } else {
      rows = Rows(0..<batch.rowCount)
    }
    guard !rows.isEmpty else { return rows }
    rows = try narrowedByFirstKey(rows, of: batch)
    let entrants = try columns(of: keys, in: batch, at: rows)
    let first = try RowSorter.order(of: entrants, keys: Self.renumbered(keys), wanted: count)
    try promote(entrants.gathered(first))
    return Rows(rows.gathered(first).sorted())
  }

  private static func renumbered(_ keys: [SortKey]) -> [SortKey] {
    keys.enumerated().map { $1.moved(to: $0) }
  }

  private func columns(of keys: [SortKey], in batch: LazyBatch, at rows: Rows) throws -> Batch {
    Batch(try keys.map { try batch.column($0.column, at: rows).uncoded() }, rowCount: rows.count)
  }

  /// Later keys may be text that is costly to look up, so the first key alone drops what it can.
  private func narrowedByFirstKey(_ rows: Rows, of batch: LazyBatch) throws -> Rows {
    guard keys.count > 1, rows.count > count else { return rows }
    let leading = try columns(of: [keys[0]], in: batch, at: rows)
    let order = try RowSorter.order(of: leading, keys: Self.renumbered([keys[0]]), wanted: count)
    let last = try leading.columns[0].value(at: Int(order[count - 1]))
    return rows.gathered(try keys[0].rows(of: leading.columns[0], notAfter: last))
  }

  private func promote(_ entrants: Batch) throws {
    try leaders.withLock { leaders in
      let all = try Batch(entrants.columns.map(\.type), joining: [leaders, entrants].compactMap { $0 })
      let first = all.gathered(try RowSorter.order(of: all, keys: Self.renumbered(keys), wanted: count))
      leaders = first
      guard first.rowCount == count else { return }
      let last = try first.columns.map { try $0.value(at: count - 1) }
      bar.withLock { $0 = last }
    }
  }

  private func rows(of batch: LazyBatch, reaching bar: Value) throws -> Rows {
    let key = keys[0]
    if case .integer(let value) = bar, !key.nullsFirst,
      let rows = try batch.rows(ofColumn: key.column, passing: RangeTest(key.sortKeys(notAfter: value)))
    {
      return rows
    }
    let vector = try batch.column(key.column)
    guard let marks = marks(forEntriesOf: vector) else { return try key.rows(of: vector, notAfter: bar) }
    return try marks.rows(of: vector.codes, marked: 1)
  }

  /// `nil` unless the vector is coded as the first one was, and long enough to repay a look at whole blocks.
  private func marks(forEntriesOf vector: Vector) -> EntryMarks? {
    guard let dictionary = vector.dictionary, vector.count >= StringDictionary.entriesPerBlock else {
      return nil
    }
    return reach.withLock { reach in
      if let reach { return reach.dictionary === dictionary ? reach.marks : nil }
      let marks = EntryMarks(of: dictionary) { [key = keys[0], type = vector.type, bar] block in
        let bar = bar.withLock { $0![0] }
        if block > 0, let statistics = try dictionary.packedBlock(block)?.statistics,
          !key.mayReach(bar, from: statistics)
        {
          return Buffer(repeating: 0, count: statistics.rowCount)
        }
        let entries = try dictionary.passingBlock(block)
        let validity = block == 0 ? Validity(count: entries.count) { $0 == 0 ? 0 : 1 } : nil
        let vector = Vector(type, .strings(entries), validity: validity)
        return try key.orders(of: vector, against: bar).mapped { $0 <= 0 ? 1 : 0 }
      }
      reach = (dictionary, marks)
      return marks
    }
  }

  /// Each key decides among the rows that tie with the bar in all keys before it.
  private func narrowed(_ rows: Rows, of batch: LazyBatch, notAfter bar: [Value]) throws -> Rows {
    guard !rows.isEmpty else { return rows }
    let orders = try keys[0].orders(of: batch.column(keys[0].column, at: rows), against: bar[0])
    for (key, value) in zip(keys, bar).dropFirst() {
      let tied = orders.mapped { UInt8($0 == 0 ? 1 : 0) }.flaggedRows
      guard !tied.isEmpty else { break }
      let found = try key.orders(of: batch.column(key.column, at: rows.gathered(tied)), against: value)
      tied.indices.forEachUnrolled { orders[Int(tied[$0])] = found[$0] }
    }
    return rows.gathered(orders.mapped { UInt8($0 <= 0 ? 1 : 0) }.flaggedRows)
  }
}
