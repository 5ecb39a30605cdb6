import SheafColumns
import SheafPrimitives

/// The text of some rows as strings to look up in a dictionary, with repeats left out where that is cheap.
struct TextToCode {
  /// With a dictionary this many times longer than the vector, marking its used entries costs more than it saves.
  private static let longestDictionaryPerRow = 16
  /// Text with no more values repeats often within a segment, and its table fits the cache.
  private static let mostRepetitiveValues = 1 << 13

  let strings: StringArray
  let validity: Validity?
  /// Each row's place among the strings.
  let places: Rows
  /// How many rows are not null.
  let valueCount: Int

  /// Neighbours that share a dictionary are joined, so that each entry is looked up once. `knownValueCount` is how
  /// many values the column has shown so far, and changes only the speed.
  init(_ vectors: [Vector], knownValueCount: Int) throws {
    var runs: [[Vector]] = []
    for vector in vectors {
      if !runs.isEmpty, vector.dictionary === runs.last?.last?.dictionary {
        runs[runs.count - 1].append(vector)
      } else {
        runs.append([vector])
      }
    }
    let parts = try runs.map { try Self(Vector($0[0].type, joining: $0), knownValueCount: knownValueCount) }
    self = parts.count == 1 ? parts[0] : Self(joining: parts)
  }

  /// The least and the greatest value of some rows, as statistics hold them.
  func bounds(ofRows rows: Range<Int>) -> ClosedRange<Value>? {
    let isUsed = Buffer<UInt8>(repeating: 0, count: strings.count)
    for place in places.slice(rows).elements { isUsed[Int(place)] = 1 }
    return ColumnStatistics.bounds(of: strings, at: Validity.both(isUsed, validity)!.flaggedRows)
  }

  private init(_ vector: Vector, knownValueCount: Int) throws {
    valueCount = vector.count - vector.nullCount
    if case .codes(let codes, let dictionary) = vector.values,
      dictionary.count <= Self.longestDictionaryPerRow * codes.count
    {
      let used: Buffer<UInt32>
      (used, places) = Self.distinct(codes, below: dictionary.count)
      strings = try dictionary.strings(for: used)
      validity = used.mapped { $0 == 0 ? 0 : 1 }
    } else if knownValueCount <= min(Self.mostRepetitiveValues, vector.count) {
      var interner = StringInterner(reservingNull: true, expectedCount: knownValueCount)
      places = interner.codes(for: try vector.strings(), validity: vector.validity)
      strings = interner.strings
      validity = Validity(count: strings.count) { $0 == 0 ? 0 : 1 }
    } else {
      strings = try vector.strings()
      validity = vector.validity
      places = Rows(0..<vector.count)
    }
  }

  private init(joining parts: [Self]) {
    strings = StringArray(joining: parts.map(\.strings))
    validity = Validity(joining: parts.map { $0.validity ?? Validity(repeating: 1, count: $0.strings.count) })
    valueCount = parts.reduce(0) { $0 + $1.valueCount }
    var first: UInt32 = 0
    places = Rows(
      joining: parts.map { part in
        defer { first += UInt32(part.strings.count) }
        return part.places.mapped { [first] in $0 &+ first }
      })
  }

  /// Null's code and then the others in first-seen order, and each row's place among them. Most files
  /// number their entries in just that order, so that the strings need not be copied.
  private static func distinct(_ codes: Buffer<UInt32>, below limit: Int) -> (Buffer<UInt32>, Rows) {
    let placeOfCode = Rows(repeating: .max, count: limit)
    let used = Buffer<UInt32>(uninitialized: min(limit, codes.count) + 2)
    (placeOfCode[0], used[0]) = (0, 0)
    var usedCount: UInt32 = 1
    // Without branches, which a mix of new and known codes would mispredict.
    let places = codes.mapped { code in
      let place = min(placeOfCode[Int(code)], usedCount)
      placeOfCode[Int(code)] = place
      used[Int(usedCount)] = code
      usedCount &+= place == usedCount ? 1 : 0
      return place
    }
    return (used.slice(0..<Int(usedCount)), places)
  }
}
