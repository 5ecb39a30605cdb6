import SheafColumns
import SheafExpressions
import SheafGrouping
import SheafPrimitives
import SheafSorting
import SheafSpilling

/// Reads the columns that a query names from the segments that its filter cannot rule out.
struct TableScan: Operator {
  /// Samples of fewer segments would cost a good part of reading them all.
  private static let fewestSampledSegments = 24
  private static let sampleRows = 256

  let relation: Relation
  /// The numbers of those that are read.
  let segments: [Int]
  private let table: any Table
  private let columns: [Int]
  private let filter: Expression?
  /// For some of `columns`, the only value that the filter lets pass.
  private let soughtValues: [(column: Int, value: Value)]
  private let projection: Projection
  private let projector: Projector
  private let contest: Contest?
  private let context: QueryContext
  private let rowCounts: [Int]
  /// For each of `columns`, for each segment of the table.
  private let statistics: [[ColumnStatistics]]
  /// For each projected column that is just one of `columns`, its place there.
  private let sources: [Int?]
  /// For each of `columns`, how many of the filter and the projected columns read it.
  private let readerCounts: [Int]
  /// A segment that is read twice counts once.
  private let readSegments = Locked(Set<Int>())

  init(
    _ table: any Table, filter: Expression?, projection: Projection, contest: Contest? = nil,
    context: QueryContext
  ) throws {
    let shown = ColumnSubset(usedBy: projection.columns.map(\.expression))
    let coded = filter == nil ? try table.withCostlyDictionaries(ofColumns: shown.columns) : table
    let table = try coded.withSegments(fitting: context.workspace.memory, in: shown.columns)
    let expressions = projection.columns.map(\.expression) + [filter].compactMap { $0 }
    let used = ColumnSubset(usedBy: expressions)
    let schema = table.schema
    let filter = filter.map(used.renumber)
    let statistics = try used.columns.map(table.statistics)
    let allRowCounts = table.segmentRowCounts
    let segments = allRowCounts.indices.filter { segment in
      filter?.mayBeTrue { statistics[$0][segment] } ?? true
    }
    let inputs = try zip(used.columns, statistics).map { column, statistics in
      let read = segments.lazy.map { statistics[$0] }
      var profile = ColumnProfile(ColumnStatistics(joining: read))
      profile.dictionary = try table.dictionary(ofColumn: column)
      let field = schema[column]
      let extremes =
        field.type == .float ? try table.floatExtremes(ofColumn: column, inSegments: segments) : nil
      return Relation.Column(label: field.name, type: field.type, profile: profile, floatExtremes: extremes)
    }
    self.contest = contest
    self.context = context
    self.filter = filter
    soughtValues = filter?.conjuncts.compactMap(\.soughtValue) ?? []
    self.projection = projection.mapExpressions(used.renumber)
    self.table = table
    self.segments = segments
    self.statistics = statistics
    columns = used.columns
    sources = projection.columns.map { $0.expression.columnIndex.flatMap(used.columns.firstIndex) }
    readerCounts = used.columns.map { column in expressions.count { $0.columns.contains(column) } }
    rowCounts = segments.map { allRowCounts[$0] }
    let rowCount = rowCounts.reduce(0, +)
    projector = try Projector(
      filter: filter, projection: self.projection, inputs: inputs.map(\.profile),
      rowCount: contest == nil ? rowCount : min(rowCount, Projector.cheapEntryCount),
      mostEntriesComputed: max(rowCount, Projector.cheapEntryCount),
      workspace: context.workspace)
    relation = projector.relation(of: self.projection, over: Relation(columns: inputs, mostRows: rowCount))
    context.report.withLock { $0.segmentsSkipped += allRowCounts.count - segments.count }
  }

  var inputs: [any Operator] { [] }

  var explanation: [String] {
    let schema = table.schema
    let fields = columns.map { schema[$0] }
    let share = "\(segments.count) of \(table.segmentRowCounts.count) segments"
    return ["read \(share), \(rowCounts.reduce(0, +)) rows: \(fields.listing)"]
      + Projector.explain(filter: filter, projection: projection, among: fields.map(\.name))
      + (contest.map { ["drop the rows that cannot be among the first \($0.count)"] } ?? [])
  }

  /// The projected rows, a segment at a time.
  func batches() throws -> Pieces<Batch> {
    if let contest { return try contenders(for: contest.makeCutoff()) }
    return Pieces(count: segments.count) { index in
      var parts: [Batch] = []
      try read(index, outputs: nil, batchRows: maximumSegmentRows) { parts.append($0) }
      return try Batch(projector.types, joining: parts)
    }
  }

  func segmentedRows() throws -> SegmentedRows? {
    SegmentedRows(rowCounts: rowCounts) { index, _, batchRows, body in
      try forEachBatch(ofSegment: index, batchRows: batchRows) { batch, passing, projector in
        try body(projector.lazily(passing.map(batch.gathered) ?? batch))
      }
    }
  }

