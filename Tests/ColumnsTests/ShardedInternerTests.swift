import SheafColumns
import SheafPrimitives
import SheafTestSupport
import Testing

struct ShardedInternerTests {
  /// Every batch is searched before the first is numbered, as when many threads run ahead of a slow one.
  @Test(arguments: [1, 40, 200_000], 0..<3)
  func numbersStringsAsTheyAreFirstSeen(valueCount: Int, seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let batches = [0, 1, 700, min(valueCount, 150_000), 3].map { count in
      (0..<count).map { _ -> Value in
        let number = Int.random(in: 0...valueCount, using: &random)
        return number == 0 ? .null : .text(String(repeating: "word \(number)", count: number % 5))
      }
    }
    let interner = ShardedInterner()
    let searched = try batches.map { values in
      let vector = Vector(.text, of: values)
      let batch = ShardedStrings(try vector.strings(), validity: vector.validity)
      return (batch, (0..<ShardedInterner.shardCount).map { interner.search(shard: $0, for: batch) })
    }

    var codes: [Value: UInt32] = [.null: 0]
    var entries = [Value.text("")]
    for (values, (batch, findings)) in zip(batches, searched) {
      for value in values where codes[value] == nil {
        codes[value] = UInt32(entries.count)
        entries.append(value)
      }
      interner.number(ShardedInterner.Newcomers(among: batch, findings: findings))
      #expect(Array(interner.entries.codes(of: batch, findings: findings)) == values.map { codes[$0]! })
      let strings = interner.entries.strings(withCodes: 0..<interner.entries.count)
      #expect((0..<strings.count).map { Value.string(Array(strings[$0])) } == entries)
    }
  }
}
