import SheafColumns
import SheafPrimitives

extension ColumnProfile {
  /// What holds for any choice among these values.
  init(of values: Vector) {
    let present = values.withoutNulls
    let range = values.type.representation == .integer ? present.integers.extremes : nil
    self.init(dictionary: values.dictionary, integerRange: range, hasNulls: present.count < values.count)
  }

  fileprivate init(_ spread: Spread?, hasNulls: Bool) {
    let known = spread == .all ? nil : spread
    self.init(integerRange: known?.range, step: known?.step ?? 1, hasNulls: hasNulls)
  }

  var spread: Spread { integerRange.map { Spread($0, step: step) } ?? .all }
}

extension Expression {
  func profile(previous: ColumnProfile = .unknown, given column: (Int) -> ColumnProfile) -> ColumnProfile {
    var profile: ColumnProfile
    switch operation {
    case .column(let index): profile = column(index)
    case .constant(let constant): return ColumnProfile(of: constant.vector)
    case .lookUp(let results): return results.profile
    case .ask(let answers): return answers.profile
    case .tabulated(let texts): return texts.profile
    case .previous: return previous
    case .shared: profile = .unknown
    case .sequence: return arguments.reduce(previous) { $1.profile(previous: $0, given: column) }
    default: profile = self.profile(from: arguments.map { $0.profile(previous: previous, given: column) })
    }
    if type == .bool, profile.integerRange == nil { profile.integerRange = 0...1 }
    return profile
  }

  private func profile(from inputs: [ColumnProfile]) -> ColumnProfile {
    let hasNulls = inputs.contains(where: \.hasNulls)
    switch operation {
    case .isNull: return ColumnProfile(hasNulls: false)
    case .choice, .coalesce: return profileOfResults(among: inputs)
    case .call(let function):
      let givesNull = hasNulls || function.failureIsNull || !function.isNullForNull
      let spread = type.representation == .integer ? function.spread?(inputs.map(\.spread)) : nil
      return ColumnProfile(spread, hasNulls: givesNull)
    default: return ColumnProfile(hasNulls: hasNulls)
    }
  }

  private func profileOfResults(among inputs: [ColumnProfile]) -> ColumnProfile {
    let results = inputs.indices.filter(passesOn)
    let spreads = results.filter { arguments[$0].constantValue != .null }.map { inputs[$0].spread }
    let nullableCount = results.count { inputs[$0].hasNulls }
    var profile = ColumnProfile(
      spreads.first.map { spreads.reduce($0) { $0.union($1) } },
      hasNulls: operation == .coalesce ? nullableCount == results.count : nullableCount > 0)
    let dictionary = inputs[results[0]].dictionary
    if results.allSatisfy({ inputs[$0].dictionary === dictionary }) { profile.dictionary = dictionary }
    return profile
  }
}
