import Primitives

private let totalWords: Set<Substring> = [
  "total", "totals", "subtotal", "sum", "summe", "gesamt", "gesamtergebnis", "totale", "totaal", "summa",
  "suma",
  "razem", "итого", "合計", "合计",
]

extension UnsafeBufferPointer<UInt8> {
  /// Whether a row that starts with this field is likely a spreadsheet's row of totals.
  var isLabelOfTotal: Bool {
    let words = String(decoding: prefix(32), as: UTF8.self).lowercased().split { !$0.isLetter }
    return (words.first == "grand" ? words.dropFirst().first : words.first).map(totalWords.contains) ?? false
  }
}