  /// About how many rows pass the filter, judged by a few.
  func sampledRowCount() throws -> Int {
    let rowCount = rowCounts.reduce(0, +)
    guard filter != nil, !projector.canFail, segments.count >= Self.fewestSampledSegments else {
      return rowCount
    }
    var shares: [Double] = []
    for index in [1, 3, 5].map({ $0 * segments.count / 6 }) {
      let batch = reader(index).batch(0..<min(rowCounts[index], Self.sampleRows))
      let passingCount = try simplifiedProjector(index).select(from: batch)?.count ?? batch.rowCount
      shares.append(Double(passingCount) / Double(batch.rowCount))
    }
    return Int(Double(rowCount) * shares.reduce(0, +) / Double(shares.count))
  }

  /// Floats may come in the decimal form that `forms` has for their place in the projection.
  /// With `keys`, most rows of other keys are left out.
  func groupingInput(keyCount: Int, preferring forms: [Int: DecimalForm], among keys: KeyFilter? = nil)
    -> GroupingInput
  {
    var sourceForms: [Int: DecimalForm] = [:]
    for (place, form) in forms {
      if let source = sources[place], readerCounts[source] == 1 { sourceForms[source] = form }
    }
    return GroupingInput(
      types: projector.types, profiles: projector.profiles, keyCount: keyCount, segmentRowCounts: rowCounts
    ) {
      try read($0, outputs: $1, batchRows: $2, preferring: sourceForms, among: keys, body: $3)
    }
  }

  /// The rows of one of `segments` that pass the filter.
  func passingRows(_ index: Int) throws -> Rows {
    guard try mayHoldSoughtValues(index) else { return Rows(0..<0) }
    let batch = reader(index).batch(0..<rowCounts[index])
    return try simplifiedProjector(index).select(from: batch) ?? Rows(0..<rowCounts[index])
  }

  private func reader(_ index: Int, preferring forms: [Int: DecimalForm] = [:]) -> SegmentReader {
    SegmentReader(table, columns: columns, segment: segments[index], preferring: forms)
  }

  private func mayHoldSoughtValues(_ index: Int) throws -> Bool {
    try soughtValues.allSatisfy {
      try table.mayHold($0.value, inColumn: columns[$0.column], segment: segments[index])
    }
  }

  private func simplifiedProjector(_ index: Int) -> Projector {
    projector.simplified { statistics[$0][segments[index]] }
  }

  private func read(
    _ index: Int, outputs: [Int]?, batchRows: Int, preferring forms: [Int: DecimalForm] = [:],
    among keys: KeyFilter? = nil, body: (Batch) throws -> Void
  ) throws {
    try forEachBatch(ofSegment: index, batchRows: batchRows, preferring: forms) { batch, passing, projector in
      var kept = passing
      if let keys {
        let places = try keys.rows(of: projector.lazily(passing.map(batch.gathered) ?? batch))
        kept = passing?.gathered(places) ?? places
      }
      if kept?.isEmpty != true { try body(projector.project(batch, rows: kept, only: outputs)) }
    }
  }

  /// Leaves out the batches in which no row passes the filter. `passing` is `nil` where all do.
  private func forEachBatch(
    ofSegment index: Int, batchRows: Int, preferring forms: [Int: DecimalForm] = [:],
    body: (LazyBatch, _ passing: Rows?, Projector) throws -> Void
  ) throws {
    guard try mayHoldSoughtValues(index) else { return }
    let reader = reader(index, preferring: forms)
    let projector = simplifiedProjector(index)
    for rows in (0..<rowCounts[index]).split(every: batchRows) {
      let batch = reader.batch(rows)
      let passing = try projector.select(from: batch)
      if passing?.isEmpty != true { try body(batch, passing, projector) }
    }
    noteRead(index)
  }

  /// The rows that may be among the first. The segments whose statistics promise most are read ahead of their turn,
  /// so that the cutoff is strict from the start and most others need not be read.
  private func contenders(for cutoff: Cutoff) throws -> Pieces<Batch> {
    let key = cutoff.keys[0]
    let source = projector.canFail ? nil : projector.source(ofColumn: key.column)
    let keyStatistics = source.map { source in segments.map { statistics[source][$0] } }
    func contenders(in index: Int) throws -> Batch {
      guard keyStatistics.map({ cutoff.mayReach($0[index]) }) ?? true, try mayHoldSoughtValues(index) else {
        return try Batch(projector.types, joining: [])
      }
      defer { noteRead(index) }
      let batch = reader(index).batch(0..<rowCounts[index])
      let projector = simplifiedProjector(index)
      let rows = try projector.contenders(in: batch, for: cutoff)
      return rows.isEmpty ? try Batch(projector.types, joining: []) : try projector.project(batch, rows: rows)
    }

    let workers = context.workspace.workers
    // A late segment's codes lie all over their dictionary, so it has to be better than most to repay reading first.
    let isCoded = projector.profiles[key.column].dictionary != nil
    let promising = key.mostPromising(workers.count, among: keyStatistics ?? [], onlyClearlyAhead: isCoded)
    let early = try workers.map(promising.count) { try contenders(in: promising[$0]) }
    return Pieces(count: segments.count) { index in
      try promising.firstIndex(of: index).map { early[$0] } ?? contenders(in: index)
    }
  }

  private func noteRead(_ index: Int) {
    let readCount = readSegments.withLock { read in read.insert(index).inserted ? read.count : nil }
    guard let readCount else { return }
    context.report.withLock { report in
      report.rowsRead += rowCounts[index]
      report.segmentsRead += 1
    }
    context.job.progress("scanning", readCount, segments.count)
  }
}
