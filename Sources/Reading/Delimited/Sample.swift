import Columns
import Primitives
import Spelling

/// The first records of a file, split by one delimiter, and where the table starts among them.
struct Sample {
  struct Record {
    /// As they are written.
    let fields: [Bytes]
    let range: Range<Int>
    /// The fields that hold anything.
    let filledCount: Int

    var isBlank: Bool { filledCount == 0 }
    var isComment: Bool { fields[0].first == UInt8(ascii: "#") }

    /// Whether most separators have a space beside them.
    var isPadded: Bool {
      2 * zip(fields, fields.dropFirst()).count { $0.last == .space || $1.first == .space }
        >= max(fields.count, 1)
    }

    func holdsValue(at column: Int) -> Bool { column < fields.count && fields[column].bare.isNumberOrDate }
  }

  /// Enough to see past a long preamble.
  static let mostRecords = 100

  let delimiter: UInt8
  private(set) var records: [Record] = []
  /// The record with the names, or without a header the first row. `records.count` if there is none.
  private(set) var headerIndex = 0

  /// `text` must outlive the sample.
  init(_ text: Bytes, dialect: Dialect, settings: ReadSettings) {
    delimiter = dialect.delimiter
    var index = FieldIndex(text, dialect: dialect, blockBytes: 4 << 10, usesAVX2: settings.tuning.usesAVX2)
    var (start, filledRecordCount) = (0, 0)
    while start < text.count, filledRecordCount < Self.mostRecords {
      index.index(Bytes(rebasing: text[start...]))
      guard index.summary.record_count > 0 else { break }
      index.forEachRecord { record in
        let fields = (0..<Int(record.fieldCount)).map { index.field(of: record, column: $0) }
        let range = start + index.start(of: record)..<start + index.next(after: record)
        records.append(Record(fields: fields, range: range, filledCount: fields.count { !$0.bare.isEmpty }))
        filledRecordCount += records[records.count - 1].isBlank ? 0 : 1
        return filledRecordCount < Self.mostRecords
      }
      start += index.byteCount
    }
    guard !settings.options.exact else { return }
    headerIndex = records.firstIndex { !$0.isBlank } ?? records.count
    if settings.options.skip == nil, !settings.options.noHeader {
      headerIndex = headerBelowTitle ?? headerIndex
    }
  }

  var header: Record? { headerIndex < records.count ? records[headerIndex] : nil }
  var rows: [Record] { records.dropFirst(headerIndex + 1).filter { !$0.isBlank } }

  /// From 0 to 1, how well the delimiter makes a table of several columns.
  var fit: Double {
    guard let header, header.fields.count > 1 else { return 0 }
    let (width, rows) = (header.fields.count, rows)
    guard !rows.isEmpty else { return 1 - 1 / Double(width) }
    let points = rows.map { row in
      row.fields.count >= width && row.fields[width...].allSatisfy(\.bare.isEmpty)
        ? 1 : row.fields.count > 1 ? 0.5 : 0
    }
    return points.reduce(0, +) / Double(rows.count)
  }

  /// The dashes with which Markdown and database shells underline a header.
  var ruleBelowHeader: Record? {
    guard let next = records.dropFirst(headerIndex + 1).first else { return nil }
    let isRule =
      next.fields.allSatisfy { $0.allSatisfy("-+: ".utf8.contains) }
      && next.fields.contains { $0.count { $0 == UInt8(ascii: "-") } >= 3 }
    return isRule ? next : nil
  }

  /// Whether some column has a name above numbers or dates.
  var namesValues: Bool {
    guard let header, case let rows = rows, !rows.isEmpty else { return false }
    return header.fields.indices.contains { column in
      !header.holdsValue(at: column) && 2 * rows.count { $0.holdsValue(at: column) } >= rows.count
    }
  }

  /// Whether some column holds numbers that make sense only with a decimal comma.
  var showsDecimalCommas: Bool {
    let rows = records.dropFirst(headerIndex).filter { !$0.isBlank }
    return (0..<(header?.fields.count ?? 0)).contains { column in
      let values = rows.lazy.filter { column < $0.fields.count }.map { $0.fields[column].bare }
      return values.contains {
        $0.contains(.comma) && $0.isNumber(withMark: .comma) && !$0.isNumber(withMark: .point)
      } && values.dropFirst().allSatisfy { ValueReader.isGap($0) || $0.isNumber(withMark: .comma) }
    }
  }

  /// A record further down is the header if all above it are much emptier, and something else speaks
  /// for it too. Otherwise a short header would lose its place to the first row.
  private var headerBelowTitle: Int? {
    let filled = records.indices.filter { !records[$0].isBlank }
    for (rank, index) in filled.enumerated().dropFirst().prefix(Self.mostRecords / 2) {
      let (header, above) = (records[index], filled[..<rank].map { records[$0] })
      let followsGap = records[index - 1].isBlank
      let isBelowTitles = above.allSatisfy { line in
        line.fields[0].starts(with: "# ".utf8) || line.filledCount * 2 <= header.filledCount
          || (followsGap || line.isComment) && line.filledCount < header.filledCount
      }
      guard isBelowTitles, !header.isComment || header.filledCount > 1,
        !header.fields[0].starts(with: "# ".utf8)
      else { continue }
      let below = filled[(rank + 1)...].map { records[$0] }
      guard 2 * below.count(where: { $0.filledCount >= 2 * header.filledCount }) <= below.count,
        2 * below.count(where: { $0.fields.count > header.fields.count + 1 }) <= below.count
      else { continue }
      let areAllNames = !header.fields.indices.contains(where: header.holdsValue)
      let namesValues = header.fields.indices.contains { column in
        2 * below.count { $0.holdsValue(at: column) } > below.count
      }
      let isSetApart = above.allSatisfy {
        $0.isComment || $0.fields[0].starts(with: "```".utf8)
          || $0.fields.count == 1 && header.filledCount > 2 && !header.isPadded
      }
      if areAllNames && namesValues
        || (followsGap && !below.isEmpty || isSetApart) && !header.holdsValue(at: 0)
      {
        return index
      }
    }
    return nil
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// A field without its spaces and outer quotes, which is near enough for a guess.
  fileprivate var bare: Bytes {
    let text = withoutOuterSpace
    return text.count >= 2 && text.first == .quote && text.last == .quote
      ? Bytes(rebasing: text[1..<text.count - 1]) : text
  }

  fileprivate func isNumber(withMark mark: UInt8) -> Bool {
    RegionalNumber.withPlainSpelling(of: self, decimalMark: mark) { Parse.float($0).map { _ in 0 } } != nil
  }

  fileprivate var isNumberOrDate: Bool {
    contains(where: \.isDigit)
      && (isNumber(withMark: .point) || isNumber(withMark: .comma) || Parse.time(self) != nil
        || RegionalDate.resemblesDate(self))
  }
}
