import SheafPrimitives

/// Some rows whose columns are fetched when they are first read. For one thread.
package final class LazyBatch {
  /// Ways to learn a little about a column without fetching it. Each gives `nil` where it would not pay.
  package struct Shortcuts {
    /// The values of a few rows, which rise.
    var values: (_ column: Int, _ rows: Rows) throws -> Vector?
    var rows: (_ column: Int, _ test: RangeTest) throws -> Rows?
    /// All rows of a text column, in a dictionary that holds for them alone.
    var codes: (_ column: Int) throws -> Vector?

    package init(
      values: @escaping (_ column: Int, _ rows: Rows) throws -> Vector?,
      rows: @escaping (_ column: Int, _ test: RangeTest) throws -> Rows? = { _, _ in nil },
      codes: @escaping (_ column: Int) throws -> Vector? = { _ in nil }
    ) {
      self.values = values
      self.rows = rows
      self.codes = codes
    }
  }

  /// A value that is picked costs about as much as so many that are decoded in a row.
  private static let costOfPicking = 4

  package let rowCount: Int
  package let computed: ComputedVectors
  private let fetch: (Int) throws -> Vector
  private let shortcuts: Shortcuts?
  private var fetched: [Vector?] = []
  private var lastCodes: (column: Int, vector: Vector?)?

  package init(
    rowCount: Int, computed: ComputedVectors = .init(), shortcuts: Shortcuts? = nil,
    fetch: @escaping (_ column: Int) throws -> Vector
  ) {
    self.computed = computed
    self.rowCount = rowCount
    self.shortcuts = shortcuts
    self.fetch = fetch
  }

  package convenience init(_ batch: Batch) { self.init(rowCount: batch.rowCount) { batch.columns[$0] } }

  package func column(_ index: Int) throws -> Vector {
    if index >= fetched.count { fetched += repeatElement(nil, count: index + 1 - fetched.count) }
    if let vector = fetched[index] { return vector }
    let vector = try fetch(index)
    fetched[index] = vector
    return vector
  }

  /// `rows` rise.
  package func column(_ index: Int, at rows: Rows) throws -> Vector {
    if rows.count == rowCount { return try column(index) }
    let areFew = Self.costOfPicking * rows.count <= rowCount
    if areFew, !isFetched(index), let picked = try shortcuts?.values(index, rows) { return picked }
    return try column(index).gathered(rows)
  }

  /// The rows of a column that pass a test, or `nil` if the column has to be fetched to find them.
  package func rows(ofColumn index: Int, passing test: RangeTest) throws -> Rows? {
    isFetched(index) ? nil : try shortcuts?.rows(index, test)
  }

  /// A text column that is not spelled out yet, in a short dictionary that must not outlive the batch, or else `nil`.
  package func codes(ofColumn index: Int) throws -> Vector? {
    guard !isFetched(index) else { return nil }
    if lastCodes?.column != index { lastCodes = (index, try shortcuts?.codes(index)) }
    return lastCodes?.vector
  }

  /// `rows` rise.
  package func gathered(_ rows: Rows) -> LazyBatch {
    guard rows.count < rowCount else { return self }
    let shortcuts = shortcuts.map { _ in Shortcuts(values: { try self.column($0, at: rows.gathered($1)) }) }
    return LazyBatch(rowCount: rows.count, shortcuts: shortcuts) { try self.column($0, at: rows) }
  }

  private func isFetched(_ index: Int) -> Bool { index < fetched.count && fetched[index] != nil }
}
