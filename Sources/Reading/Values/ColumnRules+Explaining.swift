import Columns
import Primitives

/// What the user is told about a column's type.
extension ColumnRules {
  private static let dateOrderCure = "give --date-format '%d/%m/%Y' or --date-format '%m/%d/%Y'"

  /// Why a column that has values is text, and the cure.
  func reasonForText(_ evidence: Evidence) -> String? {
    guard declaredType == nil, outcome(of: evidence) == .text, let witness = evidence.witness else {
      return nil
    }
    let cell = "\(witness.place) holds \(witness.value)"
    if let best = evidence.survivors.first.map({ interpretations[$0] }) {
      guard isAmbiguous(evidence) else { return "another source has it as \(storedType ?? .text)" }
      return best.type.isNumeric
        ? "\(cell), and no value shows which mark is the decimal one; give --decimal-comma for a comma, "
          + "or \(typesFlag(name, "float")) for a point"
        : "\(cell), and no value shows whether the day or the month comes first; \(Self.dateOrderCure)"
    }
    if witness.isJSONString {
      return "\(cell) as a JSON string; convert the column with a flag such as "
        + typesFlag(name, witness.resemblesDate ? "date" : "float")
    }
    guard let overruled = evidence.overruled.map({ interpretations[$0] }) else {
      return witness.resemblesDate
        ? "\(cell); if that is a date, give its layout with --date-format, such as '%d/%m/%y'"
        : "\(cell), which is not read as a number or a date; correct it, name it with --null, or give --types"
    }
    return "\(cell), which does not go with the \(overruled.type) values above it; correct it, "
      + "name it with --null, or give \(typesFlag(name, overruled.type == .int ? "float" : "\(overruled.type)"))"
  }

  /// The error for a column that cannot have its declared type. Later values may yet end an ambiguity.
  func failure(_ evidence: Evidence, isFinal: Bool) -> (line: Int, error: SheafError)? {
    guard let declaredType, let witness = evidence.witness else { return nil }
    let problem: String
    if evidence.survivors.isEmpty {
      let cure = declaredType.isNumeric || !witness.resemblesDate ? "change --types" : "give --date-format"
      problem =
        "\(witness.value) cannot be read as \(declaredType); correct it, name it with --null, or \(cure)"
    } else if isFinal, isAmbiguous(evidence) {
      problem = "the day or the month could come first in \(witness.value); \(Self.dateOrderCure)"
    } else {
      return nil
    }
    return (witness.place.line, witness.place.error(column: quoted(name), problem))
  }

  /// What was guessed about how the values are written, to follow the column's name in a notice.
  func guess(in outcome: Outcome) -> String? {
    guard case .values(let chosen) = outcome else { return nil }
    if chosen.roundsDecimals { return "rounded to \(chosen.type); --types can give more decimals" }
    let override = "--types can keep the text"
    switch chosen.notation {
    case .plain, .pattern: return nil
    case .decimalComma where options.decimalComma: return nil
    case .decimalComma where chosen.type != .int: return "read as numbers with a decimal comma; \(override)"
    case .spaced, .decimalPoint, .decimalComma:
      return "read as numbers with thousands separators; \(override)"
    case .namedMonths: return "read as dates; \(override)"
    case .dayFirst, .monthFirst:
      guard context.order == nil else { return nil }
      return "read as dates with the \(chosen.notation == .dayFirst ? "day" : "month") first; "
        + "--date-format gives another layout"
    }
  }
}
