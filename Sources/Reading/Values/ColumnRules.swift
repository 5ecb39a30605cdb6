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
  /// Whether `1.234` is in doubt, because files with semicolons mostly come from where it is thousands.
  private let doubtsPoints: Bool

  init(
    name: String, declaredType: DataType?, storedType: DataType?, existingType: DataType?,
    options: ReadOptions, context: TimeContext, hasSemicolons: Bool
  ) {
    self.name = name
    self.declaredType = declaredType
    self.storedType = storedType
    self.options = options
    self.context = context
    expectedType = storedType ?? existingType
    doubtsPoints = hasSemicolons && !options.exact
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

/// Lists the interpretations that the flags allow.
private struct InterpretationMenu {
  let options: ReadOptions
  let context: TimeContext

  func inferred(expecting expected: DataType?) -> [Interpretation] {
    guard expected != .text else { return [] }
    var list: [Interpretation] = []
    // These types are never guessed, but values that fit where they are going keep that type.
    switch expected {
    case .uuid?, .binary?: list = [Interpretation(type: expected!, readsJSONStrings: true)]
    case .decimal? where expected?.representation == .integer:
      list = [Interpretation(type: expected!, notation: options.decimalComma ? .decimalComma : .plain)]
    default: break
    }
    let allTimes: [DataType] = [.date, .timestamp, .timestamptz]
    let expectsTime = expected.map(allTimes.contains) ?? false
    if let type = context.patternType {
      list.append(Interpretation(type: type, notation: .pattern, readsJSONStrings: expectsTime))
    }
    list += [Interpretation(type: .bool), Interpretation(type: .int)]
    if !options.decimalComma { list.append(Interpretation(type: .float)) }
    if !options.exact { list.append(Interpretation(type: .int, notation: .spaced)) }
    list += [DataType.int, .float].flatMap { type in
      regionalNumbers.map { Interpretation(type: type, notation: $0) }
    }
    for notation in dates {
      list += (expected == .timestamptz ? [.timestamptz] : allTimes).map {
        Interpretation(type: $0, notation: notation, readsJSONStrings: expectsTime)
      }
    }
    return list
  }

  func declared(_ type: DataType) -> [Interpretation] {
    let notations: [Interpretation.Notation] =
      switch type {
      case .text: []
      case .bool, .uuid, .binary: [.plain]
      case .date, .timestamp, .timestamptz: (context.patternType == nil ? [] : [.pattern]) + dates
      case _ where options.decimalComma: [.decimalComma]
      // `1.234` is no int, and must not become one by a guess.
      case .int: [.plain] + regionalNumbers.prefix(1)
      case .float, .decimal: [.plain] + regionalNumbers
      }
    let roundings = if case .decimal = type { [false, true] } else { [false] }
    return notations.flatMap { notation in
      roundings.map {
        Interpretation(
          type: type, notation: notation, isDeclared: true, roundsDecimals: $0, readsJSONStrings: true)
      }
    }
  }

  private var regionalNumbers: [Interpretation.Notation] {
    options.decimalComma ? [.decimalComma] : options.exact ? [] : [.decimalPoint, .decimalComma]
  }

  private var dates: [Interpretation.Notation] {
    guard !options.exact else { return [.plain] }
    guard let order = context.order else { return [.plain, .namedMonths, .dayFirst, .monthFirst] }
    return [.plain, .namedMonths, order == .dayFirst ? .dayFirst : .monthFirst]
  }
}
