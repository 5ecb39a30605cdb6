import SheafColumns
import SheafPrimitives

/// Some rows of a page. Numbers stay as narrow as the page has them until a few rows, or a batch, are asked for.
enum PageRows {
  case vector(Vector)
  /// No row is null in these two.
  case indexed(Buffer<UInt32>, entries: Vector)
  case fixed(Buffer<UInt8>, valueBytes: Int)

  /// Testing a dictionary's entries pays if the rows are so many times more.
  private static let fewestRowsPerTestedEntry = 2

  /// The row group's, if the rows are text that is coded in it.
  var dictionary: StringDictionary? {
    if case .vector(let vector) = self { vector.dictionary } else { nil }
  }

  func slice(_ rows: Range<Int>) -> PageRows {
    switch self {
    case .vector(let vector): .vector(vector.slice(rows))
    case .indexed(let indices, let entries): .indexed(indices.slice(rows), entries: entries)
    case .fixed(let bytes, let size):
      .fixed(bytes.slice(rows.lowerBound * size..<rows.upperBound * size), valueBytes: size)
    }
  }

  func gathered(_ rows: Rows) -> PageRows {
    switch self {
    case .vector(let vector): .vector(vector.gathered(rows))
    case .indexed(let indices, let entries): .indexed(indices.gathered(rows), entries: entries)
    case .fixed(let bytes, 4): .fixed(bytes.gathered(rows, as: UInt32.self), valueBytes: 4)
    case .fixed(let bytes, 8): .fixed(bytes.gathered(rows, as: UInt64.self), valueBytes: 8)
    case .fixed(let bytes, let size):
      .fixed(
        Buffer(count: rows.count * size) { bytes[Int(rows[$0 / size]) * size + $0 % size] }, valueBytes: size)
    }
  }

  func vector(readBy reader: ColumnReader) throws -> Vector {
    switch self {
    case .vector(let vector): vector
    case .indexed(let indices, let entries): entries.gathered(indices)
    case .fixed(let bytes, let size):
      Vector(reader.type, try reader.values(from: .fixed(bytes, valueBytes: size)))
    }
  }

  /// `nil` unless these are integers without nulls.
  func rows(passing test: RangeTest, readBy reader: ColumnReader) throws -> Rows? {
    if case .vector = self { return nil }
    guard reader.type.representation == .integer else { return nil }
    guard case .indexed(let indices, let entries) = self,
      Self.fewestRowsPerTestedEntry * entries.count <= indices.count
    else {
      return try vector(readBy: reader).integers.rows(in: test.range, isInside: test.isInside)
    }
    let numbers = entries.integers
    let inside = numbers.rows(in: test.range)
    // Neighbouring entries, as for an equality or in sorted rows, make a range of indices.
    if let first = inside.first, let last = inside.last, Int(last - first) + 1 == inside.count {
      return indices.rows(in: first...last, isInside: test.isInside)
    }
    let passes = Buffer<UInt8>(repeating: test.isInside ? 0 : 1, count: numbers.count)
    for entry in inside { passes[Int(entry)] ^= 1 }
    return Rows(below: indices.count) { passes[Int(indices[$0])] != 0 }
  }
}

extension Buffer<UInt8> {
  /// The bytes of some words, which need not be aligned.
  @inline(__always)
  fileprivate func gathered<Word: BitwiseCopyable>(_ rows: Rows, as _: Word.Type) -> Buffer<UInt8> {
    defer { withExtendedLifetime(self) {} }
    let bytes = elements
    return rows.mapped { bytes.load(Word.self, at: Int($0) &* MemoryLayout<Word>.size) }.reinterpreted(
      as: UInt8.self)
  }
}
