import Columns
import Primitives

/// A row's place in one snapshot.
struct RowAddress: Equatable, BitwiseCopyable {
  private let packed: Int

  init(segment: Int, row: Int) { packed = segment &* maximumSegmentRows &+ row }

  var segment: Int { Int(bitPattern: UInt(bitPattern: packed) / UInt(maximumSegmentRows)) }
  var row: Int { packed & (maximumSegmentRows - 1) }
}

/// Which rows are to go, and which are to take the values of other rows.
struct SegmentEdits {
  struct Edit {
    let rowCount: Int
    /// `nil` while all rows stay.
    var isKept: Buffer<UInt8>?
    /// Where each row's values come from. `nil` while all keep their own.
    var origins: Buffer<RowAddress>?

    var isEmpty: Bool { isKept == nil && origins == nil }
    var keptCount: Int { isKept?.validCount ?? rowCount }
  }

  private(set) var segments: [Edit]

  init(_ records: [SegmentRecord]) { segments = records.map { Edit(rowCount: $0.rowCount) } }

  mutating func remove(_ address: RowAddress) {
    let rowCount = segments[address.segment].rowCount
    precondition(address.row < rowCount)
    if segments[address.segment].isKept == nil {
      segments[address.segment].isKept = Buffer(repeating: 1, count: rowCount)
    }
    segments[address.segment].isKept?[address.row] = 0
  }

  /// The target keeps its id and place and takes the source's values, and the source goes.
  mutating func move(_ source: RowAddress, onto target: RowAddress) {
    remove(source)
    if segments[target.segment].origins == nil {
      segments[target.segment].origins = Buffer(count: segments[target.segment].rowCount) {
        RowAddress(segment: target.segment, row: $0)
      }
    }
    segments[target.segment].origins?[target.row] = source
  }
}

extension Snapshot {
  /// Where the rows with these ids are; `nil` for an id that is not in use.
  func addresses(ofRowIDs ids: [Int64]) throws -> [RowAddress?] {
    var addresses = [RowAddress?](repeating: nil, count: ids.count)
    let bySegment = Dictionary(grouping: ids.indices) { index in
      catalog.segments.partitionPoint { $0.firstRowID > ids[index] } - 1
    }
    for (segment, indices) in bySegment where segment >= 0 {
      let present = try rowIDs(ofSegment: segment)
      for index in indices {
        let row = present.partitionPoint { $0 >= ids[index] }
        if row < present.count, present[row] == ids[index] {
          addresses[index] = RowAddress(segment: segment, row: row)
        }
      }
    }
    return addresses
  }

  /// All columns of a segment, and after them its row ids.
  func batchWithRowIDs(ofSegment segment: Int) throws -> Batch {
    var batch = try batch(ofSegment: segment, columns: schema.indices)
    batch.columns.append(Vector(.int, .integers(try rowIDs(ofSegment: segment))))
    return batch
  }
}
