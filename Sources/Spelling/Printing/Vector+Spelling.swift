import Columns
import Primitives

extension Vector {
  /// The values as text, spelled as in CSV output, with instants in `zone`. Nulls stay null.
  package func spelled(in zone: Zone) throws -> Vector {
    type == .text ? self : Vector(.text, .strings(try spellings(in: zone)), validity: validity)
  }

  private func spellings(in zone: Zone) throws -> StringArray {
    switch type {
    case .text: return try strings()
    case .bool: return spell(integers) { $0.put(word: $1 == 0 ? "false" : "true") }
    case .int: return spell(integers) { $0.put(integer: $1) }
    case .float: return spell(floats) { $0.put(float: $1) }
    case .date: return spell(integers) { $0.put(date: $1) }
    case .timestamp: return spell(integers) { $0.put(timestamp: $1) }
    case .timestamptz: return spell(integers) { $0.put(instant: $1, in: zone) }
    case .decimal(_, let scale) where type.representation == .integer:
      return spell(integers) { $0.put(decimal: $1, scale: scale) }
    case .decimal(_, let scale):
      let strings = try strings()
      return spellRows { $0.put(wideDecimal: WideDecimal.number(from: strings[$1]), scale: scale) }
    case .uuid:
      let strings = try strings()
      return spellRows { $0.put(uuid: strings[$1]) }
    case .binary:
      let strings = try strings()
      return spellRows(room: 4 * strings.usedBytes.count) { $0.put(binary: strings[$1]) }
    }
  }

  @inline(__always)
  private func spell<Element>(_ values: Buffer<Element>, put: (inout Pen, Element) -> Void) -> StringArray {
    spellRows { put(&$0, values[$1]) }
  }

  /// A null row gets an empty string.
  @inline(__always)
  private func spellRows(room: Int? = nil, put: (inout Pen, Int) -> Void) -> StringArray {
    let count = count
    let offsets = Buffer<Int>(uninitialized: count + 1)
    let bytes = Buffer<UInt8>(uninitialized: room ?? count * Pen.roomForValueBytes)
    let isValid = validity?.start
    var pen = Pen(position: bytes.start)
    offsets[0] = 0
    for row in 0..<count {
      if isValid?[row] != 0 { put(&pen, row) }
      offsets[row &+ 1] = pen.position - bytes.start
    }
    // The copy gives back the room that was not needed, which is most of it.
    return StringArray(offsets: offsets, bytes: Buffer(joining: [bytes.slice(0..<offsets[count])]))
  }
}

extension Value {
  /// The value as it is printed, or `nil` for null.
  package func spelled(as type: DataType, in zone: Zone) throws -> String? {
    guard case .string(let bytes) = try Vector(type, of: [self]).spelled(in: zone).value(at: 0) else {
      return nil
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}
