import SheafPrimitives

/// The small things that a manifest is made of, and messages between machines. Their bytes are part of the
/// store format.
extension GrowingBuffer<UInt8> {
  package mutating func append(sized bytes: Buffer<UInt8>) {
    append(count: bytes.count)
    append(contentsOf: bytes.elements)
  }

  package mutating func append(sized text: String) {
    append(count: text.utf8.count)
    append(text)
  }

  package mutating func append(flag: Bool) { append(flag ? 1 : 0) }

  package mutating func append<Item>(list items: [Item], _ append: (inout Self, Item) -> Void) {
    self.append(count: items.count)
    for item in items { append(&self, item) }
  }

  package mutating func append<Item>(optional item: Item?, _ append: (inout Self, Item) -> Void) {
    self.append(list: item.map { [$0] } ?? [], append)
  }

  package mutating func append(type: DataType) {
    if case .decimal(let precision, let scale) = type {
      for number in [plainTypes.count, precision, scale] { append(count: number) }
    } else {
      append(count: plainTypes.firstIndex(of: type)!)
    }
  }

  /// The type's representation says how to read it again.
  package mutating func append(bounds: ClosedRange<Value>) {
    append(bound: bounds.lowerBound)
    append(bound: bounds.upperBound)
  }

  package mutating func append(bound: Value) {
    switch bound {
    case .integer(let value): append(signedVarint: value)
    case .float(let value): append(littleEndian: value.bitPattern)
    case .string(let bytes):
      append(count: bytes.count + 1)
      bytes.withUnsafeBufferPointer { append(contentsOf: $0) }
    case .null: append(count: 0)
    }
  }
}

extension ByteCursor {
  package mutating func sizedBytes() throws(Malformed) -> Buffer<UInt8> {
    try take(count(atMost: remainingCount))
  }

  package mutating func sizedText() throws(Malformed) -> String {
    String(decoding: try sizedBytes(), as: UTF8.self)
  }

  package mutating func flag() throws(Malformed) -> Bool { try count(atMost: 1) == 1 }

  /// A count, and then that many elements of at least a byte each.
  package mutating func list<Element>(atMost limit: Int = .max, _ element: (inout Self) throws -> Element)
    throws
    -> [Element]
  {
    try (0..<count(atMost: min(limit, remainingCount))).map { _ in try element(&self) }
  }

  package mutating func optional<Element>(_ element: (inout Self) throws -> Element) throws -> Element? {
    try list(atMost: 1, element).first
  }

  package mutating func type() throws(Malformed) -> DataType {
    let number = try count(atMost: plainTypes.count)
    guard number == plainTypes.count else { return plainTypes[number] }
    let precision = try count(atMost: DataType.wideDecimalDigits)
    guard precision > 0 else { throw Malformed("a decimal has no digits") }
    return .decimal(precision: precision, scale: try count(atMost: precision))
  }

  package mutating func bounds(of type: DataType) throws(Malformed) -> ClosedRange<Value> {
    let (lower, upper) = (try bound(of: type), try bound(of: type))
    guard lower <= upper, lower != .null else { throw Malformed("a column's bounds are out of order") }
    return lower...upper
  }

  package mutating func bound(of type: DataType) throws(Malformed) -> Value {
    switch type.representation {
    case .integer:
      let value = try signedVarint()
      guard type != .bool || value == 0 || value == 1 else { throw Malformed("a bool is \(value)") }
      return .integer(value)
    case .float:
      return .float(Double(bitPattern: try uint64()))
    case .string:
      let size = try count(atMost: remainingCount)
      return size == 0 ? .null : .string(Array(try take(size - 1).elements))
    }
  }
}

/// A type's number in the format is its place here. Decimals come next.
private let plainTypes: [DataType] = [
  .bool, .int, .float, .text, .date, .timestamp, .timestamptz, .uuid, .binary,
]
