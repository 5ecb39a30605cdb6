import SheafPrimitives

/// Distinct strings, numbered by code. Code 0 stands for null, and its entry is empty.
///
/// Entries come in blocks that are loaded when first needed, so a query that only groups by codes
/// loads none. Safe to use from any thread.
package final class StringDictionary: @unchecked Sendable {
  /// Reads a block as it is stored, or gives `nil` if its form is of no use until it is unpacked.
  package typealias PackedLoader = @Sendable (_ block: Int) throws -> (any PackedEntries)?

  /// Small enough that one value is cheap to load, large enough to compress well.
  package static let entriesPerBlock = DictionaryEntries.entriesPerBlock

  /// How many codes there are, counting null's.
  package let count: Int
  private let load: @Sendable (Int) throws -> StringArray
  private let blocks: [Locked<StringArray?>]
  private let loadPacked: PackedLoader?
  private let picker: EntryPicker?
  private let loading: SharedTasks
  private let entries: DictionaryEntries
  private let shelved: ShelvedEntries?
  private let estimate = Locked<Int?>(nil)
  /// All the entries, if they came in one piece.
  private var whole: StringArray?

  /// `load` returns a block's entries: `entriesPerBlock` of them, or fewer for the last.
  /// Without a `shelf`, every block that is looked up stays in memory.
  package init(
    count: Int, shelf: DictionaryShelf? = nil, load: @escaping @Sendable (_ block: Int) throws -> StringArray,
    loadPacked: PackedLoader? = nil
  ) {
    self.count = count
    self.loadPacked = loadPacked
    self.load = load
    blocks = (0..<count.dividedRoundingUp(by: Self.entriesPerBlock)).map { _ in Locked(nil) }
    loading = SharedTasks(count: blocks.count)
    entries = DictionaryEntries(blocks: Buffer(uninitialized: blocks.count))
    let isWorthPicking = loadPacked != nil && blocks.count >= EntryPicker.fewestBlocks
    picker = isWorthPicking ? EntryPicker(blockCount: blocks.count, shelf: shelf) : nil
    shelved = shelf.map { [blocks] in ShelvedEntries(blockCount: blocks.count, shelf: $0) }
  }

  /// `strings` must be distinct, apart from the first, which is null's.
  package convenience init(_ strings: StringArray) {
    self.init(count: strings.count) { block in
      let start = block * Self.entriesPerBlock
      return strings.slice(start..<min(start + Self.entriesPerBlock, strings.count))
    }
    whole = strings
  }

  package var blockCount: Int { blocks.count }

  /// The memory that all the entries would take, judged by the middle block.
  package func estimatedByteCount() throws -> Int {
    if let known = estimate.withLock({ $0 }) { return known }
    let sample = try passingBlock((blockCount - 1) / 2)
    let byteCount = count * (8 + sample.usedBytes.count / sample.count)
    estimate.withLock { $0 = byteCount }
    return byteCount
  }

  /// The numbers of the blocks that have these codes' entries, rising.
  package func blocks(holding codes: Buffer<UInt32>) -> [Int] {
    let isNeeded = Buffer<UInt8>(repeating: 0, count: blocks.count)
    for code in codes.elements { isNeeded[Int(code) / DictionaryEntries.entriesPerBlock] = 1 }
    return isNeeded.flaggedRows.map { Int($0) }
  }

  /// A block as it is stored, if that can answer questions.
  package func packedBlock(_ index: Int) throws -> (any PackedEntries)? { try loadPacked?(index) }

  /// Whether so many codes are cheaper to look up one by one than by unpacking their blocks.
  package func picksEntries(forCodeCount count: Int) -> Bool {
    picker != nil && count <= EntryPicker.mostCodes && !loading.areAllDone
  }

  /// The code of a string, if this is a store's dictionary and has it near the start, as it has common ones.
  /// A file's own dictionary may have a string twice.
  package func earlyCode(for string: [UInt8]) throws -> UInt32? {
    guard loadPacked != nil else { return nil }
    let entries = try block(0)
    return string.withUnsafeBufferPointer { string in
      (1..<entries.count).first { entries[$0].equals(string) }.map { UInt32($0) }
    }
  }

  /// A block's entries, which stay in memory from now on.
  package func block(_ index: Int) throws -> StringArray {
    try loading.complete([index], by: keep)
    return try passingBlock(index)
  }

  /// A block's entries for one pass, without keeping them.
  package func passingBlock(_ index: Int) throws -> StringArray {
    try blocks[index].withLock { $0 } ?? load(index)
  }

  /// Loads what `codes` need. The result can look up those codes while the dictionary lives.
  package func entries(for codes: Buffer<UInt32>) throws -> DictionaryEntries {
    if !loading.areAllDone { try loading.complete(blocks(holding: codes), by: keep) }
    return entries
  }

  /// The same, or `nil` if that would take too much memory, or too much time for so few codes. `strings(for:)`
  /// then still works.
  package func entriesWithinLimit(for codes: Buffer<UInt32>) throws -> DictionaryEntries? {
    picksEntries(forCodeCount: codes.count) ? nil : try unshelvedEntries(for: codes)
  }

  package func strings(for codes: Buffer<UInt32>) throws -> StringArray {
    if let whole, codes.elements.enumerated().allSatisfy({ $0 == $1 }) { return whole.slice(0..<codes.count) }
    if let picker, picksEntries(forCodeCount: codes.count) { return try picker.strings(for: codes, in: self) }
    return try unpackedStrings(for: codes)
  }

  func hasUnpacked(block index: Int) -> Bool { blocks[index].withLock { $0 != nil } }

  /// Unpacks the blocks that have these codes' entries.
  func unpackedStrings(for codes: Buffer<UInt32>) throws -> StringArray {
    guard let entries = try unshelvedEntries(for: codes) else {
      return try shelved!.strings(for: codes, in: self)
    }
    return withExtendedLifetime(self) { StringArray(count: codes.count) { entries[codes[$0]] } }
  }

  private func unshelvedEntries(for codes: Buffer<UInt32>) throws -> DictionaryEntries? {
    guard let shelved, !loading.areAllDone else { return try entries(for: codes) }
    try shelved.place(blocksOf: codes, in: self)
    return shelved.isEmpty ? entries : nil
  }

  /// A copy of every entry, null's too.
  package func allStrings(using workers: Workers) throws -> StringArray {
    StringArray(joining: try workers.map(blockCount, passingBlock))
  }

  private func keep(block index: Int) throws {
    let strings = try load(index)
    blocks[index].withLock { $0 = strings }
    entries.blocks[index] = DictionaryEntries.Block(
      offsets: strings.offsets.start, bytes: strings.bytes.start)
  }
}

/// Looks up loaded entries of a `StringDictionary` without locks or reference counting.
@usableFromInline
package struct DictionaryEntries {
  @usableFromInline
  struct Block: BitwiseCopyable {
    @usableFromInline let offsets: UnsafePointer<Int>
    @usableFromInline let bytes: UnsafePointer<UInt8>
  }

  @inlinable static var entriesPerBlock: Int { 2048 }

  @usableFromInline let blocks: Buffer<Block>

  @inlinable
  package subscript(code: UInt32) -> Bytes {
    @inline(__always) get {
      let block = blocks[Int(code) / Self.entriesPerBlock]
      let offset = block.offsets + Int(code) % Self.entriesPerBlock
      return Bytes(start: block.bytes + offset[0], count: offset[1] &- offset[0])
    }
  }
}
