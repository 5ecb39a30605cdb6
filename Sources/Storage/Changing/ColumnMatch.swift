import Columns
import Primitives

/// Pairs the columns of new rows with those of a store.
enum ColumnMatch {
  /// For each name, the store's column that is spelled the same, or else the only one left that differs
  /// in letter case alone; `nil` for a new column.
  static func targets(of names: [String], in schema: Schema) throws -> [Int?] {
    var seen: Set<[UInt8]> = []
    if let repeated = names.first(where: { !seen.insert(Array($0.utf8)).inserted }) {
      throw SheafError.data("two columns are named \"\(repeated)\"; a store needs a different name for each")
    }
    let exact = Dictionary(schema.indices.map { (Array(schema[$0].name.utf8), $0) }) { first, _ in first }
    var targets = names.map { exact[Array($0.utf8)] }
    let taken = Set(targets)
    let free = Dictionary(grouping: schema.indices.filter { !taken.contains($0) }) {
      schema[$0].name.lowercased()
    }
    let unmatched = Dictionary(grouping: names.indices.filter { targets[$0] == nil }) {
      names[$0].lowercased()
    }
    for (folded, sources) in unmatched where sources.count == 1 && free[folded]?.count == 1 {
      targets[sources[0]] = free[folded]?[0]
    }
    return targets
  }
}
