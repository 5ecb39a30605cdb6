import CSheafKernels
import SheafPrimitives

/// A vector that waits for a later step, with its integers or codes in as few whole bytes as hold them.
///
/// Fresh memory is the main cost of moving rows, so this pays even for rows that are read only once.
package struct NarrowVector: Sendable {
  enum Values {
    /// Each is `base` plus an unsigned integer of `width` bytes. Floats are their bits.
    case numbers(Buffer<UInt8>, width: Int, base: Int64)
    case strings(PrefixedStrings)
  }

  let type: DataType
  package let count: Int
  let values: Values
  var dictionary: StringDictionary?
  var validity: Validity?

  private init(_ type: DataType, _ strings: PrefixedStrings) {
    (self.type, count, values) = (type, strings.suffixes.count, .strings(strings))
  }

  /// The vector as it is, without a copy.
  package init(_ vector: Vector) {
    (type, count, dictionary, validity) = (vector.type, vector.count, vector.dictionary, vector.validity)
    values =
      switch vector.values {
      case .integers(let integers): Values(integers)
      case .floats(let floats): Values(floats)
      case .codes(let codes, _): Values(codes)
      case .strings(let strings): .strings(PrefixedStrings(strings))
      }
  }

  /// The vector in its own order, copied where that may save memory.
  package init(narrowing vector: Vector) {
    if case .strings(let strings) = vector.values {
      self.init(vector.type, PrefixedStrings(strings, scatteredTo: nil))
      validity = vector.validity
      return
    }
    guard case .integers(let integers) = vector.values, case let range = integers.span, range.byteWidth < 8
    else {
      self.init(vector)
      return
    }
    self.init(vector.type, in: range, count: integers.count, scatteredTo: nil) { integers[$0] }
    validity = vector.validity
  }

  /// The vector with each row at its place.
  package init(_ vector: Vector, scatteredTo places: Rows) {
    switch vector.values {
    case .integers(let integers):
      self.init(vector.type, in: integers.span, count: places.count, scatteredTo: places) { integers[$0] }
    case .codes(let codes, let dictionary):
      self.init(vector.type, in: 0...Int64(dictionary.count), count: places.count, scatteredTo: places) {
        Int64(codes[$0])
      }
      self.dictionary = dictionary
    case .strings(let strings):
      self.init(vector.type, PrefixedStrings(strings, scatteredTo: places))
    case .floats:
      self.init(vector.scattered(to: places))
      return
    }
    validity = vector.validity?.scattered(to: places)
  }

  /// Integers below `limit`, each at its place.
  package init(_ numbers: Buffer<UInt32>, below limit: Int, scatteredTo places: Rows) {
    self.init(.int, in: 0...Int64(limit - 1), count: places.count, scatteredTo: places) { Int64(numbers[$0]) }
  }

  /// Integers that count up from `first`, each at its place.
  package init(countingFrom first: Int64, scatteredTo places: Rows) {
    let range = first...first + Int64(max(0, places.count - 1))
    self.init(.int, in: range, count: places.count, scatteredTo: places) { first &+ Int64($0) }
  }

  package init(repeating integer: Int64, count: Int) {
    (type, self.count, values) = (.int, count, .numbers(Buffer(uninitialized: 0), width: 0, base: integer))
  }

  /// For all rows of each bucket, `base` plus that bucket's number of 16 bits.
  package init(_ numbers: Buffer<UInt32>, plus base: Int64, filling order: CountingOrder) {
    let filled = Buffer<UInt16>(uninitialized: order.places.count)
    for (bucket, number) in numbers.enumerated() {
      let rows = order.range(of: bucket)
      (filled.start + rows.lowerBound).initialize(repeating: UInt16(number), count: rows.count)
    }
    (type, count, values) = (.int, filled.count, Values(filled, base: base))
  }

  /// Without `places`, the rows keep their order.
  @inline(__always)
  private init(
    _ type: DataType, in range: ClosedRange<Int64>, count: Int, scatteredTo places: Rows?,
    value: (Int) -> Int64
  ) {
    let base = range.lowerBound
    @inline(__always) func narrowed<Narrow: FixedWidthInteger & BitwiseCopyable>(to _: Narrow.Type) -> Values
    {
      guard let places else {
        return Values(Buffer(count: count) { Narrow(truncatingIfNeeded: value($0) &- base) }, base: base)
      }
      return Values(places.scattering { Narrow(truncatingIfNeeded: value($0) &- base) }, base: base)
    }
    (self.type, self.count) = (type, count)
    values =
      switch range.byteWidth {
      case 0: .numbers(Buffer(uninitialized: 0), width: 0, base: base)
      case 1: narrowed(to: UInt8.self)
      case 2: narrowed(to: UInt16.self)
      case 4: narrowed(to: UInt32.self)
      default: narrowed(to: UInt64.self)
      }
  }

  /// The strings, unless they are coded.
  package var plainStrings: PrefixedStrings? {
    if case .strings(let strings) = values { strings } else { nil }
  }

  package var byteCount: Int {
    switch values {
    case .numbers(let bytes, _, _): bytes.count + (validity?.count ?? 0)
    case .strings(let strings):
      8 * count + strings.prefix.count + strings.suffixes.usedBytes.count + (validity?.count ?? 0)
    }
  }

  /// Valid for as long as the vector is in use.
  var numbers: SheafNumbers {
    guard case .numbers(let bytes, let width, let base) = values else { return SheafNumbers() }
    return SheafNumbers(start: bytes.start, base: base, width: width)
  }

  func strings() throws -> PrefixedStrings {
    guard let dictionary else { return plainStrings! }
    defer { withExtendedLifetime(self) {} }
    let codes: Rows = Buffer([Run(source: 0, rows: 0..<count)]).copied(from: Buffer<SheafNumbers>([numbers]))
    return PrefixedStrings(try dictionary.strings(for: codes))
  }
}

extension NarrowVector.Values {
  @inline(__always)
  fileprivate init<Number>(_ numbers: Buffer<Number>, base: Int64 = 0) {
    self = .numbers(numbers.reinterpreted(as: UInt8.self), width: MemoryLayout<Number>.size, base: base)
  }
}

extension Buffer<Int64> {
  /// A range that holds all the values. The first few often show that none narrower than a word does.
  fileprivate var span: ClosedRange<Int64> {
    slice(0..<Swift.min(count, 64)).extremes?.byteWidth == 8 ? .min ... .max : extremes ?? 0...0
  }
}

extension ClosedRange<Int64> {
  fileprivate var byteWidth: Int {
    let bits = UInt64(bitPattern: upperBound &- lowerBound).bitLength
    return bits == 0 ? 0 : bits.dividedRoundingUp(by: 8).roundedUpToPowerOfTwo
  }
}
