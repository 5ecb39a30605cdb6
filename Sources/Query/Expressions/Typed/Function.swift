import SheafColumns
import SheafPrimitives

/// A computation over whole vectors, with what the planner may assume about it.
///
/// Functions with the same name and parameters must be the same, given the types of their
/// arguments and result.
struct Function: Sendable {
  typealias Explanation = @Sendable (_ arguments: [String]) -> String
  typealias SpreadRule = @Sendable ([Spread]) -> Spread?

  enum Kernel {
    /// Null wherever an argument is.
    case values(@Sendable (Arguments) throws -> Outcome)
    /// A byte for each row, 1 for true. Null wherever an argument is.
    case flags(@Sendable (Arguments) -> Buffer<UInt8>)
    /// Sees whole vectors, and decides about nulls itself.
    case vectors(@Sendable ([Vector]) throws -> Vector)
  }

  let name: String
  var parameters: [Value] = []
  let kernel: Kernel
  /// Says why a row failed, given its arguments as text. `nil` if none can.
  var failure: Explanation?
  /// Whether rows that the kernel rejects become null.
  var failureIsNull = false
  /// The integers that it can give, from those that its arguments can hold. `nil` if any of those could fail.
  var spread: SpreadRule?
  /// For a test: whether it could be true, and whether false, for some values of a bare column
  /// within these bounds.
  var outcomes: (@Sendable (ClosedRange<Value>) -> Outcomes)?
  /// For a test that asks no more than whether some text has these bytes in it.
  var needle: [UInt8]?
  /// For any other test that is false unless some text has these bytes in it.
  var requiredPart: [UInt8]?
  /// For a function of one integer: it gives the same from each multiple of this up to the next.
  var resolution: Int64?

  var isNullForNull: Bool { if case .vectors = kernel { false } else { true } }

  func callAsFunction(_ arguments: Expression..., type: DataType) -> Expression {
    applied(to: arguments, type: type)
  }

  func applied(to arguments: [Expression], type: DataType) -> Expression {
    if isNullForNull, arguments.contains(where: { $0.constantValue == .null }) {
      return .constant(.null, type: type)
    }
    return Expression(.call(self), arguments, type: type).folded
  }
}

extension Function {
  init(
    _ name: String, _ parameters: [Value] = [], failure: Explanation? = nil, spread: SpreadRule? = nil,
    values: @escaping @Sendable (Arguments) throws -> Outcome
  ) {
    self.init(name: name, parameters: parameters, kernel: .values(values), failure: failure, spread: spread)
  }

  static func test(
    _ name: String, _ parameters: [Value] = [], outcomes: (@Sendable (ClosedRange<Value>) -> Outcomes)? = nil,
    flags: @escaping @Sendable (Arguments) -> Buffer<UInt8>
  ) -> Function {
    Function(name: name, parameters: parameters, kernel: .flags(flags), outcomes: outcomes)
  }
}

extension Function: Hashable {
  static func == (left: Self, right: Self) -> Bool {
    left.name == right.name && left.parameters == right.parameters
      && left.failureIsNull == right.failureIsNull
  }

  func hash(into hasher: inout Hasher) { hasher.combine(name) }
}

extension Expression {
  /// A function that the caller supplies. Calls with the same `name` must be the same function.
  ///
  /// `body` is called from many threads with vectors of equal length, which may be coded and may
  /// hold nulls. Each row's result must depend on that row alone, as `body` may be given a
  /// dictionary's entries in place of rows.
  package static func custom(
    _ name: String, of arguments: [Expression], type: DataType, canFail: Bool = false,
    body: @escaping @Sendable ([Vector]) throws -> Vector
  ) -> Expression {
    precondition(!arguments.isEmpty, "a function learns the number of rows from its arguments")
    var function = Function(name: "custom", parameters: [.text(name)], kernel: .vectors(body))
    if canFail { function.failure = { _ in "\(name) failed" } }
    return function.applied(to: arguments, type: type)
  }
}
