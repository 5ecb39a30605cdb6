import Columns

/// The types that some evidence amounts to.
struct Verdict {
  let rules: [ColumnRules]
  let evidence: [Evidence]
  /// Whether the evidence comes from all the rows.
  let isFinal: Bool
  let outcomes: [ColumnRules.Outcome]
  let schema: Schema

  init(_ rules: [ColumnRules], evidence: [Evidence], isFinal: Bool) {
    self.rules = rules
    self.evidence = evidence
    self.isFinal = isFinal
    outcomes = zip(rules, evidence).map { $0.outcome(of: $1) }
    schema = zip(zip(rules, evidence), outcomes).map { column, outcome in
      let (rules, evidence) = column
      let type = rules.type(of: outcome)
      let isUntyped = type == .text && !evidence.hasValue && !evidence.survivors.isEmpty
      let reason =
        isFinal && isUntyped
        ? "it has no values; give it a type, as with \(typesFlag(rules.name, "float"))"
        : rules.reasonForText(evidence)
      var field = Field(rules.name, type, reasonForText: reason)
      field.isUntyped = isUntyped
      return field
    }
  }

  /// Takes the evidence of all the rows. Throws if they do not fit a declared type.
  init(_ rules: [ColumnRules], settling evidence: [Evidence]) throws {
    for (rules, evidence) in zip(rules, evidence) {
      if let failure = rules.failure(evidence, isFinal: true) { throw failure.error }
    }
    self.init(rules, evidence: evidence, isFinal: true)
  }

  func holds(for column: Int, given later: Evidence) -> Bool {
    guard rules[column].outcome(of: later) == outcomes[column] else { return false }
    // A sparse column whose first value is plainly text is not worth a second pass for its reason.
    if !evidence[column].hasValue, later.survivors.isEmpty, later.overruled == nil { return true }
    return rules[column].reasonForText(later) == rules[column].reasonForText(evidence[column])
  }
}
