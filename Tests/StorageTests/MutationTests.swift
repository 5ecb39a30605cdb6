import Columns
import Encodings
import FuzzTargets
import Primitives
import Storage
import TestSupport
import Testing

/// A small store in the form that `fuzzStore` takes.
private func seedInput(forcing encoding: IntegerEncoding) throws -> [UInt8] {
  var tuning = StoreTuning.tiny
  (tuning.encoder, tuning.dictionaryTrialEntries) = (VectorEncoder(forcing: encoding), 10)
  let schema = [Field("key", .text), Field("kind", .text), Field("price", .float), Field("on", .bool)]
  let rows = (0..<21).map { (n: Int) -> [Value] in
    let kind: Value = n % 4 == 0 ? .null : .text("k\(n % 3)")
    let price: Double = n == 7 ? .pi : Double(n) / 4
    let flag: Value = n % 5 == 0 ? .null : .integer(Int64(n % 2))
    return [.text("a key that compresses \(n)"), kind, .float(price), flag]
  }
  let files = MemoryFileSystem()
  try Store.inMemory(files, tuning: tuning).append(schema, rows.prefix(3) + rows, unique: ["key"])
  let contents = try files.contents()
  let manifest = contents["sheaf.manifest"]!
  return [UInt8(manifest.count & 255), UInt8(manifest.count >> 8)] + manifest + contents["000001.sheafpart"]!
}

@Test(arguments: IntegerEncoding.allCases)
func aForgedStoreGivesOnlyErrorsForUsers(encoding: IntegerEncoding) throws {
  let seed = try seedInput(forcing: encoding)
  try exerciseStore(seed)
  var random = SeededRandom(seed: Int(encoding.rawValue))
  var messages: Set<String> = []
  for _ in 0..<200 {
    var bytes = seed
    for _ in 0..<random.int(1...3) {
      let place = random.int(14...bytes.count - 1)
      bytes[place] = random.pick([0, 1, 4, 64, 127, 255, bytes[place] &+ 1, bytes[place] ^ 128])
    }
    do { try exerciseStore(bytes) } catch let error as SheafError { messages.insert(error.description) }
  }
  #expect(messages.count { !$0.contains("checksum") } > 15)
}
