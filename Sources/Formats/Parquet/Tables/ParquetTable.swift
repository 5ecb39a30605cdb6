import SheafColumns
import SheafPrimitives

/// Some row groups of a file as a table. A segment is decoded from the file each time that it is read.
struct ParquetTable: Table, @unchecked Sendable {
  /// With more short row groups than this, their segments would cost more than joining them into full ones.
  private static let mostShortGroups = 64
  private static let fewestRowsPerGroup = maximumSegmentRows / 8
  /// Merging the row groups' dictionaries costs little beside the rows if each entry serves so many.
  private static let rowsPerCheapEntry = 16

  let schema: Schema
  let segmentRowCounts: [Int]
  private var columns: [TableColumn]
  /// The outlines of the text columns whose pages are nearly all coded, and that have no dictionary here yet.
  private var unmergedOutlines: [Int: [ChunkOutline]] = [:]
  /// What further dictionaries may take.
  private var spareBytes: Int
  private let job: Job
  /// For each segment, its place among the table's row groups, and its own place there.
  private let places: [(group: Int, segment: Int)]
  private let checkFile: @Sendable () throws -> Void

  /// `nil` if a loaded table would serve better: where statistics are missing, row groups are tiny, or pages
  /// or entries are huge. Reads page headers and small dictionaries, and no rows.
  init?(
    _ readers: [ColumnReader], rowGroups indices: [Int], of file: ParquetFile, footer: Footer, job: Job,
    checkFile: @escaping @Sendable () throws -> Void
  ) throws {
    let groups = indices.map { index in
      CutRowGroup(index: index, in: footer, readers: readers, job: job)
    }
    let shortCount = groups.count { $0.group.rowCount < Self.fewestRowsPerGroup }
    guard shortCount <= Self.mostShortGroups else { return nil }

    var statistics: [[ColumnStatistics]] = []
    for reader in readers {
      let stated = groups.compactMap {
        footer.statistics(of: reader.column, as: reader.conversion, in: $0.group)
      }
      guard stated.count == groups.count else { return nil }
      statistics.append(stated)
    }

    let outlines = try job.workers.map(readers.count) { column in
      let reader = readers[column]
      return try groups.map { cut in
        try reader.inRowGroup(cut.index) { try ChunkOutline(of: reader, in: cut.group) }
      }
    }
    // A page is decoded from its start, so all its values may be in memory to get at the last ones.
    let segmentBytes = job.memory.allowance(for: .segment)
    guard outlines.joined().allSatisfy({ $0.mostRowsPerPage <= segmentBytes / MemoryLayout<Int64>.size })
    else {
      return nil
    }
    if readers.isEmpty {
      for cut in groups { try naming(file.file.name) { try file.confirmRowCount(of: cut.group) } }
    }

    self.job = job
    self.checkFile = checkFile
    columns = zip(readers, statistics).map { TableColumn($0, groups: groups, statistics: $1, job: job) }
    spareBytes = job.memory.allowance(for: .index)
    schema = readers.map(\.field)
    segmentRowCounts = groups.flatMap(\.segmentRowCounts)
    places = groups.enumerated().flatMap { group, cut in cut.segmentRowCounts.indices.map { (group, $0) } }

    let texts = readers.indices.filter { readers[$0].type.representation == .string }
    let mostEntryBytes = segmentBytes / max(1, texts.count) / max(1, segmentRowCounts.max() ?? 0)
    for column in texts {
      let cheapCount = rowCount / Self.rowsPerCheapEntry
      let isCheap = outlines[column].dictionaryEntryCount <= max(maximumSegmentRows, cheapCount)
      // Only with a dictionary of the whole table are segments cut to fit once their text is spelled out.
      let needsDictionary = outlines[column].entryBytes > mostEntryBytes
      // Writers give no dictionary to a short last row group, or to a small table.
      let plainRowCount = zip(outlines[column], groups).reduce(0) {
        $0 + ($1.0.isAllCoded ? 0 : $1.1.group.rowCount)
      }
      if plainRowCount <= (needsDictionary ? 0 : max(Self.fewestRowsPerGroup, cheapCount)) {
        unmergedOutlines[column] = outlines[column]
      }
      if isCheap || needsDictionary { try mergeDictionaries(ofColumn: column) }
      if needsDictionary, columns[column].dictionary == nil { return nil }
    }
  }

  func withCostlyDictionaries(ofColumns columns: [Int]) throws -> any Table {
    var coded = self
    for column in columns { try coded.mergeDictionaries(ofColumn: column) }
    return coded
  }

  /// Does nothing where many pages are not coded, or where there is no room.
  private mutating func mergeDictionaries(ofColumn column: Int) throws {
    let plain = columns[column]
    guard let outlines = unmergedOutlines.removeValue(forKey: column),
      let dictionary = try FileDictionary(
        of: plain, outlines: outlines, mostBytes: spareBytes, workers: job.workers, checkFile: checkFile)
    else { return }
    spareBytes -= dictionary.byteCount
    columns[column] = TableColumn(
      plain.reader, groups: plain.groups, statistics: plain.statistics, dictionary: dictionary, job: job)
  }

  /// Those of each segment's whole row group, which hold for any of its rows.
  func statistics(ofColumn column: Int) -> [ColumnStatistics] {
    places.map { columns[column].statistics[$0.group] }
  }

  func floatExtremes(ofColumn column: Int, inSegments segments: [Int]) -> Buffer<Double> {
    Buffer(Set(segments.map { places[$0].group }).sorted().flatMap(columns[column].floatExtremes))
  }

  func dictionary(ofColumn column: Int) -> StringDictionary? { columns[column].dictionary?.strings }

  func cursor(column: Int, segment: Int) throws -> any ColumnCursor {
    let place = places[segment]
    return try columns[column].cursor(segment: place.segment, ofGroup: place.group, checkFile: checkFile)
  }
}

/// A row group, and how it is cut into segments.
struct CutRowGroup {
  /// Its place in the file.
  let index: Int
  let group: RowGroup
  let rowsPerSegment: Int

  init(index: Int, in footer: Footer, readers: [ColumnReader], job: Job) {
    self.index = index
    group = footer.rowGroups[index]
    rowsPerSegment = BatchPlanner.rowsPerBatch(
      of: readers, in: group, mostRows: maximumSegmentRows, memoryLimitBytes: job.memoryLimitBytes)
  }

  var segmentRowCounts: [Int] { (0..<group.rowCount).split(every: rowsPerSegment).map(\.count) }
}
