import SheafColumns
import SheafPrimitives

/// A typed expression over numbered columns, with its constants folded.
package struct Expression: Sendable {
  enum Operation: Hashable {
    case column(Int)
    case constant(Constant)
    /// Computes the arguments in turn, each with the one before as its `previous`, and gives the last.
    case sequence
    case previous
    case and, or, not, isNull
    /// Whether an integer-represented value lies in the range.
    case within(ClosedRange<Int64>)
    /// Each test and its result, and then the last resort.
    case choice
    case coalesce
    case call(Function)
    case shared(SharedValue)
    /// What an expression gives for each entry of its one column's dictionary.
    case lookUp(DictionaryResults)
    /// The same for a condition.
    case ask(DictionaryAnswers)
    /// The text for each value of an integer.
    case tabulated(TabulatedText)
  }

  package let type: DataType
  let operation: Operation
  let arguments: [Expression]
  /// The columns that it reads, rising.
  package let columns: [Int]
  /// Whether some row could make it throw.
  package let canFail: Bool
  /// Whether it holds a `previous` whose sequence lies outside it.
  let readsPrevious: Bool
  let nodeCount: Int
  let height: Int

  /// A bare `null` or quoted text, which takes the type that its use calls for.
  var isUntypedLiteral = false
  /// Whether such text was given for a `$name`. Its author does not see the type, so it is never cut to fit.
  var isParameter = false
  var place: Place?
  var reasonForText: String?

  /// Makes a node just as it is given. `folded` is what most callers want.
  init(_ operation: Operation, _ arguments: [Expression] = [], type: DataType) {
    self.type = type
    self.operation = operation
    self.arguments = arguments
    if case .column(let index) = operation {
      columns = [index]
    } else {
      columns = Set(arguments.lazy.flatMap(\.columns)).sorted()
    }
    let body = if case .shared(let shared) = operation { shared.body } else { Expression?.none }
    let failsItself =
      if case .call(let function) = operation { function.failure != nil } else { body?.canFail == true }
    canFail = failsItself || arguments.contains(where: \.canFail)
    readsPrevious =
      switch operation {
      case .previous: true
      case .sequence: arguments[0].readsPrevious
      default: arguments.contains(where: \.readsPrevious)
      }
    nodeCount = arguments.reduce(1) { $0 + $1.nodeCount }
    height = arguments.reduce(body.map { $0.height + 1 } ?? 0) { max($0, $1.height + 1) }
  }

  package static func column(_ index: Int, type: DataType) -> Expression { Self(.column(index), type: type) }

  package static func constant(_ value: Value, type: DataType) -> Expression {
    Self(.constant(Constant(value, type: type)), type: type)
  }

  static func integer(_ value: Int64) -> Expression { constant(.integer(value), type: .int) }
  package static func bool(_ value: Bool) -> Expression { constant(.integer(value ? 1 : 0), type: .bool) }

  /// The column, if the expression is nothing more.
  package var columnIndex: Int? {
    // Inlined into a loop, this crashes the optimiser of Swift 6.3.1.
    @inline(never) get { if case .column(let index) = operation { index } else { nil } }
  }

  /// The value, if the expression is a constant.
  package var constantValue: Value? {
    if case .constant(let constant) = operation { constant.value } else { nil }
  }

  var constantInteger: Int64? { if case .integer(let value) = constantValue { value } else { nil } }
  var constantBytes: [UInt8]? { if case .string(let bytes) = constantValue { bytes } else { nil } }
  var isSameForAllRows: Bool { columns.isEmpty && !readsPrevious }

  package func renumbered(_ newIndex: (Int) -> Int) -> Expression {
    if let columnIndex { return .column(newIndex(columnIndex), type: type) }
    return columns.isEmpty ? self : with(arguments.map { $0.renumbered(newIndex) })
  }

  func with(_ arguments: [Expression]) -> Expression {
    var changed = Expression(operation, arguments, type: type)
    changed.place = place
    return changed
  }

  /// A constant in place of an expression of constants. One that fails stays, as no row may reach it.
  var folded: Expression {
    guard isSameForAllRows, constantValue == nil, let value = try? valueOfConstants() else { return self }
    return .constant(value, type: type)
  }

  func valueOfConstants() throws -> Value {
    try values(in: Frame(LazyBatch(Batch([], rowCount: 1)))).value(at: 0)
  }

  /// Lets `body` use this value many times while it is computed once.
  func reused(_ body: (Expression) throws -> Expression) rethrows -> Expression {
    guard !arguments.isEmpty else { return try body(self) }
    let result = try body(previous)
    return Expression(.sequence, [self, result], type: result.type).folded
  }

  /// Stands for this value in the next step of a sequence.
  var previous: Expression { Expression(.previous, type: type) }
}

extension Expression: Hashable {
  package static func == (left: Self, right: Self) -> Bool {
    left.nodeCount == right.nodeCount && left.type == right.type && left.operation == right.operation
      && left.arguments == right.arguments
  }

  package func hash(into hasher: inout Hasher) {
    hasher.combine(operation)
    hasher.combine(arguments)
  }
}

/// A value, and the vector of one row that kernels read it from.
struct Constant: Hashable {
  let value: Value
  var vector: Vector

  init(_ value: Value, type: DataType) {
    self.value = value
    vector = Vector(type, of: [value])
  }

  static func == (left: Self, right: Self) -> Bool {
    // The two zeros are one key, but dividing by them differs.
    if case (.float(let left), .float(let right)) = (left.value, right.value) {
      return left.bitPattern == right.bitPattern
    }
    return left.value == right.value
  }

  func hash(into hasher: inout Hasher) { hasher.combine(value) }
}
