import CSheafKernels
import SheafPrimitives

/// Finds the codes in which a pair of bytes may end, by two small tables that a vector instruction can look up.
///
/// A code's halves are a row and a column among the 256. Each bit of the tables stands for some rows crossed with some
/// columns, so a role that has more rows than bits takes in a few codes too many.
struct PairFilter {
  private static let roles = [sheaf_symbol_opens_pair, sheaf_symbol_closes_pair, sheaf_symbol_holds_pair]

  /// The codes that one bit stands for.
  private struct Crossing {
    var rows: UInt16 = 0
    var columns: UInt16 = 0

    var codeCount: Int { rows.nonzeroBitCount * columns.nonzeroBitCount }

    func joined(with other: Self) -> Self { Self(rows: rows | other.rows, columns: columns | other.columns) }
  }

  private let bitsOfColumns = Buffer<UInt8>(repeating: 0, count: 16)
  private let bitsOfRows = Buffer<UInt8>(repeating: 0, count: 16)

  /// `flags` has all the bits of each code's roles.
  init(flags: Buffer<UInt8>) {
    var crossings = [Crossing](repeating: Crossing(), count: UInt8.bitWidth)
    for role in Self.roles {
      let bits = role.trailingZeroBitCount..<role.trailingZeroBitCount + role.nonzeroBitCount
      for row in 0..<16 {
        var added = Crossing(rows: 1 << row)
        for column in 0..<16 where Int(flags[16 * row + column]) & role != 0 { added.columns |= 1 << column }
        guard added.columns != 0 else { continue }
        func growth(_ bit: Int) -> Int {
          crossings[bit].joined(with: added).codeCount - crossings[bit].codeCount
        }
        let bit = bits.min { growth($0) < growth($1) }!
        crossings[bit] = crossings[bit].joined(with: added)
      }
    }
    for (bit, crossing) in crossings.enumerated() {
      for half in 0..<16 {
        bitsOfRows[half] |= UInt8(crossing.rows >> half & 1) << bit
        bitsOfColumns[half] |= UInt8(crossing.columns >> half & 1) << bit
      }
    }
  }

  func places(in codes: Buffer<UInt8>, using instructions: InstructionSet) -> Rows {
    let places = Rows(uninitialized: codes.count)
    let count = sheaf_find_pairs(
      instructions == .avx2, codes.start, codes.count, bitsOfColumns.start, bitsOfRows.start, places.start)
    return places.slice(0..<count)
  }
}
