import SheafPrimitives

/// Numbers distinct strings in the order in which they are first seen, with several threads at work at once.
/// Code 0 is left for null.
///
/// A string's hash chooses its *shard*, which gives it an *id*. Each batch of strings takes these steps:
///
///     ShardedStrings  →  search            →  newcomers   →  number    →  codes
///     any thread         in turns, by shard   any thread     in turns     any thread
///
/// Batches must take their turns in the same order at each shard and at `number`. No code depends on the hashes.
package final class ShardedInterner: @unchecked Sendable {
  /// So many threads can look up one column's text, and a shard's share of a segment is still a long batch.
  package static var shardCount: Int { 8 }

  private final class Shard {
    var interner = StringInterner(reservingNull: true)
    /// By id. It belongs to the turns at `number`.
    var codes = GrowingBuffer<UInt32>()
  }

  /// What a shard found for its share of a batch.
  package struct Finding {
    fileprivate let ids: Buffer<UInt32>
    fileprivate let firstNewID: Int
    /// By id, up to the end of this batch.
    fileprivate let strings: StringArray
  }

  /// The strings of a batch that no earlier one had, in first-seen order.
  package struct Newcomers {
    fileprivate let addresses: Buffer<Address>
    fileprivate let findings: [Finding]

    package init(among batch: ShardedStrings, findings: [Finding]) {
      self.findings = findings
      let newCount = findings.reduce(0) { $0 + $1.strings.count - $1.firstNewID }
      let ids = Buffer(joining: findings.map(\.ids))
      let nextIDs = Buffer(findings.map { UInt32($0.firstNewID) })
      let addresses = Buffer<Address>(uninitialized: newCount)
      // Without a branch, which a mix of new and known strings would mispredict.
      var found = 0
      var row = 0
      while found < newCount {
        let shard = Int(batch.shards[row])
        let id = ids[Int(batch.order.places[row])]
        let isNew = id == nextIDs[shard] ? 1 : 0
        addresses[found] = Address(shard: shard, id: id)
        nextIDs[shard] &+= UInt32(truncatingIfNeeded: isNew)
        found &+= isNew
        row &+= 1
      }
      self.addresses = addresses
    }
  }

  /// The numbered strings up to some moment. Any thread may read them, also while the interner takes more.
  package struct Entries: Sendable {
    fileprivate let addresses: Buffer<Address>
    /// For each shard, by id.
    fileprivate let strings: [StringArray]
    fileprivate let codes: [Buffer<UInt32>]

    /// Counting null's.
    package var count: Int { addresses.count }
    package var textByteCount: Int { strings.reduce(0) { $0 + $1.usedBytes.count } }

    /// About the memory that the interner takes. The hashes have no say in it.
    package var byteCount: Int { textByteCount + 16 * count + 8 * (2 * count).roundedUpToPowerOfTwo }

    package func strings(withCodes range: Range<Int>) -> StringArray {
      let offsets = Buffer(strings.map(\.offsets.start))
      let bytes = Buffer(strings.map(\.bytes.start))
      let texts = addresses.slice(range).mapped { address in
        let offset = offsets[address.shard] + address.id
        return Bytes(start: bytes[address.shard] + offset[0], count: offset[1] &- offset[0])
      }
      return withExtendedLifetime(strings) { StringArray(count: texts.count) { texts[$0] } }
    }

    /// The codes of a batch that has been numbered.
    package func codes(of batch: ShardedStrings, findings: [Finding]) -> Buffer<UInt32> {
      Buffer(joining: zip(codes, findings).map { $0.gathered($1.ids) }).gathered(batch.order.places)
    }
  }

  /// A shard and an id in one word. The hashes spread a dictionary's entries evenly, so ids have bits to spare.
  fileprivate struct Address: BitwiseCopyable {
    private let word: UInt32

    init(shard: Int, id: UInt32) { word = id &* UInt32(shardCount) &+ UInt32(truncatingIfNeeded: shard) }

    var shard: Int { Int(word) % shardCount }
    var id: Int { Int(word) / shardCount }
  }

  private let shards = (0..<shardCount).map { _ in Shard() }
  /// By code.
  private var addresses = GrowingBuffer<Address>()
  /// As the last call of `number` left them.
  package private(set) var entries: Entries

  package init() {
    addresses.append(Address(shard: 0, id: 0))
    for shard in shards { shard.codes.append(0) }
    entries = Entries(
      addresses: addresses.contents, strings: shards.map { $0.interner.strings },
      codes: shards.map { $0.codes.contents })
  }

  /// Finds the ids of a batch's strings in one shard, and adds those that are new.
  package func search(shard index: Int, for batch: ShardedStrings) -> Finding {
    let shard = shards[index]
    let share = batch.order.range(of: index)
    let firstNewID = shard.interner.count
    let ids = shard.interner.codes(
      for: batch.strings.slice(share), validity: batch.validity?.slice(share),
      hashes: batch.hashes.slice(share))
    return Finding(ids: ids, firstNewID: firstNewID, strings: shard.interner.strings)
  }

  /// Returns the entries with them.
  @discardableResult
  package func number(_ newcomers: Newcomers) -> Entries {
    guard !newcomers.addresses.isEmpty else { return entries }
    let strings = newcomers.findings.map(\.strings)
    for (shard, strings) in zip(shards, strings) { shard.codes.extend(to: strings.count, with: 0) }
    let codes = Buffer(shards.map { $0.codes.start })
    var code = UInt32(addresses.count)
    for address in newcomers.addresses.elements {
      codes[address.shard][address.id] = code
      code &+= 1
    }
    addresses.append(contentsOf: newcomers.addresses.elements)
    entries = Entries(
      addresses: addresses.contents, strings: strings, codes: shards.map { $0.codes.contents })
    return entries
  }

  /// Takes all the steps that add strings, while no other thread is at work.
  package func add(_ strings: StringArray) {
    let batch = ShardedStrings(strings, validity: nil)
    number(Newcomers(among: batch, findings: shards.indices.map { search(shard: $0, for: batch) }))
  }
}
