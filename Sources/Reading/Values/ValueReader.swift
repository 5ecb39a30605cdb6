import Columns
import Primitives
import Spelling

/// Reads one column of one chunk in the best interpretation that is left, and notes the cells that
/// rule any out.
///
/// Nearly all cells take a quick loop, which accepts only spellings that every surviving interpretation
/// accepts. Any other cell is tried in each of them.
struct ValueReader {
  private let rules: ColumnRules
  private(set) var evidence: Evidence
  private(set) var witnesses: [Witness] = []
  /// They mean something only if the best interpretation has not changed on the way.
  let words: Buffer<Int64>
  let validity: Validity
  private var shortcut = Shortcut.none

  private enum Shortcut {
    case none
    case int(largest: UInt64)
    case float
    /// While a point might still separate thousands.
    case floatLikeThousands
    case bool, date, timestamp, instant
    case only(Interpretation)
  }

  init(_ rules: ColumnRules, evidence: Evidence, capacity: Int) {
    self.rules = rules
    self.evidence = evidence
    words = Buffer(uninitialized: capacity)
    validity = Validity(repeating: 1, count: capacity)
    shortcut = bestShortcut
  }

  mutating func read(_ cells: some CellRun, firstRow: Int, place: (_ index: Int) -> Place) {
    var index = 0
    while !evidence.survivors.isEmpty {
      index = readQuickly(cells, from: index, firstRow: firstRow)
      guard index < cells.count else { return }
      readCarefully(cells[index], row: firstRow + index) { place(index) }
      index += 1
    }
  }

  private var bestShortcut: Shortcut {
    let survivors = evidence.survivors.map { rules.interpretations[$0] }
    guard evidence.hasValue, let best = survivors.first else { return .none }
    guard best.notation == .plain else {
      return survivors.dropFirst().allSatisfy(best.implies) ? .only(best) : .none
    }
    let mayBeThousands = survivors.contains { $0.notation == .decimalComma }
    switch best.type {
    case .int:
      return .int(
        largest: survivors.contains { $0.type == .float } ? PlainNumber.largestSafeInt : UInt64(Int64.max))
    case .float: return mayBeThousands ? .floatLikeThousands : .float
    case .timestamp: return .timestamp
    case .date: return best.isDeclared ? .only(best) : .date
    case .timestamptz: return .instant
    case .bool: return best.isDeclared ? .only(best) : .bool
    default: return best.isDeclared && !mayBeThousands ? .only(best) : .none
    }
  }

  /// Returns the index of the first cell that needs a closer look.
  private func readQuickly(_ cells: some CellRun, from start: Int, firstRow: Int) -> Int {
    let powers = PowersOfTen.shared
    switch shortcut {
    case .none: return run(cells, start, firstRow, takesGaps: false) { _ in nil }
    case .bool: return run(cells, start, firstRow) { Parse.bool($0.text).map { $0 ? 1 : 0 } }
    case .int(let largest): return run(cells, start, firstRow) { PlainNumber.quickInt($0, largest: largest) }
    case .float:
      return run(cells, start, firstRow) { cell in
        let value =
          PlainNumber.quickFloat(cell, powers: powers)
          ?? (PlainNumber.isCode(cell.text) ? nil : PlainNumber.faithfulFloat(cell.text))
        return value.map { Int64(bitPattern: $0.bitPattern) }
      }
    case .floatLikeThousands:
      return run(cells, start, firstRow) { cell in
        guard let value = PlainNumber.quickFloat(cell, powers: powers),
          PlainNumber.looksLikeThousands(cell, value: value)
        else { return nil }
        return Int64(bitPattern: value.bitPattern)
      }
    case .date:
      return run(cells, start, firstRow) {
        Parse.time($0.text).flatMap { $0.microsecondsOfDay == nil && $0.wallClock != nil ? $0.days : nil }
      }
    case .instant:
      var times = TimeReader()
      let zone = rules.context.zone
      return run(cells, start, firstRow) { times.read($0)?.instant(in: zone) }
    case .timestamp:
      var times = TimeReader()
      return run(cells, start, firstRow) {
        times.read($0).flatMap { $0.offsetSeconds == nil ? $0.wallClock : nil }
      }
    case .only(let interpretation):
      let context = rules.context
      return run(cells, start, firstRow) { interpretation.read($0.text, kind: $0.kind, context: context) }
    }
  }

  @inline(__always)
  private func run(
    _ cells: some CellRun, _ start: Int, _ firstRow: Int, takesGaps: Bool = true, read: (Cell) -> Int64?
  ) -> Int {
    let (words, validity) = (words.start + firstRow, validity.start + firstRow)
    var index = start
    while index < cells.count {
      let cell = cells[index]
      if !cell.isNull, cell.kind != .string, let word = read(cell) {
        words[index] = word
      } else {
        guard cell.isNull || takesGaps && cell.kind != .string && Self.isGap(cell.text) else { break }
        (words[index], validity[index]) = (0, 0)
      }
      index &+= 1
    }
    return index
  }

  private mutating func readCarefully(_ cell: Cell, row: Int, place: () -> Place) {
    // Any text spells some binary value, spaces and `NA` too.
    let isBinary = rules.interpretations[evidence.survivors.first!].type == .binary
    let text = rules.options.exact || isBinary ? cell.text : cell.text.withoutOuterSpace
    guard isBinary || !Self.isGap(text) else {
      (words[row], validity[row]) = (0, 0)
      return
    }
    var survivors = evidence.survivors
    for candidate in evidence.survivors {
      if let word = rules.interpretations[candidate].read(text, kind: cell.kind, context: rules.context) {
        if candidate == survivors.first { words[row] = word }
      } else {
        survivors.remove(candidate)
      }
    }
    guard survivors != evidence.survivors || !evidence.hasValue else { return }
    let witness = Witness(
      place: place(), spelling: String(decoding: cell.text.prefix(256), as: UTF8.self),
      isJSONString: cell.kind == .string, hint: Hint(for: text), survivors: survivors)
    witnesses.append(witness)
    evidence.hear(witness)
    shortcut = bestShortcut
  }

  /// Whether it is one of the spellings of null in a column that is not text.
  static func isGap(_ text: Bytes) -> Bool {
    func spells(_ word: StaticString) -> Bool {
      text.equals(Bytes(start: word.utf8Start, count: word.utf8CodeUnitCount))
    }
    return text.count <= 4
      && (text.isEmpty || spells("NA") || spells("N/A") || spells("null") || spells("NULL") || spells("\\N"))
  }
}
