import Columns
import Primitives

/// What an expression of one coded column gives for each entry of the dictionary, null's too.
final class DictionaryResults: Sendable {
  /// A condition's answers take a byte each, so that those of a big dictionary stay in the cache.
  private enum Table {
    case answers(Buffer<UInt8>)
    case values(Vector)
  }

  /// Among the answers, beside 0 for false and 1 for true.
  private static let nullAnswer: UInt8 = 2

  private let table: Table
  let profile: ColumnProfile

  init(
    of expression: Expression, entries dictionary: StringDictionary, as column: DataType, hasNulls: Bool,
    workers: Workers
  )
    throws
  {
    let alone = expression.renumbered { _ in 0 }
    let blocks = Pieces<Vector>(count: dictionary.blockCount) { block in
      let strings = try dictionary.passingBlock(block)
      let validity = block == 0 ? Validity(count: strings.count) { $0 == 0 ? 0 : 1 } : nil
      let batch = Batch([Vector(column, .strings(strings), validity: validity)], rowCount: strings.count)
      return try alone.values(in: Frame(batch)).expanded(to: strings.count)
    }
    let firstUsed = hasNulls ? 0 : 1
    if expression.type == .bool {
      let answers = Buffer(joining: try workers.collect(blocks.map(Self.answers)))
      table = .answers(answers)
      let givesNull = answers.slice(firstUsed..<answers.count).elements.reduce(0, |) & Self.nullAnswer != 0
      profile = ColumnProfile(integerRange: 0...1, hasNulls: givesNull)
    } else {
      var values =
        expression.type.representation == .string
        ? try Self.coded(blocks, type: expression.type, workers: workers)
        : try Vector(expression.type, joining: workers.collect(blocks))
      profile = ColumnProfile(of: values.slice(firstUsed..<values.count))
      if !profile.hasNulls { values.validity = nil }
      table = .values(values)
    }
  }

  func values(for column: Vector) -> Vector {
    switch table {
    case .values(let values): return values.gathered(column.codes)
    case .answers(let table):
      let answers = table.gathered(column.codes)
      let validity = profile.hasNulls ? answers.mapped { UInt8($0 == Self.nullAnswer ? 0 : 1) } : nil
      return Vector(.bool, .integers(answers.mapped { Int64($0 & 1) }), validity: validity)
    }
  }

  func rows(where wanted: Bool, for column: Vector) -> Rows {
    guard case .answers(let table) = table else { preconditionFailure("not a condition") }
    let answer: UInt8 = wanted ? 1 : 0
    return column.codes.mapped { UInt8(table[Int($0)] == answer ? 1 : 0) }.flaggedRows
  }

  private static func answers(_ vector: Vector) -> Buffer<UInt8> {
    let answers = vector.integers.mapped { UInt8(truncatingIfNeeded: $0) }
    return vector.validity.map { combine(answers, $0) { $1 == 0 ? nullAnswer : $0 } } ?? answers
  }

  private static func coded(_ blocks: Pieces<Vector>, type: DataType, workers: Workers) throws -> Vector {
    let hashed = blocks.map { vector in
      let strings = try vector.strings()
      return (strings: strings, validity: vector.validity, hashes: StringInterner.hashes(of: strings))
    }
    var interner = StringInterner(reservingNull: true)
    var codes: [Buffer<UInt32>] = []
    try workers.run(hashed) {
      codes.append(interner.codes(for: $0.strings, validity: $0.validity, hashes: $0.hashes))
    }
    return Vector(type, codes: Buffer(joining: codes), in: StringDictionary(interner.strings))
  }
}

extension DictionaryResults: Hashable {
  static func == (left: DictionaryResults, right: DictionaryResults) -> Bool { left === right }
  func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
