import SheafColumns
import SheafPrimitives

/// Keeps each group's best few values of a sort key, and so knows the rows that cannot be among its first.
package struct Leaderboard {
  /// Beyond this, keeping a group's best values in order costs more than it saves.
  private static let mostPlaces = 16
  /// What one step adds raises the bar for the next.
  private static let stepRows = 2048

  private let key: SortKey
  private let groupCount: Int
  /// Words that sort as the values do: all groups' best, then their second best, and so on.
  private let words: Buffer<Int64>

  package static func suits(_ type: DataType, placeCount: Int) -> Bool {
    type.representation != .string && placeCount <= mostPlaces
  }

  package init(by key: SortKey, placeCount: Int, groupCount: Int) {
    (self.key, self.groupCount) = (key, groupCount)
    words = Buffer(repeating: .max, count: placeCount * groupCount)
  }

  package func add(_ batch: Batch, groups: Rows) { add(words(of: batch), groups: groups) }

  /// Threads may add at once if their groups differ.
  package func add(_ other: Leaderboard, in groups: Range<Int>) {
    let numbers = Rows(groups)
    for place in other.words.indices.split(every: groupCount) {
      add(other.words.slice(place).slice(groups), groups: numbers)
    }
  }

  /// The rows that are no worse than the last place of their groups.
  package func contenders(in batch: Batch, groups: Rows) -> Rows {
    let (words, bars) = (words(of: batch), bars)
    return Rows(below: groups.count) { words[$0] <= bars[Int(groups[$0])] }
  }

  private var bars: Buffer<Int64> { words.slice(words.count - groupCount..<words.count) }

  private func add(_ added: Buffer<Int64>, groups: Rows) {
    let (words, bars, groupCount) = (words, bars, groupCount)
    for step in groups.indices.split(every: Self.stepRows) {
      let (added, groups) = (added.start + step.lowerBound, groups.start + step.lowerBound)
      for row in Rows(below: step.count, where: { added[$0] < bars[Int(groups[$0])] }) {
        var (word, index) = (added[Int(row)], Int(groups[Int(row)]))
        while index < words.count {
          (words[index], word) = (min(words[index], word), max(words[index], word))
          index &+= groupCount
        }
      }
    }
    withExtendedLifetime((added, groups)) {}
  }

  /// A null ties with the first or the last of all values, which loses no row.
  private func words(of batch: Batch) -> Buffer<Int64> {
    let vector = batch.columns[key.column]
    let words = vector.sortKeys(flipping: key.isDescending ? -1 : 0)
    if let validity = vector.validity {
      let null: Int64 = key.nullsFirst ? .min : .max
      for row in words.indices { words[row] = (words[row] ^ null) & (0 &- Int64(validity[row])) ^ null }
    }
    return words
  }
}
