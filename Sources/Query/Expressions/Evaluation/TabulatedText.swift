import SheafColumns
import SheafPrimitives

/// The text that an expression gives for each of the few values that its one integer can have, such as a month's
/// name for each day. It is coded, so that it groups like a coded column.
final class TabulatedText: Sendable {
  /// Some forty years of days, which are spelled in about two milliseconds.
  private static let mostValues = 1 << 14
  /// Text can grow with the integer, as padding does, and no row need have the values that make it long.
  private static let mostBytes = 2 << 20
  /// A table pays once each of its values is used by this many rows.
  private static let rowsPerValue = 4

  let profile: ColumnProfile
  private let type: DataType
  /// Integers from `start` on come in runs of `runLength` that give the same text. `nil` stands for 1.
  private let start: Int64
  private let runLength: Divisor?
  /// For each run.
  private let codes: Buffer<UInt32>

  /// The same values as `expression`, or `nil` if it is not of that kind, or fails for some of the integers.
  static func expression(like expression: Expression, columns: [ColumnProfile], mostRows: Int) -> Expression?
  {
    guard expression.type == .text, !expression.readsPrevious,
      let (integer, reader, body) = expression.onlyInteger
    else { return nil }
    let input = integer.profile { columns[$0] }
    let table = TabulatedText(
      of: body, over: input, type: integer.type, resolution: reader.resolution,
      mostValues: min(mostValues, mostRows / rowsPerValue))
    return table.map { Expression(.tabulated($0), [integer], type: expression.type) }
  }

  private init?(
    of body: Expression, over input: ColumnProfile, type: DataType, resolution: Int64?, mostValues: Int
  ) {
    guard let range = input.integerRange else { return nil }
    let lead = resolution.map { range.lowerBound.flooredDivision(by: $0).remainder } ?? 0
    let length = resolution ?? input.step
    guard let start = range.lowerBound.subtracting(exactly: lead),
      let width = range.upperBound.subtracting(exactly: start), width / length < mostValues
    else { return nil }
    let samples = Buffer(count: Int(width / length) + 1) { max(range.lowerBound, start + Int64($0) * length) }
    guard let (codes, dictionary) = try? Self.coded(body, for: Vector(type, .integers(samples))) else {
      return nil
    }
    self.type = body.type
    self.start = start
    self.codes = codes
    runLength = length > 1 ? Divisor(length) : nil
    profile = ColumnProfile(dictionary: dictionary, hasNulls: input.hasNulls || codes.contains(0))
  }

  /// `nil` if the text is too long. Each step takes one more integer than all before it, so that shows early.
  private static func coded(_ body: Expression, for integers: Vector) throws -> (
    Buffer<UInt32>, StringDictionary
  )? {
    var interner = StringInterner(reservingNull: true)
    var codes: [Buffer<UInt32>] = []
    var (doneCount, byteCount) = (0, 0)
    while doneCount < integers.count {
      let step = integers.slice(doneCount..<min(2 * doneCount + 1, integers.count))
      let batch = Batch([step], rowCount: step.count)
      let texts = try body.values(in: Frame(LazyBatch(batch))).expanded(to: step.count)
      let strings = try texts.strings()
      byteCount += strings.usedBytes.count
      guard byteCount <= mostBytes else { return nil }
      codes.append(interner.codes(for: strings, validity: texts.validity))
      doneCount += step.count
    }
    return (Buffer(joining: codes), StringDictionary(interner.strings))
  }

  func values(for integers: Vector) -> Vector {
    let (start, runLength, codes) = (start, runLength, codes)
    let values = integers.integers
    @inline(__always) func code(_ value: Int64) -> UInt32 {
      codes[Int(runLength?.quotient(of: value &- start) ?? value &- start)]
    }
    // A null row may hold any integer.
    let found =
      integers.validity.map { isValid in
        Buffer(count: values.count) { isValid[$0] == 0 ? 0 : code(values[$0]) }
      }
      ?? values.mapped(code)
    return Vector(type, codes: found, in: profile.dictionary!)
  }
}

extension TabulatedText: ComparedByIdentity {}

extension Expression {
  /// If this is a chain of functions of one integer and of constants: that integer, the function that takes it,
  /// and the chain with column 0 in its place.
  fileprivate var onlyInteger: (integer: Expression, reader: Function, body: Expression)? {
    let places = arguments.indices.filter { !arguments[$0].isSameForAllRows }
    guard case .call(let function) = operation, function.isNullForNull, places.count == 1 else { return nil }
    let argument = arguments[places[0]]
    let isInteger = argument.type.representation == .integer
    guard let inner = isInteger ? (argument, function, .column(0, type: argument.type)) : argument.onlyInteger
    else { return nil }
    var changed = arguments
    changed[places[0]] = inner.body
    return (inner.integer, inner.reader, with(changed))
  }
}
