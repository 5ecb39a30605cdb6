import Columns
import Primitives
import Storage
import Synchronization

/// The values of a selection's rows. A column of a segment is decoded when it is first read, and then kept.
/// Any thread may read.
final class Pages: @unchecked Sendable {
  let selection: Selection
  /// The model's columns, which the rows' numbers follow.
  let propertyCount: Int
  /// By segment and then column. A lane may be read once its flag is set.
  private let lanes: UnsafeMutablePointer<Lane>
  private let isLoaded: UnsafeMutablePointer<Atomic<Bool>>
  private let accesses: UnsafeMutableBufferPointer<Access>
  private let owners = Locked<[Page]>([])

  init(_ selection: Selection) {
    let properties = selection.table.layout.properties
    let slotCount = selection.sources.count * (properties.count + 1)
    self.selection = selection
    propertyCount = properties.count
    lanes = .allocate(capacity: slotCount)
    isLoaded = .allocate(capacity: slotCount)
    for slot in 0..<slotCount { (isLoaded + slot).initialize(to: Atomic(false)) }
    accesses = .allocate(capacity: properties.count)
    _ = accesses.initialize(fromContentsOf: properties.map(\.access))
  }

  deinit {
    lanes.deallocate()
    isLoaded.deallocate()
    accesses.deinitialize()
    accesses.deallocate()
  }

  // MARK: What can fail

  func load(_ columns: some Sequence<Int>, ofSegment segment: Int) throws {
    for column in columns {
      let slot = slot(column, segment)
      guard !isLoaded[slot].load(ordering: .acquiring) else { continue }
      let page = try selection.checkedPage(column, segment)
      owners.withLock { owners in
        guard !isLoaded[slot].load(ordering: .relaxed) else { return }
        owners.append(page)
        (lanes + slot).initialize(to: page.lane)
        isLoaded[slot].store(true, ordering: .releasing)
      }
    }
  }

  func loadAll(using workers: Workers) throws {
    try workers.forEach(selection.sources.count) { try load(0...propertyCount, ofSegment: $0) }
  }

  /// Finds now whatever reading would find later, when it could not be thrown: damage, and values that the
  /// model cannot hold.
  func check(using workers: Workers) throws {
    guard selection.sources.count > 1 else { return try loadAll(using: workers) }
    try selection.table.snapshot.checkBlocks(
      ofSegments: selection.sources.map(\.segment), columns: selection.table.storedIndices, workers: workers)
    try workers.forEach(selection.sources.count) { segment in
      for column in 0..<propertyCount where try !selection.isSureToFit(column, segment) {
        _ = try selection.checkedPage(column, segment)
      }
    }
  }

  // MARK: Reading what has been checked

  @inline(__always)
  private func slot(_ column: Int, _ segment: Int) -> Int { segment &* (propertyCount &+ 1) &+ column }

  /// Valid for as long as this object lives.
  @inline(__always)
  func lane(_ column: Int, _ segment: Int) -> Lane {
    let slot = slot(column, segment)
    if _slowPath(!isLoaded[slot].load(ordering: .acquiring)) { loadChecked(column, segment) }
    return lanes[slot]
  }

  @inline(never)
  private func loadChecked(_ column: Int, _ segment: Int) {
    do { try load([column], ofSegment: segment) } catch {
      fatalError("a store's files were sound when they were fetched from, and are no longer: \(error)")
    }
  }

  @inline(__always)
  private func assign(_ column: Int, at position: Position, to model: UnsafeMutableRawPointer) {
    let access = accesses.baseAddress.unsafelyUnwrapped + column
    let (lane, property) = (lane(column, position.segment), model + access.pointee.offset)
    guard let type = access.pointee.commonType else {
      return access.pointee.assign(lane, position.row, property)
    }
    type.assign(lane, position.row, to: property)
  }

  /// Overwrites every property of a model.
  func fill(modelAt model: UnsafeMutableRawPointer, from position: Position) {
    for column in 0..<propertyCount { assign(column, at: position, to: model) }
  }

  func fill<Model>(_ model: inout Model, from position: Position, columns: [Int]) {
    withUnsafeMutablePointer(to: &model) { model in
      for column in columns { assign(column, at: position, to: model) }
    }
  }

  /// Starts bringing three rows into the cache, each a step further on the way from a row to its text.
  func prefetch(valuesOf last: Position, entriesOf middle: Position, textOf first: Position) {
    let (lanes, isLoaded, propertyCount) = (lanes, isLoaded, propertyCount)
    let (lastSlot, middleSlot, firstSlot) = (
      slot(0, last.segment), slot(0, middle.segment), slot(0, first.segment)
    )
    for column in 0..<propertyCount where isLoaded[lastSlot &+ column].load(ordering: .acquiring) {
      lanes[lastSlot &+ column].prefetch(last.row)
      guard lanes[lastSlot &+ column].hasFarText else { continue }
      if isLoaded[middleSlot &+ column].load(ordering: .acquiring) {
        lanes[middleSlot &+ column].prefetchEntry(middle.row)
      }
      if isLoaded[firstSlot &+ column].load(ordering: .acquiring) {
        lanes[firstSlot &+ column].prefetchText(first.row)
      }
    }
  }

  func number(at position: Position) -> Int64 { lane(propertyCount, position.segment).integer(position.row) }
  func rowID(at position: Position) -> RowID { selection.table.numbering.id(of: number(at: position)) }

  func position(of id: RowID) -> Position? {
    guard let wanted = selection.table.numbering.number(of: id) else { return nil }
    let rowCounts = selection.segmentRowCounts
    let segment = rowCounts.indices.partitionPoint { number(at: Position(segment: $0, row: 0)) > wanted } - 1
    guard segment >= 0 else { return nil }
    let row = (0..<rowCounts[segment]).partitionPoint {
      number(at: Position(segment: segment, row: $0)) > wanted
    }
    let position = Position(segment: segment, row: row - 1)
    return number(at: position) == wanted ? position : nil
  }
}
