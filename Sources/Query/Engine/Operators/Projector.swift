import SheafColumns
import SheafExpressions
import SheafPrimitives
import SheafSorting
import SheafSpilling

/// Keeps the rows of a batch that pass a filter, and computes a projection of them.
struct Projector {
  /// However few the rows, so many entries cost little to compute or to rank.
  static let cheapEntryCount = 1 << 12
  /// Ranking a dictionary pays once each entry is used by this many rows.
  private static let rowsPerRankedEntry = 4
  /// What an entry is taken to cost in memory while its dictionary is being ranked.
  private static let bytesPerRankedEntry = 200
  /// A dictionary beyond this share of the memory limit is unlikely to stay in memory.
  private static let dictionariesPerLimit = 8

  private struct Output {
    var evaluator: Evaluator
    var ranks: DictionaryRanks?
    var dropsCodes = false
  }

  let types: [DataType]
  let profiles: [ColumnProfile]
  /// Whether some row could make the filter or a column throw.
  let canFail: Bool
  /// For each column that is just one of the input's, that one.
  private let sources: [Int?]
  private let filteredColumns: [Int]
  private var filter: Evaluator?
  private var outputs: [Output]

  /// `inputs` describes the columns of the batches to come, and `rowCount` is how many rows are expected in
  /// all. A function of a coded column is computed for each entry, unless there are over `mostEntriesComputed`.
  init(
    filter: Expression?, projection: Projection, inputs: [ColumnProfile], rowCount: Int,
    mostEntriesComputed: Int = .max, workspace: Workspace
  ) throws {
    func makeEvaluator(_ expression: Expression) throws -> Evaluator {
      try Evaluator(
        expression, columns: inputs, mostEntriesComputed: mostEntriesComputed, workers: workspace.workers)
    }
    let mostRanked = min(
      rowCount / Self.rowsPerRankedEntry, workspace.limitBytes / 4 / Self.bytesPerRankedEntry)
    filteredColumns = filter?.columns ?? []
    self.filter = try filter.map(makeEvaluator)
    outputs = try projection.columns.map { column in
      let evaluator = try makeEvaluator(column.expression)
      // In the table's order, look-ups in a dictionary that is on disk lie close together.
      if column.isShuffled,
        try evaluator.profile.dictionary?.estimatedByteCount() ?? 0 > workspace.limitBytes
          / Self.dictionariesPerLimit
      {
        return Output(evaluator: evaluator, dropsCodes: true)
      }
      guard column.isOnlyForSorting, let dictionary = evaluator.profile.dictionary,
        dictionary.count <= mostRanked
      else { return Output(evaluator: evaluator) }
      return Output(evaluator: evaluator, ranks: try DictionaryRanks(dictionary, workers: workspace.workers))
    }
    canFail = filter?.canFail == true || projection.columns.contains(where: \.expression.canFail)
    sources = zip(projection.columns, outputs).map { $1.ranks == nil ? $0.expression.columnIndex : nil }
    types = zip(projection.columns, outputs).map { $1.ranks == nil ? $0.expression.type : .int }
    profiles = outputs.map { $0.ranks == nil && !$0.dropsCodes ? $0.evaluator.profile : .unknown }
  }

  /// What it gives for the rows of `input`. `projection` is the one that it was made with.
  func relation(of projection: Projection, over input: Relation) -> Relation {
    let labels = input.labels
    let columns = projection.columns.enumerated().map { place, column in
      let label = column.expression.label(among: labels)
      var output = Relation.Column(
        label: outputs[place].ranks == nil ? label : "the rank of \(label)", type: types[place],
        profile: profiles[place])
      if let source = column.expression.columnIndex {
        output.floatExtremes = input.columns[source].floatExtremes
      }
      return output
    }
    return Relation(columns: columns, mostRows: input.mostRows)
  }

  /// A line for the filter, and one for the columns that are computed.
  static func explain(filter: Expression?, projection: Projection, among labels: [String]) -> [String] {
    var lines: [String] = []
    if let filter { lines.append("keep the rows where " + filter.label(among: labels)) }
    let computed = projection.columns.map(\.expression).filter { $0.columnIndex == nil }
    if !computed.isEmpty {
      lines.append("compute " + computed.map { $0.label(among: labels) }.joined(separator: ", "))
    }
    return lines
  }

  /// The same for rows that these statistics describe, with less to do.
  func simplified(given statistics: (Int) -> ColumnStatistics?) -> Projector {
    var simplified = self
    simplified.filter = filter?.simplified(given: statistics)
    for place in outputs.indices {
      simplified.outputs[place].evaluator = outputs[place].evaluator.simplified(given: statistics)
    }
    return simplified
  }

  func apply(to batch: Batch) throws -> Batch {
    let batch = LazyBatch(batch)
    return try project(batch, rows: select(from: batch))
  }

  var hasFilter: Bool { filter?.selectsAllRows == false }

  /// The column of the input that is given unchanged at this place, if one is.
  func source(ofColumn place: Int) -> Int? { sources[place] }

  /// Whether the filter reads the text that is given unchanged at this place, and need not spell it out.
  func filtersCodes(ofColumn place: Int, in batch: LazyBatch) throws -> Bool {
    guard types[place] == .text, let source = sources[place], filteredColumns.contains(source) else {
      return false
    }
    return try batch.codes(ofColumn: source) != nil
  }

  /// The columns of all rows, each computed when it is first read.
  func lazily(_ batch: LazyBatch) -> LazyBatch {
    let shortcuts = LazyBatch.Shortcuts { place, rows in
      try project(batch, rows: rows, only: [place]).columns[0]
    } rows: { place, test in
      try sources[place].flatMap { try batch.rows(ofColumn: $0, passing: test) }
    }
    return LazyBatch(rowCount: batch.rowCount, shortcuts: shortcuts) { place in
      try project(batch, rows: nil, only: [place]).columns[0]
    }
  }

  /// The rows that pass, or `nil` for all.
  func select(from batch: LazyBatch) throws -> Rows? {
    guard let filter, !filter.selectsAllRows else { return nil }
    let rows = try filter.selectRows(batch)
    return rows.count == batch.rowCount ? nil : rows
  }

  /// Computes all columns, or `only` those at some places.
  func project(_ batch: LazyBatch, rows: Rows?, only places: [Int]? = nil) throws -> Batch {
    let passed = rows.map(batch.gathered) ?? batch
    let vectors = try (places ?? Array(outputs.indices)).map { place in
      let vector = try outputs[place].evaluator.evaluate(passed)
      return try outputs[place].ranks?.ranks(of: vector)
        ?? (outputs[place].dropsCodes ? vector.uncoded() : vector)
    }
    return Batch(vectors, rowCount: passed.rowCount)
  }
}
