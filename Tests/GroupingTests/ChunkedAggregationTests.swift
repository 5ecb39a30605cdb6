import Columns
import Grouping
import Primitives
import TestSupport
import Testing

/// With enough groups that states are merged and finished in several steps.
@Suite struct ChunkedAggregationTests {
  private static let rowCount = 60_000

  @Test(arguments: [GroupingStrategy.direct, .hash], 0..<6)
  func partsAddUpToTheSameGroupsOnAnyThreads(strategy: GroupingStrategy, seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let keyCount = seed < 3 ? 20_000 : 50
    let keys = Buffer(count: Self.rowCount) { _ in Int64(random.int(0...keyCount - 1)) }
    let values = Buffer(count: Self.rowCount) { _ in Int64(random.int(-1000...1000)) }
    let keyProfile = ColumnProfile(integerRange: 0...Int64(keyCount - 1), hasNulls: false)
    let input = GroupingInput(
      [Vector(keys), Vector(values), Vector(values.mapped { Double($0) / 10 })],
      profiles: [
        strategy == .direct ? keyProfile : .unknown,
        ColumnProfile(integerRange: -1000...1000, hasNulls: false),
        .unknown,
      ], segmentCount: 24)
    // The last aggregate decides whether the order of rows matters.
    let choices: [(Aggregate, ([Int64]) -> Value)] = [
      (Aggregate(.maximum, arguments: [0], type: .int), { .integer($0.max()!) }),
      (Aggregate(.last, arguments: [0], type: .int), { .integer($0.last!) }),
      (Aggregate(.sum, arguments: [1], type: .float), { .float(Double($0.reduce(0, +)) / 10) }),
    ]
    let (last, result) = choices[seed % 3]
    let aggregates = [
      Aggregate(.countRows, arguments: [], type: .int), Aggregate(.sum, arguments: [0], type: .int), last,
    ]
    var members = Dictionary(grouping: keys.indices) { keys[$0] }
    let wanted = keys.compactMap { key -> [Value]? in
      guard let group = members.removeValue(forKey: key)?.map({ values[$0] }) else { return nil }
      return [.integer(key), .integer(Int64(group.count)), .integer(group.reduce(0, +)), result(group)]
    }

    var thresholds = GroupingThresholds()
    thresholds.chunkRows = 1000
    let found = try [1, 2, 5].map { try input.groups(aggregates, thresholds: thresholds, threads: $0) }
    #expect(found.allSatisfy { $0.strategy == strategy && $0.rows == found[0].rows })
    #expect(found[0].rows.elementsEqual(wanted) { $0.elementsEqual($1) { $0.isClose(to: $1) } })
  }
}
