import Columns
import Expressions
import Grouping
import Primitives
import Spilling

/// Reads the columns that a query names from the segments that its filter cannot rule out.
struct Scan {
  let table: any Table
  let columns: [Int]
  let segments: [Int]
  let projector: Projector
  private let rowCounts: [Int]
  /// A segment that is read twice counts once.
  private let readSegments = Locked(Set<Int>())

  init(_ table: any Table, filter: Expression?, projection: Projection, workspace: Workspace) throws {
    let used = ColumnSubset(usedBy: projection.columns.map(\.expression) + [filter].compactMap { $0 })
    let filter = filter.map(used.renumber)
    let statistics = try used.columns.map(table.statistics)
    let allRowCounts = table.segmentRowCounts
    let segments = allRowCounts.indices.filter { segment in
      filter?.mayBeTrue { statistics[$0][segment] } ?? true
    }
    let inputs = try zip(used.columns, statistics).map { column, statistics in
      ColumnProfile(
        ColumnStatistics(joining: segments.lazy.map { statistics[$0] }),
        dictionary: try table.dictionary(ofColumn: column))
    }
    self.table = table
    self.segments = segments
    columns = used.columns
    rowCounts = segments.map { allRowCounts[$0] }
    projector = try Projector(
      filter: filter, projection: projection.mapExpressions(used.renumber), inputs: inputs,
      rowCount: rowCounts.reduce(0, +), workspace: workspace)
  }

  var rowCount: Int { rowCounts.reduce(0, +) }

  var progress: (rowCount: Int, segmentCount: Int) {
    readSegments.withLock { read in (read.reduce(0) { $0 + rowCounts[$1] }, read.count) }
  }

  /// The projected rows, a segment at a time.
  func batches(job: Job) -> Pieces<Batch> {
    Pieces(count: segments.count) { index in
      var parts: [Batch] = []
      try read(index, batchRows: maximumSegmentRows, job: job) { parts.append($0) }
      return try Batch(projector.types, joining: parts)
    }
  }

  func groupingInput(keyCount: Int, job: Job) -> GroupingInput {
    GroupingInput(
      types: projector.types, profiles: projector.profiles, keyCount: keyCount, segmentRowCounts: rowCounts
    ) {
      try read($0, batchRows: $1, job: job, body: $2)
    }
  }

  /// The rows of one of `segments` that pass the filter.
  func passingRows(_ index: Int) throws -> Rows {
    let vectors = try columns.map {
      try table.cursor(column: $0, segment: segments[index]).next(rowCounts[index])
    }
    return try projector.select(from: Batch(vectors, rowCount: rowCounts[index]))
      ?? Rows(0..<rowCounts[index])
  }

  private func read(_ index: Int, batchRows: Int, job: Job, body: (Batch) throws -> Void) throws {
    let cursors = try columns.map { try table.cursor(column: $0, segment: segments[index]) }
    for rows in (0..<rowCounts[index]).split(every: batchRows) {
      let batch = try projector.apply(
        to: Batch(cursors.map { try $0.next(rows.count) }, rowCount: rows.count))
      if batch.rowCount > 0 { try body(batch) }
    }
    let readCount = readSegments.withLock { read in
      read.insert(index)
      return read.count
    }
    job.progress("scanning", readCount, segments.count)
  }
}

extension ColumnProfile {
  fileprivate init(_ statistics: ColumnStatistics, dictionary: StringDictionary?) {
    self.init(dictionary: dictionary, hasNulls: statistics.nullCount > 0)
    if case (.integer(let least)?, .integer(let greatest)?) = (
      statistics.bounds?.lowerBound, statistics.bounds?.upperBound
    ) {
      integerRange = least...greatest
    }
  }
}
