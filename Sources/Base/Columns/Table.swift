import SheafPrimitives

/// The most rows in a segment. A row's place in its segment fits 16 bits.
package let maximumSegmentRows = 1 << 16

/// Rows in segments that can be read in any order, from any thread. Queries run on tables.
package protocol Table: Sendable {
  var schema: Schema { get }
  /// The number of rows in each segment, from 1 to `maximumSegmentRows`.
  var segmentRowCounts: [Int] { get }

  /// A column's statistics for each segment, or for more rows that include the segment's.
  func statistics(ofColumn column: Int) throws -> [ColumnStatistics]
  /// Some of a float column's values in these segments, with their least and their greatest among them.
  func floatExtremes(ofColumn column: Int, inSegments segments: [Int]) throws -> Buffer<Double>
  /// The dictionary that all of a column's vectors are coded in. If `nil`, none of them is coded.
  func dictionary(ofColumn column: Int) throws -> StringDictionary?
  /// The same table, with those dictionaries of some columns that pay only if nearly all rows are used.
  func withCostlyDictionaries(ofColumns columns: [Int]) throws -> any Table
  func cursor(column: Int, segment: Int) throws -> any ColumnCursor

  /// `false` if a segment is known to lack a value, which is not null. It may read a little to find out.
  func mayHold(_ value: Value, inColumn column: Int, segment: Int) throws -> Bool
}

/// Reads one segment of one column from front to back, in steps that can stay in the cache.
package protocol ColumnCursor: AnyObject {
  /// The next `count` rows. Every call but the last asks for a multiple of 64.
  func next(_ count: Int) throws -> Vector
  /// The same for floats. They come in the decimal form instead if that is how they are stored.
  func next(_ count: Int, preferring form: DecimalForm) throws -> Vector

  /// Moves past the next `count` rows, a multiple of 64.
  func skip(_ count: Int) throws

  /// Some of the next rows, given rising, without moving past them. `nil` if that takes decoding the others.
  func peek(at rows: Rows) throws -> Vector?

  /// Those of the next `count` rows that pass a test, without moving past them. `nil` if that takes decoding them.
  func peek(_ count: Int, for test: RangeTest) throws -> Rows?

  /// The next `count` rows in a dictionary that holds for them alone, without moving past them. `nil` unless `next`
  /// would spell out such a dictionary, and it has fewer entries than rows.
  func peekCodes(_ count: Int) throws -> Vector?
}

extension ColumnCursor {
  package func next(_ count: Int, preferring form: DecimalForm) throws -> Vector { try next(count) }

  package func skip(_ count: Int) throws { _ = try next(count) }

  package func peek(at rows: Rows) throws -> Vector? { nil }

  package func peek(_ count: Int, for test: RangeTest) throws -> Rows? { nil }

  package func peekCodes(_ count: Int) throws -> Vector? { nil }
}

extension Table {
  package var rowCount: Int { segmentRowCounts.reduce(0, +) }

  package func withCostlyDictionaries(ofColumns columns: [Int]) -> any Table { self }

  package func floatExtremes(ofColumn column: Int, inSegments segments: [Int]) throws -> Buffer<Double> {
    let statistics = try statistics(ofColumn: column)
    var extremes: [Double] = []
    for bounds in segments.compactMap({ statistics[$0].bounds }) {
      for case .float(let value) in [bounds.lowerBound, bounds.upperBound] { extremes.append(value) }
    }
    return Buffer(extremes)
  }

  package func mayHold(_ value: Value, inColumn column: Int, segment: Int) throws -> Bool { true }

  /// Whole segments of some columns, in order.
  package func stream(columns: [Int]) -> BatchStream {
    let rowCounts = segmentRowCounts
    let batches = Pieces(count: rowCounts.count) { segment in
      let vectors = try columns.map { try cursor(column: $0, segment: segment).next(rowCounts[segment]) }
      return Batch(vectors, rowCount: rowCounts[segment])
    }
    return BatchStream(schema: columns.map { schema[$0] }, batches: batches)
  }
}
