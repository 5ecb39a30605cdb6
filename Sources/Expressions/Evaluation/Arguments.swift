import Columns
import Primitives

/// Reads a vector by row, or a constant whatever the row.
struct Lane<Element: BitwiseCopyable> {
  fileprivate let start: UnsafePointer<Element>
  fileprivate let mask: Int

  fileprivate init(_ values: Buffer<Element>) {
    start = UnsafePointer(values.start)
    mask = values.count == 1 ? 0 : -1
  }

  subscript(row: Int) -> Element { @inline(__always) get { start[row & mask] } }
}

struct StringLane {
  fileprivate let offsets: UnsafePointer<Int>
  fileprivate let bytes: UnsafePointer<UInt8>
  fileprivate let mask: Int

  subscript(row: Int) -> Bytes {
    @inline(__always) get {
      let offset = offsets + (row & mask)
      return Bytes(start: bytes + offset[0], count: offset[1] &- offset[0])
    }
  }
}

/// Reads ints and decimals of either width, in units of their last digit.
enum ExactLane {
  case narrow(Lane<Int64>)
  case wide(StringLane)

  subscript(row: Int) -> Int128 {
    @inline(__always) get {
      switch self {
      case .narrow(let values): Int128(values[row])
      case .wide(let strings): WideDecimal.number(from: strings[row])
      }
    }
  }
}

/// What a kernel computed.
struct Outcome {
  var values: Vector.Values
  /// 0 for each row that has no result. Those that were null anyway do no harm.
  var successes: Validity?
}

/// What a kernel is given: uncoded vectors of `count` rows, or of one row that stands for all.
/// It outlives the kernel's call, and so keeps the lanes' memory alive.
struct Arguments {
  let vectors: [Vector]
  let count: Int

  init(_ vectors: [Vector]) throws {
    self.vectors = try vectors.map { try $0.uncoded() }
    count = vectors.reduce(1) { max($0, $1.count) }
  }

  /// Valid where every argument is.
  var validity: Validity? {
    vectors.reduce(nil) { Validity.both($0, $1.validity == nil ? nil : $1.expanded(to: count).validity) }
  }

  func integers(_ index: Int) -> Lane<Int64> { Lane(vectors[index].integers) }
  func floats(_ index: Int) -> Lane<Double> { Lane(vectors[index].floats) }

  func stringArray(_ index: Int) -> StringArray {
    guard case .strings(let strings) = vectors[index].values else { preconditionFailure("not strings") }
    return strings
  }

  func strings(_ index: Int) -> StringLane {
    let strings = stringArray(index)
    return StringLane(
      offsets: strings.offsets.start, bytes: strings.bytes.start, mask: strings.count == 1 ? 0 : -1)
  }

  func exacts(_ index: Int) -> ExactLane {
    vectors[index].type.representation == .integer ? .narrow(integers(index)) : .wide(strings(index))
  }

  @inline(__always)
  func makeFlags(_ test: (Int) -> Bool) -> Buffer<UInt8> { Buffer(count: count) { test($0) ? 1 : 0 } }

  @inline(__always)
  func makeIntegers(_ value: (Int) -> Int64) -> Outcome {
    Outcome(values: .integers(Buffer(count: count, element: value)))
  }

  @inline(__always)
  func makeFloats(_ value: (Int) -> Double) -> Outcome {
    Outcome(values: .floats(Buffer(count: count, element: value)))
  }

  @inline(__always)
  func makeCheckedIntegers(_ value: (Int) -> (partialValue: Int64, overflow: Bool)) -> Outcome {
    let successes = Validity(uninitialized: count)
    let flags = successes.start
    let values = Buffer<Int64>(count: count) { row in
      let result = value(row)
      flags[row] = result.overflow ? 0 : 1
      return result.partialValue
    }
    return Outcome(values: .integers(values), successes: successes)
  }

  @inline(__always)
  func makeOptionalIntegers(_ value: (Int) -> Int64?) -> Outcome {
    makeCheckedIntegers { row in value(row).map { ($0, false) } ?? (0, true) }
  }

  /// Ints or decimals. A row fails if its value is `nil` or has too many digits for `type`.
  @inline(__always)
  func makeExacts(_ type: DataType, _ value: (Int) -> Int128?) -> Outcome {
    let largest = type.digits.map { WideDecimal.powerOfTen($0.precision) - 1 } ?? 0
    let (low, high) = type == .int ? (Int128(Int64.min), Int128(Int64.max)) : (-largest, largest)
    let isWide = type.representation == .string
    let successes = Validity(uninitialized: count)
    let narrow = Buffer<Int64>(uninitialized: isWide ? 0 : count)
    var wide = StringArrayBuilder(capacity: isWide ? count : 0, byteCapacity: isWide ? 16 * count : 0)
    for row in 0..<count {
      let units = value(row) ?? .max
      successes[row] = units >= low && units <= high ? 1 : 0
      if isWide {
        WideDecimal.append(units, to: &wide)
      } else {
        narrow[row] = Int64(truncatingIfNeeded: units)
      }
    }
    return Outcome(values: isWide ? .strings(wide.contents) : .integers(narrow), successes: successes)
  }

  /// Strings that `append` writes for each row that is not null.
  @inline(__always)
  func makeStrings(_ append: (Int, inout GrowingBuffer<UInt8>) throws -> Void) rethrows -> Outcome {
    let validity = validity
    var strings = StringArrayBuilder(capacity: count, byteCapacity: 8 * count)
    for row in 0..<count {
      if validity?[row] != 0 { try append(row, &strings.bytes) }
      strings.endString()
    }
    return Outcome(values: .strings(strings.contents))
  }

  /// Strings that are each a part of some argument.
  @inline(__always)
  func makeSubstrings(_ part: (Int) -> Bytes) -> Outcome {
    var strings = StringArrayBuilder(capacity: count, byteCapacity: stringArray(0).usedBytes.count)
    for row in 0..<count { strings.append(part(row)) }
    return Outcome(values: .strings(strings.contents))
  }
}

/// Combines two buffers row by row, with a loop of its own for a constant on either side.
@inline(__always)
func combine<Element, Result>(
  _ left: Buffer<Element>, _ right: Buffer<Element>, _ operation: (Element, Element) -> Result
) -> Buffer<Result> {
  let (first, second) = (left[0], right[0])
  if right.count == 1 { return left.mapped { operation($0, second) } }
  if left.count == 1 { return right.mapped { operation(first, $0) } }
  return Buffer(count: left.count) { operation(left[$0], right[$0]) }
}

extension Vector {
  /// A vector of one row, repeated; any other as it is.
  func expanded(to rowCount: Int) -> Vector {
    count == rowCount ? self : gathered(Rows(repeating: 0, count: rowCount))
  }
}
