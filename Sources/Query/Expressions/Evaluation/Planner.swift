import SheafColumns
import SheafPrimitives

/// Rewrites an expression into one that gives the same values sooner.
struct Planner {
  let columns: [ColumnProfile]
  /// Nothing is computed for all entries of a larger dictionary.
  let mostEntriesComputed: Int
  let workers: Workers

  func plan(_ expression: Expression) throws -> Expression {
    guard !expression.arguments.isEmpty else { return expression }
    // A negation costs nothing when rows are selected, and would hide a plain search.
    if expression.operation != .not, let lookUp = try lookUp(for: expression) { return lookUp }
    if let tabulated = TabulatedText.expression(
      like: expression, columns: columns, mostRows: mostEntriesComputed)
    {
      return tabulated.with(try tabulated.arguments.map(plan))
    }
    guard expression.operation == .and || expression.operation == .or else {
      return expression.with(try expression.arguments.map(plan))
    }
    var operands = Self.operands(of: expression)
    if expression.operation == .and { operands = Self.mergingRanges(operands) }
    operands = try operands.map(plan)
    // What cannot fail goes first, so that it guards the rest wherever it was written. Of that, the cheapest.
    operands = operands.filter { !$0.canFail }.sorted { $0.cost < $1.cost } + operands.filter(\.canFail)
    return operands.count == 1 ? operands[0] : expression.with(operands)
  }

  /// An expression of one coded column is computed once for each entry, unless an entry makes it
  /// fail: no row that reaches the expression need have that entry.
  private func lookUp(for expression: Expression) throws -> Expression? {
    guard expression.columns.count == 1, !expression.readsPrevious,
      let dictionary = columns[expression.columns[0]].dictionary, let column = Self.columnRead(by: expression)
    else { return nil }
    let isAskedOnDemand = expression.type == .bool && !expression.canFail
    guard isAskedOnDemand || dictionary.count <= mostEntriesComputed else { return nil }
    let entries = EntryExpression(
      body: expression.renumbered { _ in 0 }, columnType: column.type, dictionary: dictionary,
      hasNulls: columns[expression.columns[0]].hasNulls)
    do {
      let operation: Expression.Operation =
        expression.type == .bool
        ? .ask(try DictionaryAnswers(of: entries, workers: workers))
        : .lookUp(try DictionaryResults(of: entries, workers: workers))
      return Expression(operation, [column], type: expression.type)
    } catch {
      guard expression.canFail, (error as? SheafError)?.kind != .cancelled else { throw error }
      return nil
    }
  }

  /// The column whose values are needed. A test for null needs none.
  private static func columnRead(by expression: Expression) -> Expression? {
    if expression.columnIndex != nil { return expression }
    if expression.operation == .isNull, expression.arguments[0].columnIndex != nil { return nil }
    for argument in expression.arguments {
      if let column = columnRead(by: argument) { return column }
    }
    return nil
  }

  private static func operands(of connective: Expression) -> [Expression] {
    connective.arguments.flatMap { $0.operation == connective.operation ? operands(of: $0) : [$0] }
  }

  /// Turns `x >= a and x < b` into one test.
  private static func mergingRanges(_ conjuncts: [Expression]) -> [Expression] {
    var merged: [Expression] = []
    var places: [Expression: Int] = [:]
    for conjunct in conjuncts {
      if case .within(let range) = conjunct.operation {
        if let place = places[conjunct.arguments[0]], case .within(let known) = merged[place].operation,
          known.overlaps(range)
        {
          merged[place] = Expression(.within(known.clamped(to: range)), conjunct.arguments, type: .bool)
          continue
        }
        places[conjunct.arguments[0]] = merged.count
      }
      merged.append(conjunct)
    }
    return merged
  }
}

extension Expression {
  /// A rough guess at the work for each row, in passes over a column of numbers.
  fileprivate var cost: Int {
    let own =
      switch operation {
      case .column, .constant, .previous, .not: 0
      case .ask(let answers): answers.cost
      case .call: arguments.contains { $0.type.representation == .string } ? 20 : 1
      default: 1
      }
    return arguments.reduce(own) { $0 + $1.cost }
  }

  /// If every result is one of some constant strings, the same with those coded in a dictionary.
  var withCodedConstants: Expression {
    guard type.representation == .string, let values = constantResults else { return self }
    let all = Vector(type, of: values)
    guard case .strings(let strings) = all.values else { return self }
    var interner = StringInterner(reservingNull: true)
    let codes = interner.codes(for: strings, validity: all.validity)
    let dictionary = StringDictionary(interner.strings)
    var next = 0
    return mapResults { result in
      var constant = Constant(values[next], type: type)
      constant.vector = Vector(type, codes: codes.slice(next..<next + 1), in: dictionary)
      next += 1
      return Expression(.constant(constant), type: result.type)
    }
  }

  /// If every result is a column that is coded in one dictionary, or a constant that is found there, the same
  /// with those constants coded. The results then stay codes.
  func withConstants(codedLike columns: [ColumnProfile]) throws -> Expression {
    guard type.representation == .string, passesOn(argument: arguments.count - 1) else { return self }
    let results = passedResults
    guard let dictionary = Self.dictionary(sharedBy: results, among: columns) else { return self }

    var codes: [Value: UInt32] = [.null: 0]
    for bytes in results.compactMap(\.constantBytes) {
      guard let code = try dictionary.earlyCode(for: bytes) else { return self }
      codes[.string(bytes)] = code
    }
    return mapResults { result in
      guard let value = result.constantValue else { return result }
      var constant = Constant(value, type: type)
      constant.vector = Vector(type, codes: Rows([codes[value]!]), in: dictionary)
      return Expression(.constant(constant), type: result.type)
    }
  }

  /// The dictionary of all the results that are not constants, if they are columns that have the same.
  private static func dictionary(sharedBy results: [Expression], among columns: [ColumnProfile])
    -> StringDictionary?
  {
    let indices = results.compactMap(\.columnIndex)
    guard indices.count + results.compactMap(\.constantValue).count == results.count,
      let dictionary = indices.first.flatMap({ columns[$0].dictionary })
    else { return nil }
    return indices.allSatisfy { columns[$0].dictionary === dictionary } ? dictionary : nil
  }

  private var constantResults: [Value]? {
    let results = passedResults
    let values = results.compactMap(\.constantValue)
    return values.count == results.count ? values : nil
  }

  /// The expressions whose values this one passes on unchanged.
  private var passedResults: [Expression] {
    var results: [Expression] = []
    _ = mapResults { result in
      results.append(result)
      return result
    }
    return results
  }

  /// Whether the expression passes on the value of this argument unchanged, for some rows.
  func passesOn(argument index: Int) -> Bool {
    switch operation {
    case .choice: index % 2 == 1 || index == arguments.count - 1
    case .sequence: index == arguments.count - 1
    case .coalesce: true
    default: false
    }
  }

  private func mapResults(_ transform: (Expression) -> Expression) -> Expression {
    guard passesOn(argument: arguments.count - 1) else { return transform(self) }
    return with(arguments.enumerated().map { passesOn(argument: $0) ? $1.mapResults(transform) : $1 })
  }
}
