import SheafColumns
import SheafPrimitives

/// An *order* is negative for what comes before a value, zero for what ties with it, and else positive.
extension SortKey {
  package func order(of value: Value, against other: Value) -> Int8 {
    if value == other { return 0 }
    if value == .null { return orderOfNull }
    if other == .null { return -orderOfNull }
    return (value < other) == isDescending ? 1 : -1
  }

  /// A value that none of the rows comes before, or `nil` if the statistics name none.
  private func best(in statistics: ColumnStatistics) -> Value? {
    guard let bounds = statistics.bounds, !nullsFirst || statistics.nullCount == 0 else {
      return .some(.null)
    }
    // An upper bound of null stands for none.
    return !isDescending ? bounds.lowerBound : bounds.upperBound == .null ? nil : bounds.upperBound
  }

  /// The places of the sets of rows whose best values may come first. A set is *clearly ahead* if all its values come
  /// before those of half the others.
  package func mostPromising(_ count: Int, among statistics: [ColumnStatistics], onlyClearlyAhead: Bool)
    -> [Int]
  {
    let promises = statistics.indices.compactMap { index in
      best(in: statistics[index]).map { (index: index, value: $0) }
    }
    let ranked = promises.sorted { order(of: $0.value, against: $1.value) < 0 }
    func isClearlyAhead(_ index: Int) -> Bool {
      let worst = statistics[index].bounds.map { isDescending ? $0.lowerBound : $0.upperBound }
      return order(of: worst ?? .null, against: ranked[ranked.count / 2].value) < 0
    }
    return ranked.prefix(count).map(\.index).filter { !onlyClearlyAhead || isClearlyAhead($0) }
  }

  /// Whether any of the rows that the statistics describe can come no later than `bar`.
  func mayReach(_ bar: Value, from statistics: ColumnStatistics) -> Bool {
    best(in: statistics).map { order(of: $0, against: bar) <= 0 } ?? true
  }

  /// Each row's order against one value.
  func orders(of vector: Vector, against value: Value) throws -> Buffer<Int8> {
    let sign: Int8 = isDescending ? -1 : 1
    let orders: Buffer<Int8>
    if let bar = value.sortKey {
      orders = self.orders(of: vector.sortKeys, against: bar)
    } else if case .string(let bytes) = value {
      orders = Self.orders(of: try vector.strings(), against: Buffer(bytes), sign: sign)
    } else {
      orders = Buffer(repeating: -orderOfNull, count: vector.count)
    }
    guard let validity = vector.validity else { return orders }
    let ofNull = order(of: .null, against: value)
    return Buffer(count: orders.count) { validity[$0] == 0 ? ofNull : orders[$0] }
  }

  func rows(of vector: Vector, notAfter value: Value) throws -> Rows {
    if let bar = value.sortKey, vector.validity == nil {
      return vector.sortKeys.rows(in: sortKeys(notAfter: bar))
    }
    return try orders(of: vector, against: value).mapped { UInt8($0 <= 0 ? 1 : 0) }.flaggedRows
  }

  func sortKeys(notAfter bar: Int64) -> ClosedRange<Int64> { isDescending ? bar ... .max : .min...bar }

  private var orderOfNull: Int8 { nullsFirst ? -1 : 1 }

  /// Mostly all rows tie, or few are in reach.
  private func orders(of keys: Buffer<Int64>, against bar: Int64) -> Buffer<Int8> {
    let tied = keys.rows(in: bar...bar)
    guard tied.count < keys.count else { return Buffer(repeating: 0, count: keys.count) }
    let orders = Buffer<Int8>(repeating: 1, count: keys.count)
    for row in keys.rows(in: sortKeys(notAfter: bar)) { orders[Int(row)] = -1 }
    for row in tied { orders[Int(row)] = 0 }
    return orders
  }

  private static func orders(of strings: StringArray, against bar: Buffer<UInt8>, sign: Int8) -> Buffer<Int8>
  {
    defer { withExtendedLifetime((strings, bar)) {} }
    let barStart = bar.elements.leadingWord
    return Buffer(count: strings.count) { row in
      let start = strings[row].leadingWord
      let order = start == barStart ? strings[row].compare(bar.elements).signum() : start < barStart ? -1 : 1
      return sign &* Int8(truncatingIfNeeded: order)
    }
  }
}

extension Value {
  fileprivate var sortKey: Int64? {
    switch self {
    case .integer(let value): value
    case .float(let value): value.sortKey
    case .string, .null: nil
    }
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// The first eight bytes, filled up with zeros, as a number that sorts as they do. It reads a buffer's slack.
  @inline(__always)
  fileprivate var leadingWord: UInt64 {
    let word = load(UInt64.self, at: 0).bigEndian
    return count >= 8 ? word : word & ~(UInt64.max &>> UInt64(truncatingIfNeeded: 8 &* count))
  }
}
