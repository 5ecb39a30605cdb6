import CKernels
import Columns
import Primitives

/// Reads a vector row by row without reference counting. Its `Page` must outlive it.
struct Lane {
  fileprivate var values: UnsafeRawPointer
  fileprivate var validity: UnsafePointer<UInt8>?
  /// For plain strings, whose `values` are offsets into this.
  fileprivate var stringBytes: UnsafePointer<UInt8>?
  /// For coded strings, whose `values` are codes.
  fileprivate var entries: UnsafeMutablePointer<DictionaryEntries>?

  @inline(__always) func isNull(_ row: Int) -> Bool { validity?[row] == 0 }
  @inline(__always) func integer(_ row: Int) -> Int64 { values.assumingMemoryBound(to: Int64.self)[row] }
  @inline(__always) func float(_ row: Int) -> Double { values.assumingMemoryBound(to: Double.self)[row] }

  @inline(__always)
  func bytes(_ row: Int) -> Bytes {
    if let entries { return entries.pointee[values.assumingMemoryBound(to: UInt32.self)[row]] }
    let offset = values.assumingMemoryBound(to: Int.self) + row
    return Bytes(start: stringBytes.unsafelyUnwrapped + offset[0], count: offset[1] &- offset[0])
  }

  @inline(__always)
  func prefetch(_ row: Int) {
    sheaf_prefetch(values + row &* (entries == nil ? 8 : 4))
    if let validity { sheaf_prefetch(validity + row) }
  }

  @inline(__always)
  func prefetchText(_ row: Int) {
    if stringBytes != nil || entries != nil { sheaf_prefetch(bytes(row).baseAddress) }
  }

  /// Whether a row holds the same bits as a row of another lane of the same type.
  func row(_ row: Int, equals otherRow: Int, of other: Lane) -> Bool {
    if isNull(row) || other.isNull(otherRow) { return isNull(row) == other.isNull(otherRow) }
    if stringBytes != nil || entries != nil { return bytes(row).equals(other.bytes(otherRow)) }
    return values.load(fromByteOffset: 8 * row, as: UInt64.self)
      == other.values.load(fromByteOffset: 8 * otherRow, as: UInt64.self)
  }
}

/// A vector, with the dictionary entries that it needs, ready to be read row by row.
final class Page: @unchecked Sendable {
  let vector: Vector
  let lane: Lane

  init(_ vector: Vector) throws {
    var lane: Lane
    switch vector.values {
    case .integers(let values): lane = Lane(values: values.start)
    case .floats(let values): lane = Lane(values: values.start)
    case .strings(let strings): lane = Lane(values: strings.offsets.start, stringBytes: strings.bytes.start)
    case .codes(let codes, let dictionary):
      let entries = try dictionary.entries(for: codes)
      lane = Lane(values: codes.start, entries: .allocate(capacity: 1))
      lane.entries?.initialize(to: entries)
    }
    lane.validity = vector.validity.map { UnsafePointer($0.start) }
    self.vector = vector
    self.lane = lane
  }

  deinit {
    lane.entries?.deinitialize(count: 1)
    lane.entries?.deallocate()
  }
}
