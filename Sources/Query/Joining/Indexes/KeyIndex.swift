import SheafColumns
import SheafPrimitives

/// What is known of the keys that will be looked up.
struct SoughtKeys {
  /// For each column, the dictionary that it is coded in.
  let dictionaries: [StringDictionary?]
  let rowCount: Int
  /// The largest array that may be spent on making that quick.
  let mostArrayBytes: Int
}

/// Finds the first of some rows that has a given key. Any thread may use it.
///
/// Each column of a key becomes a word. A single word in a narrow range indexes an array, and others are hashed.
struct KeyIndex {
  private enum Table {
    /// There are no columns, so all keys are equal.
    case constant(firstRow: UInt32)
    case array(ArrayIndex)
    case hashed(HashIndex<WordKeys>)
  }

  /// An array with so many places for each row is no larger than a hash table.
  private static let placesPerRow = 4
  /// A larger one pays with up to so many places for each row, or one for each look-up.
  private static let mostPlacesPerRow = 8

  /// Whether no two rows have the same key.
  let isUnique: Bool
  private let own: WordKeys
  private let rowCount: Int
  /// For each column, its numbering if it holds strings.
  private let numberings: [TextNumbering?]
  private let table: Table

  init(_ keys: Batch, for sought: SoughtKeys, workers: Workers) throws {
    rowCount = keys.rowCount
    numberings = try zip(keys.columns, sought.dictionaries).map { column, dictionary in
      guard column.type.representation == .string else { return nil }
      return try TextNumbering(
        column, soughtIn: dictionary, soughtRowCount: sought.rowCount, workers: workers)
    }
    own = WordKeys(zip(keys.columns, numberings).map { $1?.ownNumbers ?? $0 })
    let presentCount = own.validity?.validCount ?? rowCount
    guard !keys.columns.isEmpty, presentCount > 0 else {
      table = .constant(firstRow: presentCount > 0 ? 0 : noRow)
      isUnique = presentCount <= 1
      return
    }
    let worthwhilePlaces = max(sought.rowCount, Self.mostPlacesPerRow * rowCount)
    let mostPlaces = max(Self.placesPerRow * rowCount, min(worthwhilePlaces, sought.mostArrayBytes / 4))
    if let range = own.rangeOfOnlyWord, UInt64(bitPattern: range.upperBound &- range.lowerBound) < mostPlaces
    {
      let array = try ArrayIndex(own, in: range, workers: workers)
      table = .array(array)
      isUnique = array.distinctCount == presentCount
    } else {
      let hashed = try HashIndex(own, workers: workers)
      table = .hashed(hashed)
      isUnique = hashed.distinctCount == presentCount
    }
  }

  /// For each key the first row that has it, or `noRow`.
  func firstRows(for keys: Batch) throws -> Rows {
    let words = WordKeys(try zip(keys.columns, numberings).map { try $1?.numbers(of: $0) ?? $0 })
    return firstRows(for: words, count: keys.rowCount)
  }

  /// The same for the keys of the rows themselves.
  func ownFirstRows(workers: Workers) throws -> Rows {
    try Rows(count: rowCount, workers: workers) { firstRows(for: own.slice($0), count: $0.count) }
  }

  private func firstRows(for keys: WordKeys, count: Int) -> Rows {
    switch table {
    case .constant(let firstRow): Rows(repeating: firstRow, count: count)
    case .array(let array): array.firstRows(for: keys)
    case .hashed(let hashed): hashed.firstRows(for: keys)
    }
  }
}

extension Rows {
  /// Computes the rows a segment at a time, on all threads.
  init(count: Int, workers: Workers, part: (Range<Int>) throws -> Rows) throws {
    self.init(uninitialized: count)
    let ranges = (0..<count).split(every: maximumSegmentRows)
    try workers.forEach(ranges.count) { [start] index in
      let rows = try part(ranges[index])
      (start + ranges[index].lowerBound).update(from: rows.start, count: rows.count)
      withExtendedLifetime(rows) {}
    }
  }

  /// Puts `noRow` where a key is null.
  func droppingNulls(_ validity: Validity?) -> Rows {
    guard let validity else { return self }
    return Rows(count: count) { self[$0] | (UInt32(validity[$0]) &- 1) }
  }
}
