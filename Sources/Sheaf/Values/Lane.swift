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

  /// Whether it has strings, and too many to stay in the cache.
  fileprivate(set) var hasFarText = false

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
  func prefetchEntry(_ row: Int) {
    if let entries {
      sheaf_prefetch(entries.pointee.offset(of: values.assumingMemoryBound(to: UInt32.self)[row]))
    }
  }

  /// Only for strings.
  @inline(__always)
  func prefetchText(_ row: Int) {
    let text = bytes(row)
    sheaf_prefetch(text.baseAddress)
    sheaf_prefetch(text.baseAddress.unsafelyUnwrapped + text.count)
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
    case .strings(let strings):
      lane = Lane(values: strings.offsets.start, stringBytes: strings.bytes.start, hasFarText: true)
    case .codes(let codes, let dictionary):
      let entries = try dictionary.entries(for: codes)
      lane = Lane(values: codes.start, entries: .allocate(capacity: 1), hasFarText: dictionary.blockCount > 1)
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
