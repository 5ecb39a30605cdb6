import SheafColumns
import SheafPrimitives

/// Reads one column of one segment. A page from which no row is asked for is not even decompressed.
final class PageCursor: ColumnCursor {
  private let plan: ColumnPlan
  /// Holds what was read to the file's statistics.
  private let check: (Vector) throws -> Vector
  /// Whether codes are those of the whole table. Otherwise they are the row group's, and are spelled out.
  private let keepsCodes: Bool
  /// Throws if the file is no longer the one that was opened.
  private let checkFile: () throws -> Void
  private var parts: [PageRows?]
  private var position = 0

  init(
    _ plan: ColumnPlan, keepsCodes: Bool, checkFile: @escaping () throws -> Void,
    check: @escaping (Vector) throws -> Vector
  ) {
    self.plan = plan
    self.checkFile = checkFile
    self.check = check
    self.keepsCodes = keepsCodes
    parts = plan.ranges.map { _ in nil }
  }

  func next(_ count: Int) throws -> Vector {
    defer { position += count }
    return try finish(plan.vector(joining: nextPieces(count).map(\.rows)))
  }

  func skip(_ count: Int) { position += count }

  func peek(at rows: Rows) throws -> Vector? {
    var pieces: [PageRows] = []
    var done = 0
    for (index, range) in plan.ranges.enumerated() {
      let end = rows.partitionPoint { Int($0) + position >= range.upperBound }
      guard end > done else { continue }
      let shift = UInt32(truncatingIfNeeded: position - range.lowerBound)
      pieces.append(try part(index).gathered(rows.slice(done..<end).mapped { $0 &+ shift }))
      done = end
    }
    return try finish(plan.vector(joining: pieces))
  }

  func peek(_ count: Int, for test: RangeTest) throws -> Rows? {
    var passing: [Rows] = []
    for (rows, start) in try nextPieces(count) {
      let found = try plan.reader.inRowGroup(plan.rowGroup) {
        try rows.rows(passing: test, readBy: plan.reader)
      }
      guard let found else { return nil }
      passing.append(start == 0 ? found : found.mapped { $0 &+ UInt32(start) })
    }
    return Rows(joining: passing)
  }

  func peekCodes(_ count: Int) throws -> Vector? {
    guard !keepsCodes else { return nil }
    let pieces = try nextPieces(count).map(\.rows)
    guard pieces.allSatisfy({ ($0.dictionary?.count ?? count) < count }) else { return nil }
    return try check(plan.vector(joining: pieces))
  }

  private func finish(_ decoded: Vector) throws -> Vector {
    let vector = try check(decoded)
    return keepsCodes ? vector : try vector.uncoded()
  }

  /// The next rows, page by page, each piece with its place among them.
  private func nextPieces(_ count: Int) throws -> [(rows: PageRows, start: Int)] {
    try plan.ranges.enumerated().compactMap { index, range in
      let wanted = range.clamped(to: position..<position + count)
      guard !wanted.isEmpty else { return nil }
      let inPart = wanted.lowerBound - range.lowerBound..<wanted.upperBound - range.lowerBound
      return (try part(index).slice(inPart), wanted.lowerBound - position)
    }
  }

  private func part(_ index: Int) throws -> PageRows {
    if let rows = parts[index] { return rows }
    let rows = try plan.rows(ofPart: index)
    try checkFile()
    parts[index] = rows
    return rows
  }
}
