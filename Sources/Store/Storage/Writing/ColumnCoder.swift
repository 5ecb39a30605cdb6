import SheafColumns
import SheafPrimitives

/// Leads the turns of one `SegmentWriter` through the dictionary of one column. Any thread may use it.
final class ColumnCoder {
  let builder: DictionaryBuilder
  let turns = InternerTurns()
  /// Never refused, since where a dictionary closes must not depend on timing.
  private let reservation: Reservation
  private let tuning: StoreTuning
  /// Turns that overlap add their text before they learn that the dictionary is full.
  private let overlapsTurns: Bool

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
    overlapsTurns = !memory.needsShortSegments
    reservation = Reservation(in: .waiting, of: memory)
  }

  /// Codes a turn's rows, unless the dictionary is closed, or has outgrown `limitBytes` and is closed now.
  func code(_ vectors: [Vector], turn: Int, limitBytes: Int) throws -> Outcome {
    var outcome = Outcome()
    guard let (interner, entryCount) = builder.openInterner else {
      try turns.skip(turn: turn)
      return outcome
    }
    let text = try TextToCode(vectors, knownValueCount: entryCount)
    func staysOpen() -> Bool {
      if let blocks = builder.closeIfDue(limitBytes: limitBytes, tuning: tuning) {
        outcome.closingBlocks = blocks
      }
      guard builder.openInterner == nil else { return true }
      reservation.resize(to: 0)
      return false
    }
    func number(_ newcomers: ShardedInterner.Newcomers) -> ShardedInterner.Entries? {
      guard staysOpen(), let entries = builder.number(newcomers, valueCount: text.valueCount) else {
        return nil
      }
      outcome.byteCount = entries.byteCount
      reservation.resize(to: entries.byteCount)
      return entries
    }
    let (strings, validity) = (text.strings, text.validity)
    let codes =
      try overlapsTurns
      ? turns.codes(for: strings, validity: validity, in: interner, turn: turn, number: number)
      : turns.codesInOneTurn(
        for: strings, validity: validity, in: interner, turn: turn, isWanted: staysOpen, number: number)
    outcome.coded = codes.map { (text, $0.gathered(text.places)) }
    return outcome
  }
}
