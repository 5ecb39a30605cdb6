import SheafColumns
import SheafPrimitives
import SheafSorting
import SheafSpilling
import SheafTestSupport
import Testing

@Suite struct SortingTests {
  private static func reference(_ values: [Value], key: SortKey) -> [Int] {
    let present = values.indices.filter { values[$0] != .null }
      .sorted { key.isDescending ? values[$0] > values[$1] : values[$0] < values[$1] }
    let nulls = values.indices.filter { values[$0] == .null }
    return key.nullsFirst ? nulls + present : present + nulls
  }

  @Test(arguments: DataType.samples, [1, 2, 16, 17, 300, Int.max])
  func theFirstRowsAreThoseOfAStableSort(type: DataType, wanted: Int) throws {
    var random = SeededRandom(seed: wanted)
    for distinct in [2, 40, 2000] {
      let values = random.values(
        of: type, count: 1500, distinct: distinct, nullShare: random.pick([0, 0.05]))
      let key = SortKey(column: 0, isDescending: random.chance(0.5), nullsFirst: random.chance(0.5))
      let order = try RowSorter.order(
        of: Batch([Vector(type, of: values)], rowCount: 1500), keys: [key], wanted: wanted)
      #expect(order.map(Int.init) == Array(Self.reference(values, key: key).prefix(wanted)))
    }
  }

  @Test(arguments: [DataType.int, .float], [9, 11, 100, 128, 129])
  func fewRowsSortStablyToo(type: DataType, count: Int) throws {
    var random = SeededRandom(seed: count)
    for distinct in [2, 20, 2000] {
      let values = random.values(of: type, count: count, distinct: distinct, nullShare: 0)
      let key = SortKey(column: 0, isDescending: random.chance(0.5))
      let order = try RowSorter.order(of: Batch([Vector(type, of: values)], rowCount: count), keys: [key])
      #expect(order.map(Int.init) == Self.reference(values, key: key))
    }
  }

  @Test func stringsMayAgreeForLongAndDifferOnlyInZeroBytes() throws {
    let prefix = [UInt8](repeating: 97, count: 100_000)
    let values = [[0, 0], [1], [], [0], [0, 0]].map { Value.string(prefix + $0) }
    let order = try RowSorter.order(
      of: Batch([Vector(.binary, of: values)], rowCount: 5), keys: [SortKey(column: 0)])
    #expect(Array(order) == [2, 3, 0, 4, 1])
  }

  @Test(arguments: [1, 3, 5000], [20_000, 400_000])
  func aStreamSortsStablyInLittleMemory(distinct: Int, limitBytes: Int) throws {
    var random = SeededRandom(seed: distinct)
    let values = random.values(of: .int, count: 3000, distinct: distinct, nullShare: 0)
    let rows = Batch([Vector(.int, of: values), Vector(Buffer(count: 3000) { Int64($0) })], rowCount: 3000)
    var job = Job(workers: Workers(count: 2))
    job.memoryLimitBytes = limitBytes
    let key = SortKey(column: 0, isDescending: true)
    let sorter = StreamSorter(types: [.int, .int], keys: [key], workspace: Workspace(job: job))
    let sorted = try job.workers.collect(sorter.sorted(Pieces(rows.split(every: 170))))
    #expect(sorted.flatMap { $0.columns[1].integers.map(Int.init) } == Self.reference(values, key: key))
  }
}

@Test(arguments: [(false, [2, 0]), (true, [2])])
func rowsThatPromiseMostAreFound(onlyClearlyAhead: Bool, places: [Int]) {
  let bounds: [ClosedRange<Value>] = [1...80, 0...50, 60...90, 5...40, 2...30]
  let statistics = bounds.map { ColumnStatistics(rowCount: 9, nullCount: 0, bounds: $0) }
  let key = SortKey(column: 0, isDescending: true)
  #expect(key.mostPromising(2, among: statistics, onlyClearlyAhead: onlyClearlyAhead) == places)
}
