import SheafColumns
import SheafPrimitives
import Synchronization

/// Answers a pattern for a dictionary's packed blocks, by unpacking only the entries that have a part of it.
final class EntrySieve: Sendable {
  /// With more candidates in a block, unpacking it is quicker.
  private static let mostCandidates = StringDictionary.entriesPerBlock / 8
  /// It gives up once so many more blocks have had too many candidates than few enough.
  private static let mostVainSearches = 4

  private let expression: EntryExpression
  private let part: [UInt8]
  private let vainSearchCount = Atomic(0)

  /// `nil` unless the condition is false for all text that lacks some part.
  init?(for expression: EntryExpression) {
    guard let part = expression.functionOfColumn?.requiredPart else { return nil }
    self.expression = expression
    self.part = part
  }

  /// For each entry, whether it matches. `nil` if the block has to be unpacked.
  func flags(inBlock block: Int) throws -> Buffer<UInt8>? {
    guard vainSearchCount.load(ordering: .relaxed) < Self.mostVainSearches else { return nil }
    let flags = try expression.dictionary.packedBlock(block).flatMap(flags(in:))
    vainSearchCount.add(flags == nil ? 1 : -1, ordering: .relaxed)
    return flags
  }

  private func flags(in packed: any PackedEntries) throws -> Buffer<UInt8>? {
    guard let flags = part.withUnsafeBufferPointer(packed.search) else { return nil }
    let candidates = flags.flaggedRows
    guard !candidates.isEmpty else { return flags }
    guard candidates.count <= Self.mostCandidates, let entries = packed.entries(at: candidates) else {
      return nil
    }
    let answers = try expression.values(of: Vector(expression.columnType, .strings(entries))).integers
    for index in candidates.indices { flags[Int(candidates[index])] = UInt8(answers[index]) }
    return flags
  }
}
