import SheafColumns
import SheafPrimitives
import SheafTestSupport
import Testing

/// A few left rows are read first, and thin out a large right table. The reference finds each row's matches by key.
struct ShortLeftSideTests {
  private static let schema = [Field("k", .int), Field("n", .int)]
  private static let rightKeys = (0..<270_000).map { $0 % 11 == 0 ? nil : Int64($0 * 7919 % 90_001) }

  private static let right = MemoryTable(
    schema: schema,
    batches: Batch(
      [
        Vector(.int, of: rightKeys.map { $0.map(Value.integer) ?? .null }),
        Vector(.int, .integers(Buffer(count: rightKeys.count) { Int64($0) })),
      ], rowCount: rightKeys.count
    ).split(every: maximumSegmentRows))

  private static let rowsByKey = Dictionary(grouping: rightKeys.indices) { rightKeys[$0] }

  /// 400 copies make the left side longer than it looks, so that it cannot be held.
  @Test(arguments: ["join", "left join"], [0, 1, 400])
  func aJoinFindsEveryMatch(join: String, copyCount: Int) throws {
    let keys: [Int64?] = (0..<300).map { $0 % 50 == 0 ? nil : $0 % 290 * 401 }
    let rows = keys.enumerated().map { [$1.map(Value.integer) ?? .null, .integer(Int64($0))] }
    let copies = MemoryTable([Field("c", .int)], rows: (0..<copyCount).map { [.integer(Int64($0))] })
    let database = Database(tables: ["a": MemoryTable(Self.schema, rows: rows), "b": Self.right, "c": copies])

    let found = try database.rows(
      "select l.n, b.n, count(*) from (select k, n from a, c limit 1000000) l \(join) b on l.k = b.k group by all"
    )
    let wanted = keys.enumerated().flatMap { row, key -> [[Value]] in
      var matches = key.flatMap { Self.rowsByKey[$0] }?.map { Value.integer(Int64($0)) } ?? []
      if matches.isEmpty, join == "left join" { matches = [.null] }
      return copyCount == 0 ? [] : matches.map { [.integer(Int64(row)), $0, .integer(Int64(copyCount))] }
    }
    #expect(found == wanted)
  }

  @Test func aLeftRowThatFailsCountsOnlyIfItIsReached() throws {
    let rows = (0..<70_000).map { [Value.integer(Int64($0)), 1] }
    let database = Database(tables: ["a": MemoryTable(Self.schema, rows: rows), "b": Self.right])
    let query = "select a.k from a join b on a.n // (69000 - a.k) = b.n"
    #expect(try database.rows(query + " limit 1") == [[0]])
    #expect(database.error(query).contains("divides by zero"))
  }
}
