import CSheafKernels
import SheafColumns
import SheafPrimitives
import SheafSorting

/// Keeps one row of each group, with values of any type: the first, the last, or the earliest of
/// those whose last input is least or greatest.
///
/// Rows pile up as candidates, and are weeded out whenever they far outnumber the groups, or their text far
/// outweighs the winners'.
final class Picker: Accumulator {
  enum Rule: Hashable {
    case first, last, least, greatest
  }

  private typealias Candidates = (rows: Batch, groups: Rows)

  /// Weeding costs a pass over all groups, so a small pile is not worth it.
  private static let leastPileRows = 16_384
  /// The same for the text of a pile.
  private static let leastPileTextBytes = 1 << 20
  /// So many comparisons take about as long as a cache miss.
  private static let rowsAhead = 16
  /// So much of a dictionary that does not fit in memory is looked up at once.
  private static let lookUpBytes = 2 << 20
  /// Sorting a dictionary costs about as much as comparing the text of so many rows for each entry.
  private static let rowsPerRankedEntry = 16
  private static let none = UInt32.max

  private let rule: Rule
  private let types: [DataType]
  private var groupCount = 0
  private var pile: [Candidates] = []
  private var pileRows = 0
  private var pileTextBytes = 0
  /// The text of the winners when the pile was last weeded.
  private(set) var keptTextBytes = 0
  private var ranked: (dictionary: StringDictionary, ranks: DictionaryRanks)?
  private var rowsSinceRanking = 0

  init(_ rule: Rule, types: [DataType]) {
    self.rule = rule
    self.types = types
  }

  func grow(to groupCount: Int) { self.groupCount = groupCount }

  func add(_ inputs: [Vector], to groups: Rows) throws {
    var added = Candidates(rows: Batch(inputs, rowCount: groups.count), groups: groups)
    rowsSinceRanking += groups.count
    // The pile's text is copied when it is weeded, so long text is first weeded where it lies.
    if added.rows.plainTextBytes > leastWeededTextBytes {
      added = try winners(among: [added])
    }
    pile.append(added)
    pileRows += added.groups.count
    pileTextBytes += added.rows.plainTextBytes
    let hasManyRows = pileRows > 2 * groupCount + Self.leastPileRows
    let hasMuchText = pileTextBytes > 2 * keptTextBytes + leastWeededTextBytes
    if hasManyRows || hasMuchText { try weed() }
  }

  private var leastWeededTextBytes: Int { max(Self.leastPileTextBytes, 16 * groupCount) }

  private func weed() throws {
    let kept = try winners(among: pile)
    pile = [kept]
    pileRows = kept.groups.count
    keptTextBytes = kept.rows.plainTextBytes
    pileTextBytes = keptTextBytes
  }

  private func winners(among pile: [Candidates]) throws -> Candidates {
    let (candidates, winners) = try findWinners(among: pile)
    let groups = winners.mapped { UInt8($0 == Self.none ? 0 : 1) }.flaggedRows
    return (candidates.gathered(winners.gathered(groups)), groups)
  }

  func merge(_ exported: [Vector], into groups: Rows) throws {
    let picked = exported.last!.integers.rows(in: 1...1)
    try add(exported.dropLast().map { $0.gathered(picked) }, to: groups.gathered(picked))
  }

  /// The picked row's inputs, and whether there is one.
  func export(_ groups: Rows) throws -> [Vector] {
    let (candidates, winners) = try findWinners(among: pile)
    let rows = winners.gathered(groups)
    let isPicked = rows.mapped { UInt8($0 == Self.none ? 0 : 1) }
    let values = candidates.columns.map { $0.gathered(rows, where: isPicked) }
    return values + [Vector(.bool, .integers(isPicked.mapped { Int64($0) }))]
  }

