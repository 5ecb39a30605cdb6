import Columns
import Primitives
import Spelling

/// CSV and TSV, quoted as in RFC 4180 and only where they must be.
struct DelimitedText {
  private static let formulaStarts = ["=", "+", "-", "@", "＝", "＋", "－", "＠"].map { Array($0.utf8) }

  private let delimiter: Unicode.Scalar
  private let isForExcel: Bool
  private let zone: Zone

  init(_ options: WriteOptions) {
    delimiter = options.format == .tsv ? "\t" : ","
    isForExcel = options.isForExcel
    zone = options.zone
  }

  func document(of rows: BatchStream) throws -> TextDocument {
    let prefixes = rows.schema.indices.map { $0 == 0 ? "" : String(delimiter) }
    let template = RowTemplate(prefixes: prefixes, ending: "\n", cells: cells)
    let names = Batch(rows.schema.map { Vector(.text, of: [.text($0.name)]) }, rowCount: 1)
    let header =
      (isForExcel ? "\u{FEFF}" : "")
      + String(decoding: try template.lines(of: names).usedBytes, as: UTF8.self)
    let pieces = rows.batches.map { TextDocument.Piece(text: try template.lines(of: $0).usedBytes) }
    return TextDocument(opening: header, textWithoutItems: header, pieces: pieces)
  }

  private func cells(of vector: Vector) throws -> StringArray {
    let strings = try vector.spelled(in: zone).strings()
    guard vector.type == .text || vector.type == .binary else { return strings }
    return isPlain(strings, validity: vector.validity) ? strings : quoted(strings, validity: vector.validity)
  }

  /// Whether every string can be written as it is.
  private func isPlain(_ strings: StringArray, validity: Validity?) -> Bool {
    guard !isForExcel, !hasSpecialByte(strings.usedBytes.elements) else { return false }
    let isValid = validity?.start
    for row in 0..<strings.count {
      if isValid?[row] == 0 ? !strings[row].isEmpty : Self.hasUnclearEnds(strings[row]) { return false }
    }
    return true
  }

  private func quoted(_ strings: StringArray, validity: Validity?) -> StringArray {
    let quote = UInt8(ascii: "\"")
    var cells = StringArrayBuilder(capacity: strings.count, byteCapacity: strings.usedBytes.count)
    for row in 0..<strings.count {
      defer { cells.endString() }
      guard validity?[row] != 0 else { continue }
      let text = strings[row]
      // A spreadsheet may split at semicolons or tabs too, and what follows one could be a formula.
      let needsQuotes =
        Self.hasUnclearEnds(text) || hasSpecialByte(text)
        || isForExcel && text.hasByte { $0.matches(";") | $0.matches("\t") | $0.matches(",") }
      if needsQuotes { cells.bytes.append(quote) }
      if isForExcel, Self.startsLikeFormula(text) { cells.bytes.append(UInt8(ascii: "'")) }
      if needsQuotes {
        for byte in text {
          if byte == quote { cells.bytes.append(quote) }
          cells.bytes.append(byte)
        }
        cells.bytes.append(quote)
      } else {
        cells.bytes.append(contentsOf: text)
      }
    }
    return cells.contents
  }

  @inline(__always)
  private func hasSpecialByte(_ text: Bytes) -> Bool {
    let delimiter = UInt8(ascii: delimiter)
    return text.hasByte { ($0 == delimiter ? 1 : 0) | $0.matches("\"") | $0.matches("\n") | $0.matches("\r") }
  }

  /// Without quotes, empty text would be null, and spaces at the ends could pass for padding.
  @inline(__always)
  private static func hasUnclearEnds(_ text: Bytes) -> Bool {
    text.isEmpty || text[0].matches(" ") | text[text.count &- 1].matches(" ") != 0
  }

  private static func startsLikeFormula(_ text: Bytes) -> Bool {
    if let first = text.first, first.matches("\t") | first.matches("\r") != 0 { return true }
    let trimmed = text.drop { $0 <= UInt8(ascii: " ") }
    return formulaStarts.contains { trimmed.starts(with: $0) }
  }
}
