import Columns
import Primitives

/// The dotted names in some JSON, in the order in which they first appear.
final class JSONKeys {
  private var interner = StringInterner(reservingNull: false)
  private var haveValues: [Bool] = []

  /// Goes through a whole file, since a key may first appear in its last row.
  static func names(in file: TextFile, isArray: Bool, tuning: ReadTuning, job: Job) throws -> [String] {
    let chunker = try Chunker(file, tuning: tuning)
    let chunks = Pieces<JSONKeys> {
      guard let chunk = try chunker.next() else { return nil }
      job.progress(
        "finding the keys of \(file.input.name)", chunker.originOffset, file.input.origin.byteCount)
      return { try JSONKeys(in: chunk, isArray: isArray) }
    }
    let keys = JSONKeys()
    try job.workers.run(chunks) { found in
      let names = found.interner.strings
      for index in 0..<names.count where !keys.add(names[index], hasValue: found.haveValues[index]) {
        throw SheafError.data("\(file.input.name): \(tooManyProblem)")
      }
    }
    return keys.columnNames
  }

  private static let tooManyProblem =
    "there are more than \(maximumColumnCount) different keys, which is the limit; give each row an object of its own"

  private init() {}

  private init(in chunk: Chunk, isArray: Bool) throws {
    var parser = JSONParser(chunk, isArray: isArray)
    func visit(name: Bytes, value: Cell, offset: Int) throws(JSONParser.Fault) {
      guard add(name, hasValue: !value.isNull) else {
        throw .init(offset: offset, problem: Self.tooManyProblem)
      }
    }
    while parser.readRecord(visit: visit) {}
    if let error = parser.findings.error { throw error }
  }

  /// Returns `false` if there are too many names.
  private func add(_ name: Bytes, hasValue: Bool) -> Bool {
    if let code = interner.existingCode(for: name) {
      if hasValue, !haveValues[Int(code)] { haveValues[Int(code)] = true }
      return true
    }
    _ = interner.codes(for: StringArray(count: 1) { _ in name })
    haveValues.append(hasValue)
    return haveValues.count <= maximumColumnCount
  }

  /// Leaves out a key that only ever holds objects and nulls.
  private var columnNames: [String] {
    let names = interner.strings
    var isParent = Array(repeating: false, count: names.count)
    for name in (0..<names.count).lazy.map({ names[$0] }) {
      for end in name.indices where name[end] == UInt8(ascii: ".") {
        if let code = interner.existingCode(for: Bytes(rebasing: name[..<end])) { isParent[Int(code)] = true }
      }
    }
    return (0..<names.count).filter { haveValues[$0] || !isParent[$0] }.map {
      String(decoding: names[$0], as: UTF8.self)
    }
  }
}