  /// The pile as one batch, and each group's winning row in it.
  private func findWinners(among pile: [Candidates]) throws -> (candidates: Batch, winners: Rows) {
    let candidates = try Batch(types, joining: pile.map(\.rows))
    let groups = Rows(joining: pile.map(\.groups))
    let winners = Rows(repeating: Self.none, count: groupCount)
    @inline(__always) func contest(_ beats: (_ row: Int, _ winner: Int) -> Bool) {
      for row in 0..<groups.count {
        let winner = winners[Int(groups[row])]
        if winner == Self.none || beats(row, Int(winner)) { winners[Int(groups[row])] = UInt32(row) }
      }
    }
    let rank = try dictionaryRanks(of: candidates) ?? candidates.columns.last!
    let wantsGreatest = rule == .greatest
    switch rule {
    case .first: contest { _, _ in false }
    case .last: contest { _, _ in true }
    case _ where rank.type.representation == .string:
      @inline(__always) func beats(_ text: Bytes, _ winner: Bytes) -> Bool {
        wantsGreatest ? text.compare(winner) > 0 : text.compare(winner) < 0
      }
      if case .codes(let codes, let dictionary) = rank.values,
        let entries = try dictionary.entriesWithinLimit(for: codes)
      {
        // Looking all up first lets the cache misses overlap.
        let texts = Buffer(unrolling: codes.count) { entries[codes[$0]] }
        contest { row, winner in
          sheaf_prefetch(texts[min(row &+ Self.rowsAhead, texts.count &- 1)].baseAddress)
          return beats(texts[row], texts[winner])
        }
      } else if case .codes(let codes, let dictionary) = rank.values {
        // Look-ups are costly here, and a group whose rows all have one code needs none.
        contest { _, _ in false }
        let challengers = Rows(below: codes.count) { codes[$0] != codes[Int(winners[Int(groups[$0])])] }
        let entryBytes = try max(1, dictionary.estimatedByteCount() / dictionary.count)
        for some in challengers.indices.split(every: max(1, Self.lookUpBytes / entryBytes)) {
          try Self.contest(challengers.slice(some), of: rank, in: groups, for: winners, by: beats)
        }
      } else {
        let strings = try rank.strings()
        contest { beats(strings[$0], strings[$1]) }
        withExtendedLifetime(strings) {}
      }
    case .least, .greatest:
      let keys = rank.sortKeys
      contest { wantsGreatest ? keys[$0] > keys[$1] : keys[$0] < keys[$1] }
    }
    return (candidates, winners)
  }

  /// Integers in the order of a lone column of text, if its dictionary is small and has repaid sorting.
  ///
  /// A file's own dictionary may have a string twice, so beside other columns, ranks could break a tie wrongly.
  private func dictionaryRanks(of candidates: Batch) throws -> Vector? {
    guard rule == .least || rule == .greatest, types.count == 1,
      let dictionary = candidates.columns[0].dictionary
    else { return nil }
    if ranked?.dictionary !== dictionary {
      guard rowsSinceRanking >= Self.rowsPerRankedEntry * dictionary.count,
        try dictionary.estimatedByteCount() <= Self.lookUpBytes
      else { return nil }
      ranked = (dictionary, try DictionaryRanks(dictionary, workers: Workers(count: 1)))
      rowsSinceRanking = 0
    }
    return ranked?.ranks.ranks(of: candidates.columns[0])
  }

  /// Looks up only the text of some rows, which rise, and of the winners that they challenge.
  private static func contest(
    _ rows: Rows, of texts: Vector, in groups: Rows, for winners: Rows,
    by beats: (_ text: Bytes, _ winner: Bytes) -> Bool
  ) throws {
    let own = try texts.gathered(rows).strings()
    let rivals = winners.gathered(groups.gathered(rows))
    let earlier = try texts.gathered(rivals).strings()
    defer { withExtendedLifetime((own, earlier)) {} }
    for (place, row) in rows.enumerated() {
      let group = Int(groups[Int(row)])
      let winner = winners[group]
      let winnersText = winner == rivals[place] ? earlier[place] : own[rows.partitionPoint { $0 >= winner }]
      if beats(own[place], winnersText) { winners[group] = row }
    }
  }
}

extension Batch {
  fileprivate var plainTextBytes: Int {
    var byteCount = 0
    for case .strings(let strings) in columns.map(\.values) { byteCount += strings.usedBytes.count }
    return byteCount
  }
}
