import SheafColumns
import SheafPrimitives
import SheafTestSupport
import Testing

@testable import SheafParquet

/// A file that is read where it lies, in any order.
struct TableTests {
  private static func table(of bytes: [UInt8], memoryLimitBytes: Int = .max) throws -> (any Table)? {
    var job = Job(workers: Workers(count: 3))
    job.memoryLimitBytes = memoryLimitBytes
    return try ParquetSource(bytes: bytes).open(ReadRequest(columns: [0]), job: job).table()
  }

  /// The smaller limit cuts row groups into segments that share pages.
  @Test(arguments: [DataType.int, .bool, .text, .date, .timestamp, .decimal(precision: 18, scale: 2)], 0..<6)
  func anySegmentGivesItsRowsAnyNumberOfTimes(type: DataType, seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let nullShare = [0, 0.2, 0.6][seed % 3]
    let values: [Value] =
      type == .text
      ? (0..<1000).map { _ in random.chance(nullShare) ? .null : .text("word \(random.int(0...3))") }
      : random.values(of: type, count: 1000, distinct: 6, nullShare: nullShare)
    let limitBytes = seed < 3 ? Int.max : 12_000
    let table = try #require(try Self.table(of: written(values, as: type), memoryLimitBytes: limitBytes))
    let rowCounts = table.segmentRowCounts
    #expect(table.rowCount == values.count && (seed < 3 || rowCounts.max()! < 150))

    let dictionary = try table.dictionary(ofColumn: 0)
    #expect(dictionary?.count == (type == .text ? 5 : nil), "an entry is there once, beside null's")
    let order = (Array(rowCounts.indices) + rowCounts.indices).shuffled(using: &random)
    let vectors = try Workers(count: 3).map(order.count) {
      try table.cursor(column: 0, segment: order[$0]).next(rowCounts[order[$0]])
    }
    for (segment, vector) in zip(order, vectors) {
      let start = rowCounts[..<segment].reduce(0, +)
      let found = try Batch([vector], rowCount: vector.count).allRows().map { $0[0] }
      #expect(found == Array(values[start..<start + rowCounts[segment]]))
      #expect(vector.dictionary === dictionary)
    }
  }

  /// Pages of the tiny layout end anywhere in a step.
  @Test(arguments: [DataType.int, .date, .float, .text, .uuid, .decimal(precision: 9, scale: 2)], 0..<8)
  func peekingAgreesWithReading(type: DataType, seed: Int) throws {
    var random = SeededRandom(seed: seed)
    // Fewer plain strings would be coded at once.
    let count = type.representation == .string ? 9000 : 900
    let values = random.values(
      of: type, count: count, distinct: seed % 2 == 0 ? 3 : count, nullShare: seed < 6 ? 0 : 0.2
    )
    .filter { $0 != .float(.nan) }
    var layout = ParquetWriter.Layout()
    layout.pageRows = random.int(40...200)
    let table = try #require(try Self.table(of: written(values, as: type, layout: layout)))
    let cursor = try table.cursor(column: 0, segment: 0)
    for step in values.indices.split(every: 128) {
      let wanted = Array(values[step])
      let rows = wanted.indices.filter { _ in random.chance(0.1) }
      let picked = try #require(try cursor.peek(at: Rows(rows.map(UInt32.init))))
      #expect(try (0..<picked.count).map(picked.value) == rows.map { wanted[$0] })
      if case .integer(let bound) = random.pick(wanted) {
        let test = RangeTest(bound ... .max, isInside: random.chance(0.5))
        let passing = wanted.indices.filter {
          wanted[$0] != .null && (wanted[$0] >= .integer(bound)) == test.isInside
        }
        #expect(try cursor.peek(step.count, for: test)?.map(Int.init) ?? passing == passing)
      }
      if random.chance(0.5) {
        try cursor.skip(step.count)
      } else {
        #expect(try (0..<step.count).map(cursor.next(step.count).value) == wanted)
      }
    }
  }

  @Test func textOutsideDictionariesIsReadAsItIs() throws {
    let distinct = (0..<9000).map { Value.text("value \($0)") }
    let table = try #require(try Self.table(of: written(distinct, as: .text))).withCostlyDictionaries(
      ofColumns: [0])
    #expect(try table.dictionary(ofColumn: 0) == nil)
    #expect(try table.stream(columns: [0]).allRows() == distinct.map { [$0] })
  }

  /// Row groups of distinct values are written without a dictionary.
  @Test(arguments: [0..<1000, 0..<300, 400..<700, 800..<1000])
  func aFewPlainRowsAreCodedLikeTheOthers(plainRows: Range<Int>) throws {
    let values = (0..<1000).map { row -> Value in
      row % 13 == 0 ? .null : row % 17 == 0 ? "" : .text("word \(plainRows.contains(row) ? row : row % 3)")
    }
    let table = try #require(try Self.table(of: written(values, as: .text)))
    #expect(try table.dictionary(ofColumn: 0)?.count == Set(values).count)
    #expect(try table.stream(columns: [0]).allRows(using: Workers(count: 3)) == values.map { [$0] })
  }

  @Test func largeDictionariesAreMergedOnlyOnRequest() throws {
    let values = (0..<300_000).map { Value.text("\($0 / 4)") }
    let plain = try #require(try Self.table(of: written(values, as: .text, layout: ParquetWriter.Layout())))
    let coded = try plain.withCostlyDictionaries(ofColumns: [0])
    #expect(try plain.dictionary(ofColumn: 0) == nil && coded.dictionary(ofColumn: 0)?.count == 75_001)
    for table in [plain, coded] {
      #expect(
        try table.stream(columns: [0]).allRows(using: Workers(count: 4)).elementsEqual(values) { $0[0] == $1 }
      )
    }
  }

  @Test func dictionariesBeyondTheLimitMakeNoTable() throws {
    let bytes = try written((0..<3000).map { Value.text("a longer value \($0 / 10)") }, as: .text)
    #expect(try Self.table(of: bytes) != nil)
    #expect(try Self.table(of: bytes, memoryLimitBytes: 20_000) == nil)
  }

  @Test func pagesBeyondTheLimitMakeNoTable() throws {
    let bytes = try written((0..<400).map(Value.integer), as: .int)
    #expect(try Self.table(of: bytes, memoryLimitBytes: 4000) == nil)
  }

  @Test func valuesBeyondTheStatedBoundsAreRefused() throws {
    let greatest: Int64 = 0x0102_0304_0506_0708
    var bytes = try written([1, .integer(greatest)], as: .int)
    // The pages are compressed, so the last spelling is the footer's.
    let spelling = withUnsafeBytes(of: greatest.littleEndian, Array.init)
    bytes[try #require(bytes.ranges(of: spelling).last).lowerBound] -= 1
    let table = try #require(try Self.table(of: bytes))
    #expect(failure { try table.stream(columns: [0]).allRows() }.contains("disagree with its statistics"))
  }
}
