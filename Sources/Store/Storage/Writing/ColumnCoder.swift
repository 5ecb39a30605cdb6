import SheafColumns
import SheafPrimitives

/// Leads the turns of one `SegmentWriter` through the dictionary of one column. Any thread may use it.
final class ColumnCoder {
  let builder: DictionaryBuilder
  private let shards = (0..<ShardedInterner.shardCount).map { _ in Turnstile() }
  private let numbering = Turnstile()
  /// Never refused, since where a dictionary closes must not depend on timing.
  private let reservation: Reservation
  private let tuning: StoreTuning

  /// What a turn has learnt.
  struct Outcome {
    /// `nil` if the dictionary is closed.
    var coded: (text: TextToCode, codes: Buffer<UInt32>)?
    /// The dictionary's memory after this turn.
    var byteCount = 0
    /// Present if this turn closed the dictionary.
    var closingBlocks: DictionaryBuilder.UnwrittenBlocks?
  }

  init(builder: DictionaryBuilder, tuning: StoreTuning, memory: MemoryBudget) {
    self.builder = builder
    self.tuning = tuning
    reservation = Reservation(in: .waiting, of: memory)
  }

  var turnstiles: [Turnstile] { shards + [numbering] }

  /// Codes a turn's rows, unless the dictionary is closed, or has outgrown `limitBytes` and is closed now.
  func code(_ vectors: [Vector], turn: Int, limitBytes: Int) throws -> Outcome {
    guard let (interner, entryCount) = builder.openInterner else {
      for turnstile in shards { try turnstile.pass(turn) {} }
      return try numbering.pass(turn) { Outcome() }
    }
    let text = try TextToCode(vectors, knownValueCount: entryCount)
    let batch = ShardedStrings(text.strings, validity: text.validity)
    let findings = try shards.indices.map { shard in
      try shards[shard].pass(turn) { interner.search(shard: shard, for: batch) }
    }
    let newcomers = ShardedInterner.Newcomers(among: batch, findings: findings)
    var outcome = Outcome()
    let entries = try numbering.pass(turn) {
      outcome.closingBlocks = builder.closeIfDue(limitBytes: limitBytes, tuning: tuning)
      let entries = builder.number(newcomers, valueCount: text.valueCount)
      outcome.byteCount = entries?.byteCount ?? 0
      reservation.resize(to: outcome.byteCount)
      return entries
    }
    outcome.coded = entries.map { (text, $0.codes(of: batch, findings: findings).gathered(text.places)) }
    return outcome
  }
}
