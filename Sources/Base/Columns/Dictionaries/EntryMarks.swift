import CSheafKernels
import SheafPrimitives
import Synchronization

/// A number below 4 for each entry of a dictionary, found for a block when a row first needs it. Those of
/// millions of entries stay in the cache. Any thread may use it.
package final class EntryMarks: Sendable {
  private static let marksPerWord = 16

  private let dictionary: StringDictionary
  private let mark: @Sendable (_ block: Int) throws -> Buffer<UInt8>
  private let workers: Workers?
  private let words: Buffer<UInt32>
  private let marking: SharedTasks
  /// All blocks below this are marked. Entries are numbered as they are first seen, so a scan keeps raising it.
  private let leadingBlockCount = Atomic(0)

  /// `mark` gives the marks of a block's entries. `workers` help where many blocks are needed at once.
  package init(
    of dictionary: StringDictionary, workers: Workers? = nil,
    mark: @escaping @Sendable (_ block: Int) throws -> Buffer<UInt8>
  ) {
    self.dictionary = dictionary
    self.mark = mark
    self.workers = workers
    words = Buffer(uninitialized: dictionary.count.dividedRoundingUp(by: Self.marksPerWord))
    marking = SharedTasks(count: dictionary.blockCount)
  }

  package func markAll() throws {
    try marking.complete(Array(0..<dictionary.blockCount), using: workers, by: markBlock)
  }

  package func marks(of codes: Buffer<UInt32>) throws -> Buffer<UInt8> {
    try prepare(for: codes)
    let words = words
    return Buffer(unrolling: codes.count) { row in
      let code = codes[row]
      return UInt8(truncatingIfNeeded: words[Int(code &>> 4)] &>> (2 &* code) & 3)
    }
  }

  package func rows(of codes: Buffer<UInt32>, marked wanted: UInt8) throws -> Rows {
    try prepare(for: codes)
    let rows = Rows(uninitialized: codes.count)
    let found = sheaf_select_marked(
      usesAVX2, codes.start, codes.count, words.start, UInt32(wanted), rows.start)
    return rows.slice(0..<found)
  }

  private func prepare(for codes: Buffer<UInt32>) throws {
    guard !marking.areAllDone else { return }
    let known = leadingBlockCount.load(ordering: .acquiring)
    let firstUnknown = UInt32(known * StringDictionary.entriesPerBlock)
    let later = codes.gathered(codes.rows(in: firstUnknown...UInt32.max))
    try marking.complete(dictionary.blocks(holding: later), using: workers, by: markBlock)
    leadingBlockCount.max(marking.firstUndone(from: known), ordering: .acquiringAndReleasing)
  }

  private func markBlock(_ block: Int) throws {
    let marks = try mark(block)
    let first = block * StringDictionary.entriesPerBlock / Self.marksPerWord
    for word in 0..<marks.count.dividedRoundingUp(by: Self.marksPerWord) {
      // The last word may reach into the slack, whose marks no code asks for.
      let start = marks.start + word * Self.marksPerWord
      var bits: UInt32 = 0
      for place in 0..<Self.marksPerWord { bits |= UInt32(start[place] & 3) &<< UInt32(2 * place) }
      words[first + word] = bits
    }
    withExtendedLifetime(marks) {}
  }
}
