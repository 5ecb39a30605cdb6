import SheafColumns
import SheafPrimitives

/// Passes all rows that have one of some keys, and few others. Whether a row passes follows from its key alone,
/// so a group passes whole or not at all, and the same ones on every run.
struct KeyFilter {
  /// About one other value in so many passes a column's table.
  private static let slotsPerKey = 512
  private static let fewestSlots = 1 << 14

  private struct Column {
    let isCoded: Bool
    let hasNull: Bool
    let table: Buffer<UInt8>
  }

  private let columns: [Column]

  /// `profiles` are those of the key columns, in `keys` and in the rows to come.
  init(_ keys: Batch, profiles: [ColumnProfile]) throws {
    let slotCount = max(Self.fewestSlots, Self.slotsPerKey * keys.rowCount).roundedUpToPowerOfTwo
    columns = try zip(keys.columns, profiles).map { vector, profile in
      let isCoded = profile.dictionary != nil
      let table = Buffer<UInt8>(repeating: 0, count: slotCount)
      let present = vector.withoutNulls
      for word in try Self.words(of: present, isCoded: isCoded) { table[Self.slot(of: word, in: table)] = 1 }
      return Column(isCoded: isCoded, hasNull: present.count < vector.count, table: table)
    }
  }

  /// The keys are the batch's first columns. Each is read only for the rows that those before it have passed.
  func rows(of batch: LazyBatch) throws -> Rows {
    var kept: Rows?
    for (index, column) in columns.enumerated() where kept?.isEmpty != true {
      let vector = try kept.map { try batch.column(index, at: $0) } ?? batch.column(index)
      let words = try Self.words(of: vector, isCoded: column.isCoded)
      let table = column.table
      var flags = Buffer(unrolling: words.count) { table[Self.slot(of: words[$0], in: table)] }
      if let validity = vector.validity {
        let ofNull: UInt8 = column.hasNull ? 1 : 0
        flags = Buffer(count: flags.count) { [flags] in validity[$0] == 0 ? ofNull : flags[$0] }
      }
      kept = kept?.gathered(flags.flaggedRows) ?? flags.flaggedRows
    }
    return kept ?? Rows(0..<batch.rowCount)
  }

  private static func words(of vector: Vector, isCoded: Bool) throws -> Buffer<Int64> {
    if isCoded { return vector.codes.mapped { Int64($0) } }
    guard vector.type.representation == .string else { return vector.sortKeys }
    let strings = try vector.strings()
    let hash = SeededHash.fixed
    return Buffer(count: strings.count) { Int64(bitPattern: hash(strings[$0])) }
  }

  @inline(__always)
  private static func slot(of word: Int64, in table: Buffer<UInt8>) -> Int {
    let mixed = UInt64(bitPattern: word) &* 0x9E37_79B9_7F4A_7C15
    return Int(truncatingIfNeeded: mixed &>> UInt64(truncatingIfNeeded: table.count.leadingZeroBitCount &+ 1))
  }
}
