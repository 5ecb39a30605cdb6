import SheafColumns
import SheafPrimitives

/// Reads a block that `VectorEncoder` wrote, in steps. No bytes can make it trap: it throws
/// `ByteCursor.Malformed`.
package final class VectorDecoder: ColumnCursor {
  enum Values {
    case integers(IntegerDecoder)
    case floatBits(IntegerDecoder)
    case decimalFloats(DecimalFloatDecoder)
    case strings(StringArray)
    case codes(IntegerDecoder, StringDictionary)
  }

  let type: DataType
  private let header: BlockHeader
  let bounds: ClosedRange<Int64>?
  let validity: IntegerDecoder?
  let values: Values
  private(set) var position = 0

  /// `dictionary` is needed if the vector was coded. The block is refused unless it has `rowCount`
  /// rows, and its integers unless they lie within `bounds`, where these are given.
  package init(
    _ block: Buffer<UInt8>, type: DataType, dictionary: StringDictionary? = nil, rowCount: Int? = nil,
    bounds: ClosedRange<Int64>? = nil, using instructions: InstructionSet = .current
  ) throws(ByteCursor.Malformed) {
    var input = ByteCursor(block)
    let header = try BlockHeader(from: &input)
    let count = header.rowCount
    guard header.kind.representation == type.representation, count == rowCount ?? count else {
      throw Malformed("a block does not hold \(rowCount ?? count) values of type \(type)")
    }
    func series() throws(Malformed) -> IntegerDecoder {
      try IntegerDecoder(from: &input, count: count, using: instructions)
    }
    (self.type, self.header, self.bounds) = (type, header, bounds)
    validity = header.hasNulls && header.kind != .codes ? try series() : nil
    switch header.kind {
    case .integers: values = .integers(try series())
    case .floatBits: values = .floatBits(try series())
    case .decimalFloats:
      values = .decimalFloats(try DecimalFloatDecoder(from: &input, count: count, using: instructions))
    case .strings, .compressedStrings, .symbolStrings:
      values = .strings(
        try StringLayout(from: &input, kind: header.kind, count: count, using: instructions).strings())
      if header.kind == .symbolStrings { _ = try input.boundsOfEntries() }
    case .codes:
      guard let dictionary else { throw Malformed("a block has codes but no dictionary") }
      values = .codes(try series(), dictionary)
    }
    guard input.remainingCount == 0 else { throw Malformed("a block goes on after its values") }
  }

  package var hasNulls: Bool { header.hasNulls }

  /// The outer encodings in words, such as "dictionary, bit-packed".
  package var encodingNames: [String] {
    switch values {
    case .integers(let series), .floatBits(let series): [series.encoding.name]
    case .decimalFloats(let floats): ["alp", floats.dividends.encoding.name]
    case .strings:
      [header.kind == .compressedStrings ? "zstd" : header.kind == .symbolStrings ? "symbols" : "plain"]
    case .codes(let series, _): ["dictionary", series.encoding.name]
    }
  }

  package func next(_ count: Int) throws(ByteCursor.Malformed) -> Vector {
    let rows = advance(by: count)
    var isValid = validity?.flags(count)
    let decoded: Vector.Values
    switch values {
    case .integers(let series):
      let integers = if let bounds { series.integers(count, within: bounds) } else { series.integers(count) }
      guard let integers else { throw Malformed("a value lies outside its column's bounds") }
      decoded = .integers(integers)
    case .floatBits(let series): decoded = .floats(series.integers(count).reinterpreted(as: Double.self))
    case .decimalFloats(let floats): decoded = .floats(floats.floats(rows))
    case .strings(let strings): decoded = .strings(strings.slice(rows))
    case .codes(let series, let dictionary):
      guard let codes = series.codes(count, below: dictionary.count) else {
        throw Malformed("a code lies outside its dictionary")
      }
      if header.hasNulls { isValid = codes.mapped { $0 == 0 ? 0 : 1 } }
      decoded = .codes(codes, dictionary)
    }
    return Vector(type, decoded, validity: isValid)
  }

  package func skip(_ count: Int) {
    _ = advance(by: count)
    validity?.skip(count)
    switch values {
    case .integers(let series), .floatBits(let series), .codes(let series, _): series.skip(count)
    case .decimalFloats(let floats): floats.dividends.skip(count)
    case .strings: break
    }
  }

  package func next(_ count: Int, preferring form: DecimalForm) throws(ByteCursor.Malformed) -> Vector {
    guard case .decimalFloats(let floats) = values,
      floats.holdsDecimals(position..<position + count, of: form)
    else { return try next(count) }
    guard let units = floats.units(advance(by: count), of: form) else {
      throw Malformed("a value lies outside its column's bounds")
    }
    return Vector(form.type, .integers(units), validity: validity?.flags(count))
  }

  /// All the rows that have not been read yet.
  package func rest() throws(ByteCursor.Malformed) -> Vector { try next(header.rowCount - position) }

  /// The makings of a `RandomAccessBlock`. Nothing may have been read before.
  func randomAccess() throws(Malformed) -> (RandomAccessBlock.Values, validity: ((_ row: Int) -> Int64)?) {
    let count = header.rowCount
    let access: RandomAccessBlock.Values
    switch values {
    case .integers(let series): access = .integers(series.randomAccess(count: count))
    case .codes(let series, _): access = .codes(series.randomAccess(count: count))
    case .decimalFloats(let floats): access = .floats(floats.randomAccess(count: count))
    case .floatBits(let series):
      let bits = series.randomAccess(count: count)
      access = .floats { Double(bitPattern: UInt64(bitPattern: bits($0))) }
    default: return (.decoded(try rest()), nil)
    }
    return (access, validity?.randomAccess(count: count))
  }

  private func advance(by count: Int) -> Range<Int> {
    precondition(position + count <= header.rowCount)
    position += count
    return position - count..<position
  }
}
