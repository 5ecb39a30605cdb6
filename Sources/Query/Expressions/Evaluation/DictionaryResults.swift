import SheafColumns
import SheafPrimitives

/// An expression of one coded column, to be computed for its dictionary's entries in place of its rows.
struct EntryExpression {
  /// Reads column 0.
  let body: Expression
  let columnType: DataType
  let dictionary: StringDictionary
  /// Whether any row has null's entry.
  let hasNulls: Bool

  /// The function that the body is, if its first argument is the bare column.
  var functionOfColumn: Function? {
    guard case .call(let function) = body.operation, body.arguments[0].columnIndex != nil else { return nil }
    return function
  }

  func values(inBlock block: Int) throws -> Vector {
    func validity(count: Int) -> Validity? { block == 0 ? Validity(count: count) { $0 == 0 ? 0 : 1 } : nil }
    if functionOfColumn?.name == "length", let packed = try dictionary.packedBlock(block), packed.isASCII {
      let lengths = packed.lengths
      return Vector(.int, .integers(lengths), validity: validity(count: lengths.count))
    }
    let strings = try dictionary.passingBlock(block)
    return try values(of: Vector(columnType, .strings(strings), validity: validity(count: strings.count)))
  }

  func values(of entries: Vector) throws -> Vector {
    let batch = Batch([entries], rowCount: entries.count)
    return try body.values(in: Frame(LazyBatch(batch))).expanded(to: entries.count)
  }
}

/// What an expression of one coded column gives for each entry of the dictionary, null's too.
final class DictionaryResults: Sendable {
  private enum Results {
    case whole(Vector)
    /// Integers as distances from the least. Far more of these stay in the cache.
    case narrow(least: Int64, distances: Buffer<UInt16>, validity: Validity?)
  }

  /// Enough entries for a turn at each shard of an interner, and few enough to stay in the cache.
  private static let mostBlocksPerTurn = 4
  /// Leaves work for every thread.
  private static let fewestTurns = 32

  let profile: ColumnProfile
  private let type: DataType
  private let results: Results

  init(of expression: EntryExpression, workers: Workers) throws {
    type = expression.body.type
    let blocks =
      try type.representation == .string
      ? [Self.codedValues(of: expression, workers: workers)]
      : workers.map(expression.dictionary.blockCount, expression.values(inBlock:))
    let profiles = try workers.map(blocks.count) { block in
      let firstUsed = block == 0 && !expression.hasNulls ? 1 : 0
      return ColumnProfile(of: blocks[block].slice(firstUsed..<blocks[block].count))
    }
    let range = Buffer(profiles.compactMap(\.integerRange).flatMap { [$0.lowerBound, $0.upperBound] })
      .extremes
    let hasNulls = profiles.contains(where: \.hasNulls)
    profile = ColumnProfile(dictionary: blocks[0].dictionary, integerRange: range, hasNulls: hasNulls)

    if let range, UInt64(bitPattern: range.upperBound &- range.lowerBound) <= UInt16.max {
      results = try Self.narrowed(blocks, from: range.lowerBound, hasNulls: hasNulls, workers: workers)
    } else {
      var values = try Vector(type, joining: blocks)
      if !hasNulls { values.validity = nil }
      results = .whole(values)
    }
  }

  func values(for codes: Buffer<UInt32>) -> Vector {
    switch results {
    case .whole(let values):
      return values.gathered(codes)
    case .narrow(let least, let distances, let validity):
      let integers = Buffer(unrolling: codes.count) { least &+ Int64(distances[Int(codes[$0])]) }
      return Vector(type, .integers(integers), validity: validity?.gathered(codes))
    }
  }

  private static func narrowed(_ blocks: [Vector], from least: Int64, hasNulls: Bool, workers: Workers) throws
    -> Results
  {
    let distances = Buffer<UInt16>(uninitialized: blocks.reduce(0) { $0 + $1.count })
    try workers.forEach(blocks.count) { block in
      let target = distances.start + block * StringDictionary.entriesPerBlock
      let integers = blocks[block].integers
      for entry in integers.indices { target[entry] = UInt16(truncatingIfNeeded: integers[entry] &- least) }
    }
    let validity =
      hasNulls
      ? Validity(joining: blocks.map { $0.validity ?? Validity(repeating: 1, count: $0.count) }) : nil
    return .narrow(least: least, distances: distances, validity: validity)
  }

  private static func codedValues(of expression: EntryExpression, workers: Workers) throws -> Vector {
    let type = expression.body.type
    let blockCount = expression.dictionary.blockCount
    let runs = (0..<blockCount).split(every: max(1, min(mostBlocksPerTurn, blockCount / fewestTurns)))
    let values = Pieces(runs).map { try Vector(type, joining: $0.map(expression.values(inBlock:))) }
    let (dictionary, codes) = try StringDictionary.coding(values, using: workers.limited(to: runs.count))
    return Vector(type, codes: Buffer(joining: codes), in: dictionary)
  }
}

extension DictionaryResults: ComparedByIdentity {}

protocol ComparedByIdentity: AnyObject, Hashable {}

extension ComparedByIdentity {
  static func == (left: Self, right: Self) -> Bool { left === right }
  func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }
}
