import SheafColumns
import SheafPrimitives
import Synchronization

/// What a condition on one coded column says of each entry of the dictionary, null's too. A block of
/// entries is asked when a row first needs it.
final class DictionaryAnswers: Sendable {
  /// Beside 0 for false and 1 for true.
  fileprivate static let nullAnswer: UInt8 = 2
  /// Small batches are asked row by row, until the rows of all batches come to one for so many entries.
  private static let entriesPerSingleRow = 8
  /// Asking so many blocks costs about as much as a pass over the rows that use them.
  private static let blocksPerPass = 128

  let profile: ColumnProfile
  private let expression: EntryExpression
  private let marks: EntryMarks
  /// The code that the condition asks for, if it is an equality and the code is known.
  private let soughtCode: UInt32?
  private let askedRowCount = Atomic(0)

  /// A condition that can fail is put to all entries at once, while there is time to plan otherwise.
  init(of expression: EntryExpression, workers: Workers) throws {
    self.expression = expression
    let sieve = EntrySieve(for: expression)
    marks = EntryMarks(of: expression.dictionary, workers: workers) {
      try expression.answers(inBlock: $0, sieve: sieve)
    }
    soughtCode = try expression.soughtString.flatMap(expression.dictionary.earlyCode)
    profile = expression.body.profile { _ in ColumnProfile(hasNulls: expression.hasNulls) }
    if expression.body.canFail { try marks.markAll() }
  }

  /// A rough guess at the work for each row, in passes over a column of numbers. A larger dictionary has more
  /// blocks to ask, and leaves the cache.
  var cost: Int { soughtCode != nil ? 1 : 3 + expression.dictionary.blockCount / Self.blocksPerPass }

  /// The same question about the codes themselves, if there is one.
  func testOfCodes(for wanted: Bool) -> RangeTest? {
    soughtCode.map { RangeTest(Int64($0)...Int64($0), isInside: wanted) }
  }

  func values(for codes: Buffer<UInt32>) throws -> Vector {
    let found = try answersWithoutMarks(for: codes) ?? marks.marks(of: codes)
    let validity =
      profile.hasNulls ? found.mapped { UInt8($0 == Self.nullAnswer ? 0 : 1) }.nilIfAllValid : nil
    return Vector(.bool, .integers(found.mapped { Int64($0 & 1) }), validity: validity)
  }

  func rows(where wanted: Bool, for codes: Buffer<UInt32>) throws -> Rows {
    let answer: UInt8 = wanted ? 1 : 0
    guard let found = try answersWithoutMarks(for: codes) else {
      return try marks.rows(of: codes, marked: answer)
    }
    return found.mapped { UInt8($0 == answer ? 1 : 0) }.flaggedRows
  }

  /// `nil` if whole blocks are better asked.
  private func answersWithoutMarks(for codes: Buffer<UInt32>) throws -> Buffer<UInt8>? {
    if let soughtCode { return codes.mapped { $0 == soughtCode ? 1 : $0 == 0 ? Self.nullAnswer : 0 } }
    let dictionary = expression.dictionary
    let rowCount = askedRowCount.add(codes.count, ordering: .relaxed).newValue
    // To search a packed block costs little more than to pick from it.
    guard !codes.isEmpty, !expression.body.canFail, expression.needle == nil, expression.soughtString == nil,
      dictionary.picksEntries(forCodeCount: codes.count),
      rowCount <= dictionary.count / Self.entriesPerSingleRow
    else { return nil }
    return try expression.values(of: Vector(expression.columnType, codes: codes, in: dictionary).uncoded())
      .answers
  }
}

extension DictionaryAnswers: ComparedByIdentity {}

extension EntryExpression {
  /// What a plain search of the column looks for.
  fileprivate var needle: [UInt8]? { functionOfColumn?.needle }

  /// The constant that the column is asked to equal.
  fileprivate var soughtString: [UInt8]? {
    if case .string(let bytes) = body.soughtValue?.value { bytes } else { nil }
  }

  fileprivate func answers(inBlock block: Int, sieve: EntrySieve?) throws -> Buffer<UInt8> {
    guard let flags = try sieve?.flags(inBlock: block) ?? packedAnswers(inBlock: block) else {
      return try values(inBlock: block).answers
    }
    if block == 0 { flags[0] = DictionaryAnswers.nullAnswer }
    return flags
  }

  private func packedAnswers(inBlock block: Int) throws -> Buffer<UInt8>? {
    guard let bytes = needle ?? soughtString, let packed = try dictionary.packedBlock(block) else {
      return nil
    }
    return bytes.withUnsafeBufferPointer {
      needle == nil ? packed.flags(equalTo: $0) : packed.search(for: $0)
    }
  }
}

extension Vector {
  fileprivate var answers: Buffer<UInt8> {
    let answers = integers.mapped { UInt8(truncatingIfNeeded: $0) }
    return validity.map { combine(answers, $0) { $1 == 0 ? DictionaryAnswers.nullAnswer : $0 } } ?? answers
  }
}
