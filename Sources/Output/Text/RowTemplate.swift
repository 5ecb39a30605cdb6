import Columns
import Primitives

/// Makes a line of text for each row: every column's cell after a fixed prefix, and then an ending.
struct RowTemplate {
  private struct Slot: BitwiseCopyable {
    let prefix: Bytes
    let offsets: UnsafePointer<Int>
    let bytes: UnsafePointer<UInt8>
  }

  /// The cells of this many values, with their offsets, stay in the L2 cache until they are joined.
  private static let valuesPerStep = 8192
  /// With fewer rows in a step, setting up each column would cost more than missing the cache.
  private static let fewestRowsPerStep = 64

  /// A prefix for each column, and last the ending.
  private let literals: StringArray
  private let cells: (Vector) throws -> StringArray

  init(prefixes: [String], ending: String, cells: @escaping (Vector) throws -> StringArray) {
    var literals = StringArrayBuilder()
    for literal in prefixes + [ending] {
      literals.bytes.append(literal)
      literals.endString()
    }
    self.literals = literals.contents
    self.cells = cells
  }

  func lines(of batch: Batch) throws -> StringArray {
    let stepRows = max(Self.fewestRowsPerStep, Self.valuesPerStep / literals.count)
    var lines = StringArrayBuilder(capacity: batch.rowCount)
    for step in batch.split(every: stepRows) {
      let columns = try step.columns.map(cells)
      let byteCount = columns.reduce(step.rowCount * literals.usedBytes.count) { $0 + $1.usedBytes.count }
      // Later steps are likely to be about as long as the first.
      let stepCount = lines.count == 0 ? batch.rowCount.dividedRoundingUp(by: stepRows) : 1
      lines.bytes.reserve(byteCount + min(byteCount, 1 << 20) * (stepCount - 1) * 9 / 8)
      join(columns, rowCount: step.rowCount, into: &lines)
    }
    return lines.contents
  }

  private func join(_ columns: [StringArray], rowCount: Int, into lines: inout StringArrayBuilder) {
    let slots = Buffer(count: columns.count) {
      Slot(prefix: literals[$0], offsets: columns[$0].offsets.start, bytes: columns[$0].bytes.start)
    }
    let (ending, start, lineEnds) = (literals[columns.count], lines.bytes.start, lines.offsets.end)
    var position = lines.bytes.end
    for row in 0..<rowCount {
      for slot in slots.elements {
        let offset = slot.offsets[row]
        Self.copy(slot.prefix, to: &position)
        Self.copy(Bytes(start: slot.bytes + offset, count: slot.offsets[row &+ 1] &- offset), to: &position)
      }
      Self.copy(ending, to: &position)
      lineEnds[row] = position - start
    }
    lines.bytes.count = position - start
    lines.offsets.count += rowCount
    withExtendedLifetime((columns, slots)) {}
  }

  /// Copies a short text as one block of fixed size, which buffers' slack allows, so that its length
  /// costs no branch.
  @inline(__always)
  private static func copy(_ text: Bytes, to position: inout UnsafeMutablePointer<UInt8>) {
    let (source, target) = (text.baseAddress.unsafelyUnwrapped, UnsafeMutableRawPointer(position))
    if _fastPath(text.count <= 32) {
      target.storeBytes(
        of: UnsafeRawPointer(source).loadUnaligned(as: SIMD32<UInt8>.self), as: SIMD32<UInt8>.self)
    } else {
      target.copyMemory(from: source, byteCount: text.count)
    }
    position += text.count
  }
}
