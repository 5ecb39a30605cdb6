import SheafColumns
import SheafPrimitives
import SheafStorage
import SheafTestSupport
import Testing

/// What Fixtures/format-1.sheaf holds. That store must never be written again: it stands for users' data.
private enum Pinned {
  static let path =
    "/"
    + (#filePath.split(separator: "/").dropLast(3) + ["Fixtures", "format-1.sheaf"]).joined(separator: "/")
  static let ids = (0..<2300).filter { $0 != 2250 }

  static let columns: [(field: Field, encodings: [String], value: @Sendable (Int) -> Value)] = [
    (Field("id", .int), ["delta"], { .integer(Int64($0)) }),
    (Field("flag", .bool), ["bit-packed"], { $0 % 7 == 0 ? .null : .integer(Int64($0 % 2)) }),
    (Field("status", .int), ["lookup"], { [.integer(.min), 301, 404, .integer(.max)][$0 % 4] }),
    (Field("price", .float), ["alp"], { .float($0 % 99 == 0 ? -.infinity : Double($0 * 37 % 101) / 100) }),
    (Field("ratio", .float), ["lookup"], { .float([.pi, .nan, 1e300][$0 % 3]) }),
    (
      Field("cents", .decimal(precision: 9, scale: 2)), ["bit-packed"],
      { .integer(Int64($0 * 7 % 16 * 5 - 20)) }
    ),
    (
      Field("wide", .decimal(precision: 38, scale: 1)), ["dictionary"], { .string([128] + bytes(15, $0 % 2)) }
    ),
    (Field("day", .date), ["run-length"], { .integer(Int64(20_000 + $0 / 90)) }),
    (Field("local", .timestamp), ["constant"], { _ in -1 }),
    (Field("instant", .timestamptz), ["constant"], { _ in .null }),
    (Field("word", .text), ["dictionary"], { $0 % 20 == 0 ? .null : .text("żółw \($0 % 2200)") }),
    (
      Field("url", .text), ["dictionary", "zstd"], { .text("https://example.com/a/long/path/to/page/\($0)") }
    ),
    (Field("uuid", .uuid), ["dictionary"], { .string(bytes(16, $0 % 5)) }),
    (
      Field("bytes", .binary), ["dictionary", "plain"],
      { .string($0 < 2200 ? Array("\($0)".utf8) : bytes($0 % 2, 255)) }
    ),
  ]

  static func bytes(_ count: Int, _ byte: Int) -> [UInt8] { Array(repeating: UInt8(byte), count: count) }
}

@Test func aStoreOfFormatVersion1IsStillRead() throws {
  let snapshot = try Store(path: Pinned.path).verify(job: .testing())
  #expect(snapshot.schema == Pinned.columns.map(\.field))
  #expect(
    snapshot.uniqueColumns == ["id"] && snapshot.metadata == ["purpose": "pinned"] && snapshot.partCount == 2)
  #expect(try snapshot.allRowIDs() == Pinned.ids.map(Int64.init))
  for (index, column) in Pinned.columns.enumerated() {
    #expect(try snapshot.stream(columns: [index]).allRows().map { $0[0] } == Pinned.ids.map(column.value))
    #expect(
      Set(try snapshot.report(ofColumn: index).encodings).isSuperset(of: column.encodings),
      "\(column.field.name)")
  }
}

@Test(arguments: [1, 2])
func aDictionaryOfSymbolsIsStillReadAndSearched(format: Int) throws {
  let path = Pinned.path.dropLast("1.sheaf".count) + "\(format)-symbols.sheaf"
  let snapshot = try Store(path: String(path)).verify(job: .testing())
  let words = "north south east west upper lower inner outer red green blue".split(separator: " ")
  let paths = (0..<2100).map { (n: Int) -> String in
    let (first, second, number) = (n * n % 11, n * n * n % 101 % 11, n * n * 7919 % 1_000_003)
    return "/shop/\(words[first])/\(words[second])/\(number)"
  }
  #expect(try snapshot.stream(columns: [0]).allRows() == paths.map { [.text($0)] })
  let dictionary = try #require(try snapshot.dictionary(ofColumn: 0))
  let found = try Array("st/2".utf8).withUnsafeBufferPointer {
    try dictionary.packedBlock(0)?.search(for: $0)
  }
  #expect(
    found.map { $0.flaggedRows.map { Int($0) } } == (1..<2048).filter { paths[$0 - 1].contains("st/2") })

  let bounds = try dictionary.packedBlock(0)?.bounds
  #expect((bounds != nil) == (format == 2))
  #expect(paths.prefix(2047).allSatisfy { bounds?.contains(.text($0)) ?? true })
}

/// The first release took null for a key like any other.
@Test func aStoreWithANullKeyOpensWholeAndTakesChanges() throws {
  let path = Pinned.path.dropLast(".sheaf".count) + "-null-key.sheaf"
  let rows: [[Value]] = [[1, "one"], [.null, "none"], [3, "three"]]
  let snapshot = try Store(path: String(path)).verify(job: .testing())
  #expect(try snapshot.uniqueColumns == ["id"] && snapshot.allRows() == rows)

  let store = Store.inMemory(try MemoryFileSystem(holding: DiskFileSystem().contents(of: String(path))))
  try store.append(snapshot.schema, [[3, "drei"], [4, "four"]], unique: ["id"])
  try store.write(job: .testing()) {
    try $0.update(rowIDs: [1], to: ListSource(snapshot.schema, [[.null, "still none"]]).stream)
  }
  try store.compact(job: .testing())
  #expect(failure { try store.append(snapshot.schema, [[.null, "another"]]) }?.kind == .data)
  #expect(
    try store.verify(job: .testing()).allRows() == [
      [1, "one"], [.null, "still none"], [3, "drei"], [4, "four"],
    ])
}

/// What Fixtures/format-2-patches.sheaf holds: rows 7 and 100 were deleted, and rows 3 and 200 changed.
enum PinnedPatches {
  static let path = String(Pinned.path.dropLast("1.sheaf".count)) + "2-patches.sheaf"
  static let schema = [Field("id", .int), Field("kind", .text), Field("price", .float), Field("rank", .int)]

  static func original(_ id: Int) -> [Value] {
    [
      .integer(Int64(id)), .text("kind \(id % 3)"), .float(Double(id) / 4),
      id == 3 ? .null : .integer(Int64(id % 9)),
    ]
  }

  static let changed: [Int: [Value]] = [3: [3, "new", .null, -5], 200: [200, .null, .float(1000.5), 2]]
}

@Test func aStoreWithPatchesIsStillRead() throws {
  let snapshot = try Store(path: PinnedPatches.path).verify(job: .testing())
  let ids = (0..<300).filter { $0 != 7 && $0 != 100 }
  #expect(try snapshot.allRowIDs() == ids.map(Int64.init))
  #expect(try snapshot.allRows() == ids.map { PinnedPatches.changed[$0] ?? PinnedPatches.original($0) })
}
