import Columns
import Primitives

/// A word that says where a row stood, and rises in row order: from the top, its segment, its place
/// there, and its key's slot if keys are slots.
enum RowTag {
  static let slotBits = 24
  private static let placeBits = 16

  @inline(__always)
  static func make(segment: Int, place: UInt32, slot: UInt32) -> Int64 {
    (Int64(segment) &<< placeBits | Int64(place)) &<< slotBits | Int64(slot)
  }

  @inline(__always) static func segment(of tag: Int64) -> Int { Int(tag &>> (placeBits + slotBits)) }
  @inline(__always) static func place(of tag: Int64) -> Int {
    Int(UInt16(truncatingIfNeeded: tag &>> slotBits))
  }
  @inline(__always) static func slot(of tag: Int64) -> UInt32 {
    UInt32(truncatingIfNeeded: tag) & (1 << slotBits - 1)
  }
}

/// The columns of rows on their way through partitions: a tag, the packed key unless it is in the
/// tag, and the payload. They are ordinary batches, so they are copied and spilled like any other.
struct PartitionedRows {
  private let layout: KeyLayout
  /// The types of the tag and the packed key.
  let keyTypes: [DataType]
  let types: [DataType]

  init(layout: KeyLayout, payloadTypes: [DataType]) {
    self.layout = layout
    let words = Array(repeating: DataType.int, count: layout.wordCount)
    keyTypes = [.int] + (layout.slotCount != nil ? [] : layout.stringCount > 0 ? [.binary] : words)
    types = keyTypes + payloadTypes
  }

  /// A segment's rows in the given order.
  func batch(keys: PackedKeys, payload: Batch, segment: Int, order: Rows) -> Batch {
    var columns: [Vector]
    if case .slots(let slots) = keys {
      columns = [Vector(order.mapped { RowTag.make(segment: segment, place: $0, slot: slots[Int($0)]) })]
    } else {
      columns = [Vector(order.mapped { RowTag.make(segment: segment, place: $0, slot: 0) })]
    }
    if case .words(let words) = keys { columns += words.map { Vector($0.gathered(order)) } }
    if case .bytes(let bytes) = keys { columns.append(Vector(.binary, .strings(bytes.gathered(order)))) }
    return Batch(columns + payload.gathered(order).columns, rowCount: order.count)
  }

  func keyColumns(of batch: Batch) -> Batch { batch.selecting(keyTypes.indices) }
  func payload(of batch: Batch) -> Batch { batch.selecting(keyTypes.count..<types.count) }

  func packedKeys(of batch: Batch) -> PackedKeys {
    if layout.slotCount != nil { return .slots(batch.columns[0].integers.mapped { RowTag.slot(of: $0) }) }
    if case .strings(let bytes) = batch.columns[1].values { return .bytes(bytes) }
    return .words(batch.columns[1..<keyTypes.count].map(\.integers))
  }

  func unpackedKeys(of batch: Batch) -> [Vector] { layout.unpack(packedKeys(of: batch)) }
}
