import SheafColumns
import SheafTestSupport
import Testing

/// Batches of more than a megabyte of text are weeded before they are piled.
@Test func longTextIsPickedLikeShortText() throws {
  var random = SeededRandom(seed: 1)
  let schema = [Field("k", .int), Field("n", .int), Field("t", .text)]
  let padding = String(repeating: "x", count: 1000)
  let rows: [[Value]] = (0..<6000).map {
    [.integer(Int64($0 % 7)), .integer(Int64($0)), .text(padding + String(random.int(0...300)))]
  }
  let table = MemoryTable(schema: schema, batches: Batch(schema, rows: rows).split(every: 2000))
  let found = try Database(tables: ["a": table]).rows(
    "select min(t), max(t), first(t), last(t), arg_min(n, t) from a group by k")

  let wanted = (0..<7).map { key -> [Value] in
    let members = rows.filter { $0[0] == .integer(Int64(key)) }
    let texts = members.map { $0[2] }
    let least = texts.min()!
    return [least, texts.max()!, texts.first!, texts.last!, members[texts.firstIndex(of: least)!][1]]
  }
  let isRight = found == wanted
  #expect(isRight)
}
