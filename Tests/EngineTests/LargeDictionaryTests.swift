import SheafColumns
import SheafEngine
import SheafGrouping
import SheafPrimitives
import SheafStorage
import SheafTestSupport
import Testing

/// A store answers from packed values, runs and packed dictionaries, and drops rows early. The reference is the same
/// query over plain vectors, without its limit.
@Suite struct LargeDictionaryTests {
  private static let schema = [
    Field("id", .int), Field("visit", .int), Field("kind", .int), Field("page", .text), Field("word", .text),
  ]

  private static let plain: MemoryTable = {
    var random = SeededRandom(seed: 1)
    let names = ["shop/", "cart/", "blog/", "x", "search?q="]
    let rows = (0..<36_000).map { row -> [Value] in
      let number = random.chance(0.1) ? random.int(0...20) : random.int(0...40_000)
      let page = number == 3 ? "" : "https://\(names[number % 5])\(names[number / 5 % 5])\(number)"
      return [
        .integer(Int64(row)), .integer(Int64(row / 3 * 7919 % 5003) << 33),
        random.chance(0.1) ? .null : .integer(Int64(random.int(0...99))),
        random.chance(0.05) ? .null : .text(page),
        .text("żółw \(number % 30_000) \(names[number % 5])"),
      ]
    }
    return MemoryTable(schema: schema, batches: [Batch(schema, rows: rows)])
  }()

  private static let store = Result {
    let folder = try ScratchFolder()
    var tuning = StoreTuning()
    tuning.segmentRows = 4096
    let store = Store(path: folder.path + "/pages.sheaf", tuning: tuning)
    try store.importRows(from: PlainSource(table: plain), mode: .create, job: Job(threads: 2))
    return (folder, store)
  }

  private static func rows(_ select: String, where filter: String? = nil, sort: String? = nil) -> Query {
    var query = Query(.rows)
    query.selection = select
    query.filter = filter
    query.sort = sort
    query.limit = sort == nil ? nil : 7
    return query
  }

  private static func groups(
    _ keys: String?, _ aggregates: String, where filter: String? = nil, order: String? = nil
  ) -> Query {
    var query = Query(.group)
    query.keys = keys
    query.aggregates = aggregates
    query.filter = filter
    query.order = order
    query.limit = order == nil ? nil : 7
    return query
  }

  private static let queries = [
    rows("page, word, visit", where: "kind = 7"),
    rows("id", where: "page = ''"),
    rows("id, kind", where: "page <> '' and kind > 97"),
    rows("id", where: "page = 'https://shop/shop/30000' or word = 'żółw 29999 search?q='"),
    rows("id", where: "kind < 2 and upper(page) like '%CART/%7'"),
    rows("id, page", where: "page like '%q=x12%' and not word like '%ż_łw 120%'"),
    rows("id", where: "visit between 1e12 and 2e12 and kind <> 5"),
    rows("id, upper(page)", where: "page <> ''", sort: "page"),
    rows("id, word", sort: "page desc nulls first, kind desc"),
    rows("id, page", where: "page like '%blog/x%'", sort: "kind desc, word"),
    rows("page", sort: "id desc"),
    rows("id", where: "page like 'https://xx1%' or page like '%123' or word like 'ż%77_ x'"),
    rows("id", where: "not page like 'https://%' or page not like '%_%0'"),
    rows("id", where: "visit in (0, 8589934592, 17179869184, 5) or id in (3, 1000000)"),
    rows("id", sort: "word"),
    rows("id", where: "kind > 3", sort: "page desc"),
    rows("id", sort: "word desc"),
    groups("upper(page)", "count(*)"),
    groups("id // 50", "min(right(page, 2)), max(right(page, 2))"),
    groups(nil, "min(right(page, 2)), max(substr(word, 6, 2))"),
    groups("kind", "min(page), max(page), arg_min(id, word)", where: "id % 40 < 3"),
    groups("kind", "sum(length(page)), max(length(word)), count(distinct visit)"),
    groups(nil, "count(distinct visit), count(distinct page)"),
    groups("case when kind < 50 then page else '' end", "count(*)", where: "id < 2000"),
    groups("page", "count(*) as n, min(word), avg(kind)", order: "n desc"),
    groups("page", "count(*) as n", order: "n"),
    groups("word", "max(kind) as n, count(*)", order: "n desc, word"),
    groups("visit, kind", "count(*) as n, first(page)", order: "n desc"),
  ]

  @Test(arguments: queries.indices)
  func aStoreAnswersLikePlainVectors(index: Int) throws {
    let query = Self.queries[index]
    var unlimited = query
    unlimited.limit = nil
    let all = try QueryPlan(unlimited, table: Self.plain, job: Job(threads: 1)).allRows()
    #expect(!all.isEmpty)

    var thresholds = GroupingThresholds()
    thresholds.partRows = 4096
    thresholds.mostSlotsForAllGroups = 1000
    thresholds.mostHashedGroups = 1000
    let snapshot = try Self.store.get().1.snapshot()
    let found = try QueryPlan(query, table: snapshot, job: Job(threads: 2), thresholds: thresholds).allRows()
    let isRight = found == Array(all.prefix(query.limit ?? .max))
    #expect(isRight, "\(query)")
  }

  @Test func theLastRowsAreFoundWithoutReadingTheOthers() throws {
    let query = Self.rows("page", sort: "id desc")
    let plan = try QueryPlan(query, table: Self.store.get().1.snapshot(), job: Job(threads: 1))
    #expect(try plan.allRows().count == 7)
    #expect(plan.report.segmentsRead == 1)
  }

  @Test func keysThatOthersDetermineAreComputedAfterwards() throws {
    let query = Self.groups("kind + 1, kind, 5 as five, kind % 2 = 0", "count(*)")
    let plan = try QueryPlan(query, table: Self.plain, job: Job(threads: 2))
    #expect(plan.explanation.contains("group by kind\n"))
    let byKind = try QueryPlan(Self.groups("kind", "count(*)"), table: Self.plain, job: Job(threads: 2))
      .allRows()
    let wanted = byKind.map { row -> [Value] in
      guard case .integer(let kind) = row[0] else { return [.null, .null, 5, .null, row[1]] }
      return [.integer(kind + 1), row[0], 5, .integer(1 - kind % 2), row[1]]
    }
    #expect(try plan.allRows() == wanted)
  }
}

private struct PlainSource: RowSource {
  let table: MemoryTable

  var columnNames: [String] { table.schema.map(\.name) }

  func read<Result>(_ request: ReadRequest, job: Job, consume: (BatchStream) throws -> Result) throws
    -> Result
  {
    try consume(table.stream(columns: request.columns))
  }
}
