import Columns
import Primitives

/// The dotted names in some JSON, in the order in which they first appear.
final class JSONKeys {
  private var interner = StringInterner(reservingNull: false)
  private var haveValues: [Bool] = []
  private var rowCount = 0
  /// Whether the first row holds an array of objects, and under which key.
  private var listName: String?

  /// Goes through a whole file, since a key may first appear in its last row.
  static func find(in file: TextFile, isArray: Bool, tuning: ReadTuning, job: Job) throws -> JSONKeys {
    let chunker = try Chunker(file, tuning: tuning)
    let chunks = Pieces<JSONKeys> {
      guard let chunk = try chunker.next() else { return nil }
      job.progress(
        "finding the keys of \(file.input.name)", chunker.originOffset, file.input.origin.byteCount)
      return { try JSONKeys(in: chunk, isArray: isArray) }
    }
    let keys = JSONKeys()
    try job.workers.run(chunks) { found in
      (keys.rowCount, keys.listName) = (keys.rowCount + found.rowCount, keys.listName ?? found.listName)
      let names = found.interner.strings
      for index in 0..<names.count where !keys.add(names[index], hasValue: found.haveValues[index]) {
        throw SheafError.data("\(file.input.name): \(tooManyProblem)")
      }
    }
    return keys
  }

  /// Web services wrap their rows in one object.
  var notice: String? {
    guard rowCount == 1, let listName else { return nil }
    return "one object, and so one row; to read the objects in \(quoted(listName)) as rows, "
      + "pipe that array in, as from jq"
  }

  private static let tooManyProblem =
    "there are more than \(maximumColumnCount) different keys, which is the limit; give each row an object of its own"

  private init() {}

  private init(in chunk: Chunk, isArray: Bool) throws {
    var parser = JSONParser(chunk, isArray: isArray)
    func visit(name: Bytes, value: Cell, offset: Int) throws(JSONParser.Fault) {
      if rowCount == 0, listName == nil, value.text.lazy.filter({ $0 > .space }).starts(with: "[{".utf8) {
        listName = String(decoding: name, as: UTF8.self)
      }
      guard add(name, hasValue: !value.isNull) else {
        throw .init(offset: offset, problem: Self.tooManyProblem)
      }
    }
    while parser.readRecord(visit: visit) { rowCount += 1 }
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
  var columnNames: [String] {
    let names = interner.strings
    var isParent = Array(repeating: false, count: names.count)
    for name in (0..<names.count).lazy.map({ names[$0] }) {
      for end in name.indices where name[end] == .point {
        if let code = interner.existingCode(for: Bytes(rebasing: name[..<end])) { isParent[Int(code)] = true }
      }
    }
    return (0..<names.count).filter { haveValues[$0] || !isParent[$0] }.map {
      String(decoding: names[$0], as: UTF8.self)
    }
  }
}
