import Foundation
import Sheaf

struct Item: PersistentModel {
  var name = ""
  var kind = ""
  var price = 0.0
  var sold: Date?

  static let columns: [Column<Item>] = [
    Column("name", \.name, unique: true), Column("kind", \.kind), Column("price", \.price),
    Column("sold", \.sold),
  ]
}

extension Item {
  /// The same items for the same numbers. Kinds fall at random, and dates have every bit that `Date()` has.
  static func made(_ numbers: Range<Int>, kindCount: Int) -> [Item] {
    let kinds = (0..<kindCount).map { "kind \($0)" }
    return numbers.map { number in
      let noise = scrambled(number)
      let seconds = 7.9e8 + Double(number) + Double(noise >> 40) / Double(1 << 24)
      return Item(
        name: "item \(number)", kind: kinds[Int(noise % UInt64(kindCount))],
        price: Double((noise >> 20) % 10_000) / 100,
        sold: noise >> 60 == 0 ? nil : Date(timeIntervalSinceReferenceDate: seconds))
    }
  }

  /// Reads every property, so that none can be left unbuilt.
  var digest: Int { name.utf8.count + kind.utf8.count + Int(price) + (sold == nil ? 0 : 1) }

  private static func scrambled(_ number: Int) -> UInt64 {
    (0..<3).reduce(UInt64(number + 1)) { bits, _ in (bits ^ bits >> 29) &* 0x9E37_79B9_7F4A_7C15 }
  }
}
