import Columns

/// The interpretations that one column may have, and which of them its evidence chooses.
final class ColumnRules {
  /// How the cells become a vector.
  enum Outcome: Equatable {
    case text
    case nulls(DataType)
    case values(Interpretation)
  }

  let name: String
  /// From `--types`.
  let declaredType: DataType?
  /// What the stores and Parquet files among the sources agree on.
  let storedType: DataType?
  /// That, or else the type that the receiver has.
  private let expectedType: DataType?
  /// In order of preference.
  let interpretations: [Interpretation]
  let context: TimeContext
  let options: ReadOptions
  /// Whether `1.234` may be thousands, by what else the files show.
  private let doubtsPoints: Bool

  init(
    name: String, declaredType: DataType?, storedType: DataType?, existingType: DataType?,
    options: ReadOptions, context: TimeContext, doubtsPoints: Bool
  ) {
    self.name = name
    self.declaredType = declaredType
    self.storedType = storedType
    self.options = options
    self.context = context
    expectedType = storedType ?? existingType
    self.doubtsPoints = doubtsPoints && !options.exact
    let menu = InterpretationMenu(options: options, context: context)
    interpretations =
      declaredType.map(menu.declared) ?? (existingType == .text ? [] : menu.inferred(expecting: expectedType))
  }

  var noEvidence: Evidence { Evidence(candidateCount: interpretations.count) }

  func outcome(of evidence: Evidence) -> Outcome {
    guard let best = evidence.survivors.first.map({ interpretations[$0] }) else { return .text }
    if declaredType != nil { return .values(best) }
    guard evidence.hasValue else { return expectedType.map(Outcome.nulls) ?? .text }
    guard !isAmbiguous(evidence), storedType?.agreed(with: best.type) != .text else { return .text }
    return .values(best)
  }

  /// The type of the column among all the sources.
  func type(of outcome: Outcome) -> DataType {
    switch outcome {
    case .text: .text
    case .nulls(let type): type
    case .values(let interpretation):
      declaredType ?? storedType?.agreed(with: interpretation.type) ?? interpretation.type
    }
  }

  /// Whether the values fit two interpretations that disagree about them.
  func isAmbiguous(_ evidence: Evidence) -> Bool {
    guard evidence.hasValue, let best = evidence.survivors.first.map({ interpretations[$0] }) else {
      return false
    }
    return evidence.survivors.lazy.map { self.interpretations[$0] }.contains { rival in
      switch (best.notation, rival.notation) {
      case (.dayFirst, .monthFirst): true
      case (.decimalPoint, .decimalComma), (.decimalComma, .decimalPoint): declaredType == nil
      case (.plain, .decimalComma):
        doubtsPoints && declaredType == nil && best.type == .float && rival.type == .int
      default: false
      }
    }
  }
}
