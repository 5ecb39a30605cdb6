import Columns
import Primitives

/// The reports of chunks, added up in the order of the rows, whatever the order in which they come.
struct Ledger {
  private let rules: [ColumnRules]
  private(set) var evidence: [Evidence]
  /// The earliest error. Nothing after it is added.
  private(set) var error: (any Error)?
  /// The columns whose evidence has changed since this was last emptied.
  var changedColumns = Set<Int>()
  private var addedCount = 0
  private var waiting: [Int: ChunkReport] = [:]
  /// Chunks that were handed out, and whose report has not come.
  private var outstanding: [Int: NumberedChunk] = [:]
  private var findings = Findings()
  private var totals: [Int: Place] = [:]

  init(_ rules: [ColumnRules], evidence: [Evidence]) {
    self.rules = rules
    self.evidence = evidence
  }

  var unreportedChunks: [NumberedChunk] { outstanding.values.sorted { $0.number < $1.number } }

  mutating func expect(_ chunk: NumberedChunk) {
    if !hasReport(on: chunk) { outstanding[chunk.number] = chunk }
  }

  func hasReport(on chunk: NumberedChunk) -> Bool {
    chunk.number < addedCount || waiting[chunk.number] != nil
  }

  mutating func add(_ report: ChunkReport, on chunk: NumberedChunk) {
    guard !hasReport(on: chunk) else { return }
    outstanding[chunk.number] = nil
    waiting[chunk.number] = report
    while error == nil, let next = waiting.removeValue(forKey: addedCount) {
      addedCount += 1
      addInOrder(next)
    }
  }

  private mutating func addInOrder(_ report: ChunkReport) {
    let heard = rules.indices.filter { !report.witnesses[$0].isEmpty }
    for column in heard {
      for witness in report.witnesses[column] { evidence[column].hear(witness) }
    }
    changedColumns.formUnion(heard)
    // The cells come from the rows before the chunk's own error.
    let failures = heard.compactMap { rules[$0].failure(evidence[$0], isFinal: false) }
    error = failures.min { $0.line < $1.line }?.error ?? report.findings.error
    findings.addRemarks(of: report.findings)
    if report.rowCount > 0 { totals[report.member] = report.findings.total }
  }

  /// All that was guessed, skipped or doubted in the rows.
  var notices: [String] {
    var notices = findings.notices
    let places = totals.sorted { $0.key < $1.key }.map(\.value.description)
    if !places.isEmpty {
      notices.append(
        "\(listed(places)) looks like a total, and is counted as a row; --where can leave it out")
    }
    let guesses = rules.indices.compactMap { column in
      rules[column].guess(in: rules[column].outcome(of: evidence[column])).map {
        (text: $0, name: quoted(rules[column].name))
      }
    }
    for (text, group) in Dictionary(grouping: guesses, by: \.text).sorted(by: { $0.key < $1.key }) {
      notices.append("\(group.count == 1 ? "column" : "columns") \(listed(group.map(\.name))): \(text)")
    }
    return notices
  }
}
