import Columns
import Primitives
import Spelling

extension Vector {
  /// Each value as JSON. What JSON has no form for, NaN and the infinities included, becomes a string.
  func jsonCells(in zone: Zone) throws -> StringArray {
    let strings = try spelled(in: zone).strings()
    let isBare = type.isNumeric || type == .bool
    let floats = type == .float ? floats : nil
    if isBare, validity == nil, floats?.allSatisfy(\.isFinite) != false { return strings }
    let needsEscapes = !isBare && strings.usedBytes.elements.hasByte { $0.needsJSONEscape }
    var cells = StringArrayBuilder(capacity: count, byteCapacity: strings.usedBytes.count + 4 * count)
    for row in 0..<strings.count {
      if validity?[row] == 0 {
        cells.bytes.append(literal: "null")
      } else if let float = floats?[row], !float.isFinite {
        cells.bytes.append(literal: float.isNaN ? #""NaN""# : float < 0 ? #""-Infinity""# : #""Infinity""#)
      } else if isBare {
        cells.bytes.append(contentsOf: strings[row])
      } else {
        cells.bytes.append(jsonString: strings[row], needsEscapes: needsEscapes)
      }
      cells.endString()
    }
    return cells.contents
  }
}

extension String {
  /// The text in quotes, as JSON.
  package var asJSON: String {
    var text = self
    var json = GrowingBuffer<UInt8>()
    text.withUTF8 { json.append(jsonString: $0, needsEscapes: true) }
    return String(decoding: json.contents, as: UTF8.self)
  }
}

extension UInt8 {
  @inline(__always)
  fileprivate var needsJSONEscape: UInt8 { (self < 32 ? 1 : 0) | matches("\"") | matches("\\") }
}

extension GrowingBuffer<UInt8> {
  @inline(__always)
  mutating func append(literal: StaticString) {
    append(contentsOf: Bytes(start: literal.utf8Start, count: literal.utf8CodeUnitCount))
  }

  @inline(__always)
  fileprivate mutating func append(jsonString text: Bytes, needsEscapes: Bool) {
    append(UInt8(ascii: "\""))
    if needsEscapes {
      for byte in text {
        if byte.needsJSONEscape == 0 { append(byte) } else { append(escaping: byte) }
      }
    } else {
      append(contentsOf: text)
    }
    append(UInt8(ascii: "\""))
  }

  private mutating func append(escaping byte: UInt8) {
    switch Unicode.Scalar(byte) {
    case "\"": append(literal: #"\""#)
    case "\\": append(literal: #"\\"#)
    case "\n": append(literal: #"\n"#)
    case "\r": append(literal: #"\r"#)
    case "\t": append(literal: #"\t"#)
    default: append((byte < 16 ? #"\u000"# : #"\u00"#) + String(byte, radix: 16))
    }
  }
}
