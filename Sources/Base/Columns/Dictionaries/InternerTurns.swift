import SheafPrimitives

/// Leads numbered batches of strings through a `ShardedInterner`, each on a thread of its own.
package struct InternerTurns: Sendable {
  private let shards = (0..<ShardedInterner.shardCount).map { _ in Turnstile() }
  private let numbering = Turnstile()

  package init() {}

  /// All have to be closed after a batch that fails.
  package var turnstiles: [Turnstile] { shards + [numbering] }

  /// `number` runs in the batch's last turn. It numbers the newcomers and gives the entries, or else declines.
  package func codes(
    for strings: StringArray, validity: Validity?, in interner: ShardedInterner, turn: Int,
    number: (ShardedInterner.Newcomers) -> ShardedInterner.Entries?
  ) throws -> Buffer<UInt32>? {
    let batch = ShardedStrings(strings, validity: validity)
    let findings = try shards.indices.map { shard in
      try shards[shard].pass(turn) { interner.search(shard: shard, for: batch) }
    }
    let newcomers = ShardedInterner.Newcomers(among: batch, findings: findings)
    return try numbering.pass(turn) { number(newcomers) }?.codes(of: batch, findings: findings)
  }

  /// Like `codes`, but no shard is searched until all earlier batches are numbered and `isWanted` agrees.
  package func codesInOneTurn(
    for strings: StringArray, validity: Validity?, in interner: ShardedInterner, turn: Int,
    isWanted: () -> Bool,
    number: (ShardedInterner.Newcomers) -> ShardedInterner.Entries?
  ) throws -> Buffer<UInt32>? {
    for shard in shards { try shard.pass(turn) {} }
    return try numbering.pass(turn) {
      guard isWanted() else { return nil }
      let batch = ShardedStrings(strings, validity: validity)
      let findings = shards.indices.map { interner.search(shard: $0, for: batch) }
      return number(ShardedInterner.Newcomers(among: batch, findings: findings))?.codes(
        of: batch, findings: findings)
    }
  }

  /// For a batch that has nothing to look up.
  package func skip(turn: Int) throws {
    for turnstile in turnstiles { try turnstile.pass(turn) {} }
  }
}

extension StringDictionary {
  /// The strings of all pieces in first-seen order, and the codes of each piece. All workers take part.
  package static func coding(_ pieces: Pieces<Vector>, using workers: Workers) throws -> (
    dictionary: StringDictionary, codes: [Buffer<UInt32>]
  ) {
    let interner = ShardedInterner()
    let turns = InternerTurns()
    let coded = pieces.mapNumbered { turn, compute in
      try Turnstile.closing(turns.turnstiles, after: turn) {
        let vector = try compute()
        return try turns.codes(
          for: vector.strings(), validity: vector.validity, in: interner, turn: turn, number: interner.number)!
      }
    }
    let codes = try workers.collect(coded)
    let entries = interner.entries
    let dictionary = StringDictionary(count: entries.count) { block in
      entries.strings(withCodes: block * entriesPerBlock..<min((block + 1) * entriesPerBlock, entries.count))
    }
    return (dictionary, codes)
  }
}
