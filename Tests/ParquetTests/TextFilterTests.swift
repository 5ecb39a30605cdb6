import SheafColumns
import SheafEngine
import SheafPrimitives
import SheafTestSupport
import Testing

@testable import SheafParquet

/// Where row groups keep dictionaries of their own, a filter asks their entries. The reference has plain vectors.
struct TextFilterTests {
  private static let schema = [Field("word", .text), Field("id", .int)]

  /// The words are too many to merge. Many rows have a frequent one, and a whole page has none.
  private static let batch: Batch = {
    var random = SeededRandom(seed: 1)
    let rows = (0..<400_000).map { row -> [Value] in
      let word = random.chance(0.4) ? random.pick(["", "17"]) : "\(row / 4)"
      return [random.chance(0.05) || row < 5000 ? .null : .text(word), .integer(Int64(row))]
    }
    return Batch(schema, rows: rows)
  }()

  private static let file = Result {
    var layout = ParquetWriter.Layout()
    (layout.rowGroupRows, layout.pageRows) = (20_000, 3000)
    return try written([batch], schema, layout: layout)
  }

  @Test(
    arguments: [
      "word <> ''", "word = '17'", "not word like '%1%'", "word in ('', '99998')",
      "word > '998' and id % 2 = 0",
      "word = '50000' or id = 7",
    ], [nil, "word desc, id"])
  func aFileAnswersLikePlainVectors(filter: String, sort: String?) throws {
    let job = Job(workers: Workers(count: 2))
    let opened = try ParquetSource(bytes: Self.file.get()).open(ReadRequest(columns: [0, 1]), job: job)
    let table = try #require(try opened.table())
    let cursor = try table.cursor(column: 0, segment: 1)
    #expect(try cursor.peekCodes(10_000) != nil && cursor.peekCodes(9) == nil)

    var query = Query(sort == nil ? .group : .rows)
    (query.filter, query.sort) = (filter, sort)
    if sort == nil { query.aggregates = "count(*), sum(id), max(word)" } else { query.limit = 20 }
    let plain = MemoryTable(schema: Self.schema, batches: [Self.batch])
    let wanted = try QueryPlan(query, table: plain, job: job).run().flattened.allRows()
    #expect(!wanted.isEmpty)
    #expect(try QueryPlan(query, table: table, job: job).run().flattened.allRows() == wanted)
  }
}
