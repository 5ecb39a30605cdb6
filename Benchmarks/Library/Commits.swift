import Foundation
import Sheaf

/// Prints what a one-row commit and a query cost after few and after many such commits.
func timeCommits(at store: URL) throws {
  let context = ModelContext(try ModelContainer(for: Item.self, at: store))
  var items = Item.made(0..<11_000, kindCount: 100)[...]
  func commit() throws {
    context.insert(items.removeFirst())
    try context.save()
  }
  func medianMicroseconds(_ work: () throws -> Void) rethrows -> Double {
    try (0..<51).map { _ in try ContinuousClock().measure(work) }.sorted()[25] / .microseconds(1)
  }
  print("One-row commits, as the median of 51")
  for count in [100, 10_000] {
    while items.startIndex < count { try commit() }
    let query = try medianMicroseconds {
      _ = try Dataset(store: store).group(by: "kind", agg: "sum(price)").run()
    }
    report(
      "  a commit and a query after \(count)",
      String(format: "%7.0f us %6.0f us", try medianMicroseconds(commit), query))
  }
}
