import SheafColumns
import SheafEncodings
import SheafPrimitives

/// Extends the dictionary of one column. It can be kept from one commit to the next.
///
/// For one thread at a time, apart from `openInterner`, and from `write` once it is closed.
final class DictionaryBuilder {
  /// When more of the values than this are distinct, codes save nothing and cost a look-up each.
  private static let greatestDistinctShare = 0.97
  /// Leaves codes, and the interner's slots, well within 32 bits.
  private static let mostEntries = 1 << 30
  /// Blocks that are compressed alike: enough to repay the study of their text, few enough to follow its drift.
  private static let mostBlocksPerRun = 32
  /// Long entries make shorter runs, since a run is in memory twice while it is encoded.
  private static let mostRunBytes = 8 << 20

  /// The blocks from `firstBlock` on, which are encoded as they are taken.
  struct UnwrittenBlocks {
    fileprivate let firstBlock: Int
    fileprivate let runs: Pieces<[EncodedBlock]>
  }

  /// What is on file, once the blocks from `closeIfDue` are written.
  private var record = DictionaryRecord()
  private var parts: PartFiles?
  private let open = Locked<(interner: ShardedInterner, entryCount: Int)?>((ShardedInterner(), 1))

  /// With the number of entries that it had a moment ago. `nil` once the dictionary is closed.
  var openInterner: (interner: ShardedInterner, entryCount: Int)? { open.withLock { $0 } }

  private var interner: ShardedInterner? { openInterner?.interner }

  /// Goes on from a dictionary that begins with the entries that this builder knows.
  func resume(from record: DictionaryRecord, in parts: PartFiles) {
    self.record = record
    self.parts = parts
    open.withLock { $0 = record.isOpen ? $0 ?? (ShardedInterner(), 1) : nil }
  }

  /// Gets ready for more entries, or closes a dictionary that will take none. Returns the memory that it holds.
  func prepare(limitBytes: Int, tuning: StoreTuning) throws -> Int {
    guard let interner else { return 0 }
    guard !isExhausted(entryCount: record.entryCount, tuning: tuning), try loadEntries(limitBytes: limitBytes)
    else {
      close()
      return 0
    }
    return interner.entries.byteCount
  }

  /// If it closes the dictionary, the entries that are not on file. Writing them frees its memory.
  func closeIfDue(limitBytes: Int, tuning: StoreTuning) -> UnwrittenBlocks? {
    guard let entries = interner?.entries,
      entries.byteCount > limitBytes || isExhausted(entryCount: entries.count, tuning: tuning)
    else { return nil }
    let blocks = unwrittenBlocks(using: tuning.encoder)
    record.entryCount = entries.count
    close()
    return blocks
  }

  /// Adds the new entries among so many values. Returns all entries, or `nil` if the dictionary is closed.
  func number(_ newcomers: ShardedInterner.Newcomers, valueCount: Int) -> ShardedInterner.Entries? {
    guard let entries = interner?.number(newcomers) else { return nil }
    record.lookUpCount += valueCount
    open.withLock { $0?.entryCount = entries.count }
    return entries
  }

  func write(_ blocks: UnwrittenBlocks, to part: PartWriter, workers: Workers = Workers(count: 1)) throws {
    record.blocks.removeSubrange(blocks.firstBlock...)
    try workers.run(blocks.runs) { record.blocks += try $0.map(part.add) }
  }

  /// Writes the new entries, and with them the block that was not full.
  func finish(to part: PartWriter, using encoder: VectorEncoder, workers: Workers) throws -> DictionaryRecord
  {
    let entryCount = max(record.entryCount, interner?.entries.count ?? 0)
    let isLong = entryCount - record.entryCount > Self.mostBlocksPerRun * StringDictionary.entriesPerBlock
    try write(unwrittenBlocks(using: encoder), to: part, workers: isLong ? workers : Workers(count: 1))
    record.entryCount = entryCount
    parts = nil
    return record
  }

  /// Brings the interner up to what is on file, and says whether it is within the limit.
  func loadEntries(limitBytes: Int) throws -> Bool {
    let interner = interner ?? ShardedInterner()
    var isWithinLimit: Bool { interner.entries.byteCount <= limitBytes }
    guard interner.entries.count < record.entryCount, let parts else { return isWithinLimit }
    let stored = parts.dictionary(record)
    while interner.entries.count < stored.count, isWithinLimit {
      let loadedCount = interner.entries.count
      let (block, known) = loadedCount.quotientAndRemainder(dividingBy: StringDictionary.entriesPerBlock)
      let entries = try stored.passingBlock(block)
      interner.add(entries.slice(known..<entries.count))
      guard interner.entries.count == loadedCount + entries.count - known else {
        throw SheafError.damaged(parts.name(of: record.blocks[block]), "a dictionary repeats an entry")
      }
    }
    open.withLock { $0?.entryCount = interner.entries.count }
    return isWithinLimit
  }

  /// Whether codes no longer pay, or there are no more.
  private func isExhausted(entryCount: Int, tuning: StoreTuning) -> Bool {
    let isNearlyUnique =
      entryCount >= tuning.dictionaryTrialEntries
      && Double(entryCount) > Self.greatestDistinctShare * Double(record.lookUpCount)
    return isNearlyUnique || entryCount >= Self.mostEntries
  }

  private func close() {
    record.isOpen = false
    open.withLock { $0 = nil }
  }

  private func unwrittenBlocks(using encoder: VectorEncoder) -> UnwrittenBlocks {
    guard let entries = interner?.entries, entries.count > record.entryCount else {
      return UnwrittenBlocks(firstBlock: record.blocks.count, runs: Pieces([]))
    }
    let blockSize = StringDictionary.entriesPerBlock
    let firstBlock = record.entryCount / blockSize
    let blockBytes = max(1, entries.textByteCount / entries.count) * blockSize
    let blocksPerRun = max(1, min(Self.mostBlocksPerRun, Self.mostRunBytes / blockBytes))
    let runs = (firstBlock * blockSize..<entries.count).split(every: blocksPerRun * blockSize)
    let encoded = Pieces(runs).map { run in
      encoder.encode(entries: entries.strings(withCodes: run), blockSize: blockSize).map { EncodedBlock($0) }
    }
    return UnwrittenBlocks(firstBlock: firstBlock, runs: encoded)
  }
}
