import SheafColumns
import SheafExpressions
import SheafJoining
import SheafPrimitives

/// Reads its right input, and joins the left one's rows to it as they come.
final class JoinOperator: Operator {
  let relation: Relation
  private let left: any Operator
  private let right: any Operator
  private let residual: Expression?
  private let context: QueryContext
  private var request: JoinRequest
  private var joiner: Joiner?
  /// Set if the left rows were read first, until they are taken.
  private var shortLeft: ShortLeftSide?

  init(
    _ left: any Operator, _ right: any Operator, request: JoinRequest, residual: Expression?,
    context: QueryContext
  )
    throws
  {
    self.left = left
    self.right = right
    self.residual = residual
    self.context = context
    self.request = request
    if let residual {
      // Candidates have a row of each side, so both keep their promises.
      self.request.residual =
        try Evaluator(
          residual, columns: request.left.profiles + request.right.profiles,
          workers: context.workspace.workers
        ).selectRows(_:) as (LazyBatch) throws -> Rows
    }
    let columns =
      left.relation.columns(gainingNulls: request.right.keepsUnmatched)
      + right.relation.columns(gainingNulls: request.left.keepsUnmatched)
    relation = Relation(
      columns: request.shown.map { columns[$0] },
      mostRows: request.refusalOfSecondMatch == nil ? nil : left.relation.mostRows)
    context.joinCount.withLock { $0 += 1 }
  }

  var inputs: [any Operator] { [left, right] }

  var explanation: [String] {
    let equalities = zip(request.left.keys, request.right.keys).map {
      "\(left.relation.labels[$0]) = \(right.relation.labels[$1])"
    }
    let verb = request.refusalOfSecondMatch == nil ? "join" : "look up"
    var lines = [
      equalities.isEmpty
        ? "pair every row with every row" : "\(verb) on " + equalities.joined(separator: ", ")
    ]
    if let residual {
      lines.append(
        "keep the pairs where " + residual.label(among: left.relation.labels + right.relation.labels))
    }
    if request.left.keepsUnmatched { lines.append("keep the first input's rows that have no match") }
    if request.right.keepsUnmatched { lines.append("keep the second input's rows that have no match") }
    return lines + ["index the second input if it fits the memory, and else partition both"]
  }

  func batches() throws -> Pieces<Batch> {
    try segmentedRows()?.batches(of: relation.types)
      ?? preparedJoiner().joined(to: shortLeft.take()?.batches ?? left.batches())
  }

  func segmentedRows() throws -> SegmentedRows? {
    guard let lookUp = try preparedJoiner().lookUp, shortLeft == nil else { return nil }
    let alwaysRead = request.left.keys + (residual?.columns ?? [])
    return try left.segmentedRows()?.map(
      reading: { [request] places in
        (alwaysRead + places.map { request.shown[$0] }).filter(request.left.types.indices.contains)
      }, by: lookUp)
  }

  private func preparedJoiner() throws -> Joiner {
    if let joiner { return joiner }
    let workspace = context.workspace
    let indexBytes = workspace.memory.allowance(for: .index) / context.joinCount.withLock { $0 }
    let prepared = try Joiner(
      request, right: rightBatches(), expectedLeftRows: expectedRowCount(of: left), indexBytes: indexBytes,
      workspace: workspace)
    joiner = prepared
    return prepared
  }

  /// A large table's rows are mostly left out if they have no match among a few left rows.
  private func rightBatches() throws -> Pieces<Batch> {
    let place = request.left.keys.firstIndex { request.left.types[$0].representation == .integer }
    let leftRows = expectedRowCount(of: left)
    guard let place, let scan = right as? TableScan, !request.right.keepsUnmatched,
      ShortLeftSide.pays(leftRows: leftRows, rightRows: scan.relation.mostRows!),
      case let rightRows = try scan.sampledRowCount(),
      ShortLeftSide.pays(leftRows: leftRows, rightRows: rightRows)
    else { return try right.batches() }
    shortLeft = try ShortLeftSide(
      left.batches(), key: request.left.keys[place], rightRows: rightRows, job: context.job)
    guard let keys = shortLeft?.keys else { return try right.batches() }
    let key = request.right.keys[place]
    func matching(_ batch: LazyBatch) throws -> LazyBatch {
      batch.gathered(keys.rows(of: try batch.column(key).integers))
    }
    return try scan.segmentedRows()!.map(reading: { $0 + [key] }, by: matching).batches(
      of: request.right.types)
  }

  /// Where an operator cannot tell, it is taken to give as many rows as it reads.
  private func expectedRowCount(of step: any Operator) -> Int {
    step.relation.mostRows ?? step.inputs.first.map(expectedRowCount) ?? 0
  }
}

extension Relation {
  fileprivate func columns(gainingNulls: Bool) -> [Column] {
    columns.map { column in
      var joined = column
      joined.profile.hasNulls = column.profile.hasNulls || gainingNulls
      // The extremes may be among the rows without a match.
      joined.floatExtremes = nil
      return joined
    }
  }
}
