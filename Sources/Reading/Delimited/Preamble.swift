import Columns
import Primitives

/// What stands before the rows of delimited text: a `sep=` line, titles and the header.
struct Preamble {
  /// Fixed, so that the guesses depend on nothing but the file.
  private static let sampleBytes = 64 << 10

  private let window: TextWindow
  private let fileName: String
  private let settings: ReadSettings
  private(set) var dialect = Dialect(delimiter: .comma)
  private(set) var names: [String] = []
  private(set) var encoding: ByteEncoding?
  /// The line at the window's start.
  private(set) var line: Int
  private(set) var notices: [String] = []

  /// Leaves the window at the first row.
  init(_ window: TextWindow, of input: TextInput, line: Int, format: FileFormat?, settings: ReadSettings)
    throws
  {
    self.window = window
    self.settings = settings
    fileName = input.name
    encoding = input.encoding
    self.line = line
    let announced = try takeSeparatorLine()
    let given = settings.delimiter ?? (settings.format == .tsv ? .tab : announced)
    let usual = given ?? (format == .tsv ? .tab : .comma)
    var sample = try takeSample(delimiter: usual)
    if given == nil { sample = bestSample(usual: sample) }
    try adopt(sample)
    if sample.delimiter != usual, names.count > 1 {
      let name = sample.delimiter == .tab ? "tabs" : "\"\(Unicode.Scalar(sample.delimiter))\""
      notices.append("read as separated by \(name); --delimiter gives another separator")
    }
  }

  private var options: ReadOptions { settings.options }

  /// Excel's `sep=;`, which it may itself have saved in quotes or with more separators after it.
  private mutating func takeSeparatorLine() throws -> UInt8? {
    try window.fill(to: Self.sampleBytes)
    let text = window.bytes.prefix { !$0.isLineEnd }.filter { $0 != .quote }
    guard !options.exact, text.count >= 5, text.prefix(4).elementsEqual("sep=".utf8, by: { $0 | 32 == $1 }),
      text[4] < 0x80, !text[4].isLetter, !text[4].isDigit,
      text[5...].allSatisfy({ $0 == text[4] || $0 == .space })
    else { return nil }
    line += try window.skipLines(1)
    return text[4]
  }

  /// Widens the window until it holds a header and a row, or all there is.
  private mutating func takeSample(delimiter: UInt8) throws -> Sample {
    var byteCount = Self.sampleBytes
    while true {
      try window.fill(to: byteCount)
      let sample = sample(delimiter: delimiter)
      if let blanks = sample.records.last, sample.header == nil {
        try skip(blanks.range.upperBound)
      } else if !sample.rows.isEmpty || window.isAtEnd || byteCount > settings.tuning.mostRowBytes
        || sample.records.count > Sample.mostRecords
      {
        return sample
      } else {
        byteCount = min(4 * byteCount, settings.tuning.mostRowBytes + 2)
      }
    }
  }

  private func sample(delimiter: UInt8) -> Sample {
    let bytes = window.bytes.elements
    let text = !window.isAtEnd && bytes.last == .carriageReturn ? Bytes(rebasing: bytes.dropLast()) : bytes
    let dialect = Dialect(delimiter: delimiter, isPadded: !options.exact && delimiter != .space)
    return Sample(text, dialect: dialect, settings: settings)
  }

  /// Of delimiters that fit equally well, the rarer in ordinary text is the likelier.
  private func bestSample(usual: Sample) -> Sample {
    let order: [UInt8] =
      (options.exact ? [usual.delimiter] : []) + [.tab, .semicolon, .comma, UInt8(ascii: "|")]
    let start = window.bytes.prefix(Self.sampleBytes)
    let samples = order.filter(start.contains).map { $0 == usual.delimiter ? usual : sample(delimiter: $0) }
    let ranks = samples.map { ($0.fit, -$0.headerIndex) }
    if let best = ranks.indices.max(by: { ranks[$0] < ranks[$1] }), ranks[best].0 > 0 { return samples[best] }
    // One column, whose commas may be those of numbers.
    guard usual.delimiter == .comma, !options.exact, usual.header?.fields.count == 1,
      usual.rows.contains(where: { $0.fields.count > 1 })
    else { return usual }
    let undivided = sample(delimiter: .semicolon)
    return undivided.rows.allSatisfy { $0.holdsValue(at: 0) || ValueReader.isGap($0.fields[0]) }
      ? undivided : usual
  }

