import Primitives

/// A line of a file, as messages name it.
struct Place: Equatable, CustomStringConvertible {
  let file: String
  /// Counted from 1, with line ends inside quotes.
  let line: Int

  var description: String { "line \(line) of \(file)" }

  func error(column: String? = nil, _ problem: String) -> SheafError {
    .data("\(file), line \(line)\(column.map { ", column \($0)" } ?? ""): \(problem)")
  }
}

/// A user's text in quotes, short, and safe to show in a terminal.
func quoted(_ text: String) -> String {
  let mostShown = 60
  let shown = text.unicodeScalars.prefix(mostShown).map { scalar in
    scalar.properties.generalCategory == .control ? scalar.escaped(asASCII: true) : String(scalar)
  }
  return "\"\(shown.joined())\(text.unicodeScalars.dropFirst(mostShown).isEmpty ? "" : "...")\""
}

func quoted(_ text: Bytes) -> String { quoted(String(decoding: text.prefix(256), as: UTF8.self)) }

/// "1 row" or "2 rows".
func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }

/// "a, b, c and 4 more".
func listed(_ items: [String]) -> String {
  items.prefix(3).joined(separator: ", ") + (items.count > 3 ? " and \(items.count - 3) more" : "")
}

func rowTooLong(limitBytes: Int) -> String {
  "the row is longer than the limit of \(limitBytes >> 20) MiB"
    + (limitBytes < ReadTuning().mostRowBytes ? " under this --memory-limit" : "")
}

/// The `--types` flag for one column, ready for a shell.
func typesFlag(_ name: String, _ type: String) -> String {
  let isPlain = !name.contains { ",\"=".contains($0) }
  let spelled =
    isPlain ? name : "\"\(name.flatMap { $0 == "\"" ? "\"\"" : String($0) }.map(String.init).joined())\""
  return "--types '\(fitsShellQuotes(name) ? spelled : "COLUMN")=\(type)'"
}

/// The `--null` flag for one value, ready for a shell if the value is short and simple.
func nullFlag(_ value: String) -> String {
  value.utf8.count <= 20 && fitsShellQuotes(value) ? "--null '\(value)'" : "--null"
}

private func fitsShellQuotes(_ text: String) -> Bool {
  !text.unicodeScalars.contains { $0 == "'" || $0.properties.generalCategory == .control }
}

/// Gathers notices, so that one that holds for many files is said once.
struct NoticeList {
  private var notices: [(text: String, files: [String])] = []
  private var indices: [String: Int] = [:]

  mutating func add(_ text: String, about file: String) {
    if indices[text] == nil {
      indices[text] = notices.count
      notices.append((text, []))
    }
    notices[indices[text]!].files.append(file)
  }

  func send(to job: Job) {
    for notice in notices { job.notify("\(listed(notice.files)): \(notice.text)") }
  }
}
