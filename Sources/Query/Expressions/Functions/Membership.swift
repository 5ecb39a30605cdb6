import SheafColumns
import SheafPrimitives
import SheafSpelling

extension Expression {
  /// True if the value equals an item; otherwise null if it or an item is null.
  package func isIn(_ items: [Expression], zone: Zone = .utc) throws -> Expression {
    var (members, others) = (Set<Value>(), [Expression]())
    for item in items {
      if constantValue != nil || item.constantValue == nil || item.constantValue == .null {
        others.append(item)
      } else if let member = try member(equalTo: item, zone: zone) {
        members.insert(member)
      }
    }
    guard !others.isEmpty else { return try isAmong(members.sorted()) }
    return try reused { value in
      try .any(
        [value.isAmong(members.sorted())] + others.map { try .comparing(value, .equal, $0, zone: zone) })
    }
  }

  /// The value of this expression's type that equals a constant, if there is one.
  private func member(equalTo item: Expression, zone: Zone) throws -> Value? {
    if item.type == type { return item.constantValue }
    let item = try Self.aligned(self, item, zone: zone).1
    let member = try item.cast(to: type, zone: zone, failureIsNull: true)
    return try Self.comparing(member, .equal, item, zone: zone).constantInteger == 1
      ? member.constantValue : nil
  }

  private func isAmong(_ members: [Value]) throws -> Expression {
    guard let first = members.first else { return unlessNull(false) }
    if members.count == 1 { return try .comparing(self, .equal, .constant(first, type: type)) }
    let set = try MemberSet(Vector(type, of: members))
    let outcomes: @Sendable (ClosedRange<Value>) -> Outcomes = { bounds in
      let next = members.partitionPoint { $0 >= bounds.lowerBound }
      let isMet = next < members.count && members[next] <= bounds.upperBound
      return Outcomes(mayBeTrue: isMet, mayBeFalse: !isMet || bounds.lowerBound != bounds.upperBound)
    }
    return Function.test("in", members, outcomes: outcomes, flags: { set.flags(for: $0) })(self, type: .bool)
  }
}

/// Constants that many rows are looked up in.
private final class MemberSet: @unchecked Sendable {
  /// Integers this close together get a table of flags, which fits the L2 cache.
  private static let widestTable: UInt64 = 1 << 16

  private var strings = StringInterner(reservingNull: false)
  /// Integers, or the sort keys of floats, rising.
  private var keys = Buffer<Int64>(uninitialized: 0)
  /// A flag for each integer from the first key to the last, and then a zero.
  private var table: Buffer<UInt8>?
  /// Without a table, it spares most other values the search.
  private var filter: WordFilter?

  init(_ sorted: Vector) throws {
    guard let keys = Self.keys(of: sorted) else {
      _ = strings.codes(for: try sorted.strings())
      return
    }
    self.keys = keys
    let width = UInt64(bitPattern: keys[keys.count - 1] &- keys[0])
    guard width < Self.widestTable else {
      filter = WordFilter([keys])
      return
    }
    let table = Buffer<UInt8>(repeating: 0, count: Int(width) + 2)
    for key in keys { table[Int(key - keys[0])] = 1 }
    self.table = table
  }

  func flags(for arguments: Arguments) -> Buffer<UInt8> {
    guard let values = Self.keys(of: arguments.vectors[0]) else {
      let values = arguments.strings(0)
      return arguments.makeFlags { strings.existingCode(for: values[$0]) != nil }
    }
    let keys = keys
    if let table {
      let (first, outside) = (keys[0], UInt64(table.count - 1))
      return values.mapped { table[Int(truncatingIfNeeded: min(UInt64(bitPattern: $0 &- first), outside))] }
    }
    let candidates = filter!.rows(of: values)
    let answers: Buffer<UInt8> = values.gathered(candidates).mapped { value in
      // Halving without a branch, since the way it goes cannot be predicted.
      var (start, count) = (0, keys.count)
      while count > 1 {
        let half = count &>> 1
        start &+= keys[start &+ half] <= value ? half : 0
        count &-= half
      }
      return keys[start] == value ? 1 : 0
    }
    let flags = Buffer<UInt8>(repeating: 0, count: values.count)
    candidates.indices.forEachUnrolled { flags[Int(candidates[$0])] = answers[$0] }
    return flags
  }

  private static func keys(of vector: Vector) -> Buffer<Int64>? {
    switch vector.values {
    case .integers(let values): values
    case .floats(let values): values.mapped { $0.sortKey }
    case .strings, .codes: nil
    }
  }
}