  private mutating func adopt(_ sample: Sample) throws {
    dialect.delimiter = sample.delimiter
    guard let header = sample.header else { return try checkThatNothingIsLeft() }
    let titles = sample.records[..<sample.headerIndex].filter { !$0.isBlank }
    dialect.isFenced = titles.last?.fields[0].starts(with: "```".utf8) ?? false
    dialect.isPadded = !options.exact && sample.delimiter != .space && header.isPadded
    dialect.doubtsPoints = sample.delimiter == .semicolon || sample.showsDecimalCommas
    if dialect.isPadded { notices.append("trimmed the spaces around separators; --exact keeps them") }
    let text = window.bytes
    let skippedCount = text.elements.lineEndCount(in: 0..<header.range.lowerBound)
    if skippedCount > 0 {
      notices.append("skipped \(counted(skippedCount, "line")) above the table; --skip says how many to skip")
    }
    let place = Place(file: fileName, line: line + skippedCount)
    var width = header.fields.count
    while !options.exact, width > 1,
      header.fields[width - 1].withoutOuterSpace.count(where: { $0 != .quote }) == 0,
      sample.rows.allSatisfy({
        $0.fields.count < width || !$0.fields[width - 1].contains { $0 != .quote && $0 != .space }
      }),
      width <= FieldIndex.mostFields
    {
      width -= 1
    }
    dialect.hasTrailingSeparators = width < header.fields.count
    if dialect.hasTrailingSeparators {
      notices.append("ignored the separators that end the lines; --exact keeps them")
    }
    guard width <= maximumColumnCount else { throw place.error(Self.tooWideProblem) }

    if options.noHeader {
      names = (0..<width).map { "column\($0)" }
      return try skip(header.range.lowerBound)
    }
    encoding = encoding ?? ByteEncoding(guessingFrom: text.slice(header.range).elements)
    let written = try header.fields[..<width].map { try name(in: $0, at: place) }
    names = written.withDistinctNames
    let changes = zip(written, names).filter { !$0.isEmpty && $0 != $1 }.map {
      "\(quoted($0)) to \(quoted($1))"
    }
    if !changes.isEmpty { notices.append("renamed the repeated column \(listed(changes))") }
    guard !options.exact else { return try skip(header.range.upperBound) }
    if (0..<width).allSatisfy(header.holdsValue) {
      notices.append(
        "took the values on line \(place.line) for the columns' names; --no-header reads them as a row")
    } else if width > 1 {
      let line = (encoding ?? .utf8).decode(text.slice(header.range)).text
      dialect.header = withExtendedLifetime(line) {
        HeaderLine(line.elements, namesValues: sample.namesValues)
      }
    }
    let rule = width > 1 ? sample.ruleBelowHeader : nil
    if rule != nil { notices.append("skipped the line of dashes below the header; --exact keeps it") }
    try skip((rule ?? header).range.upperBound)
  }

  private static let tooWideProblem =
    "there are more than \(maximumColumnCount) columns, which is the limit; if that is wrong, give --delimiter"

  private func checkThatNothingIsLeft() throws {
    guard !window.bytes.isEmpty else { return }
    let place = Place(file: fileName, line: line)
    if window.bytes.count(where: { $0 == dialect.delimiter }) >= maximumColumnCount,
      !window.bytes.contains(.quote)
    {
      throw place.error(Self.tooWideProblem)
    }
    throw place.error(
      window.isAtEnd
        ? "a quote in the header is never closed; close it, or pass over the line with --skip"
        : DelimitedSplitter.tooLongProblem(limitBytes: settings.tuning.mostRowBytes))
  }

  private mutating func skip(_ count: Int) throws {
    line += window.bytes.elements.lineEndCount(in: 0..<count)
    try window.skip(to: window.offset + count)
  }

  private func name(in field: Bytes, at place: Place) throws -> String {
    guard options.exact || !field.contains(0) else {
      throw place.error(
        "this is not text, since it holds zero bytes; if it is, name its encoding with --encoding")
    }
    var bytes = Buffer(options.exact ? field : field.withoutOuterSpace)
    if bytes.first == .quote {
      let content = Buffer<UInt8>(uninitialized: bytes.count)
      if let count = bytes.elements.unquote(into: content.start) {
        bytes = content.slice(0..<count)
      } else if bytes.contains(where: { $0 == dialect.delimiter || $0.isLineEnd }) {
        throw place.error("a quote in the header is not closed at its field's end; close it, or give --skip")
      }
    }
    let decoded = (encoding ?? .utf8).decode(bytes)
    guard decoded.faultOffset == nil else { throw place.error((encoding ?? .utf8).problem) }
    return String(
      decoding: options.exact ? decoded.text.elements : decoded.text.elements.withoutOuterSpace, as: UTF8.self
    )
  }
}
