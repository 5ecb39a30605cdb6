import SheafColumns
import SheafPrimitives

/// Leads the turns of one `SegmentWriter` through the dictionary of one column. Any thread may use it.
final class ColumnCoder {
  let builder: DictionaryBuilder
  let turns = InternerTurns()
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

  /// Codes a turn's rows, unless the dictionary is closed, or has outgrown `limitBytes` and is closed now.
  func code(_ vectors: [Vector], turn: Int, limitBytes: Int) throws -> Outcome {
    var outcome = Outcome()
    guard let (interner, entryCount) = builder.openInterner else {
      try turns.skip(turn: turn)
      return outcome
    }
    let text = try TextToCode(vectors, knownValueCount: entryCount)
    let codes = try turns.codes(for: text.strings, validity: text.validity, in: interner, turn: turn) {
      newcomers in
      outcome.closingBlocks = builder.closeIfDue(limitBytes: limitBytes, tuning: tuning)
      let entries = builder.number(newcomers, valueCount: text.valueCount)
      outcome.byteCount = entries?.byteCount ?? 0
      reservation.resize(to: outcome.byteCount)
      return entries
    }
    outcome.coded = codes.map { (text, $0.gathered(text.places)) }
    return outcome
  }
}
