import Glibc
import Primitives
import Testing

@Suite struct WorkersTests {
  @Test(arguments: [1, 2, 7])
  func consumesInOrder(threads: Int) throws {
    let pieces = Pieces(count: 200) { index in
      usleep(UInt32(index * 37 % 100))
      return index
    }
    var seen: [Int] = []
    try Workers(count: threads).run(pieces) { seen.append($0) }
    #expect(seen == Array(0..<200))
  }

  @Test(arguments: [1, 2, 7])
  func throwsTheEarliestError(threads: Int) {
    #expect(throws: SheafError.data("5")) {
      try Workers(count: threads).forEach(50) { index in
        if index == 5 { usleep(5000) }
        if index >= 5 { throw SheafError.data("\(index)") }
      }
    }
  }

  @Test func stopsWhenCancelled() {
    #expect(throws: SheafError.cancelled) { try Workers(count: 3, isCancelled: { true }).forEach(9) { _ in } }
  }

  @Test func aTurnstileKeepsOrderAndLetsNobodyWaitForAFailedPiece() {
    let (turnstile, passed) = (Turnstile(), Locked([Int]()))
    #expect(throws: SheafError.data("broken")) {
      try Workers(count: 4).forEach(40) { index in
        guard index != 20 else {
          turnstile.close(after: index)
          throw SheafError.data("broken")
        }
        try turnstile.pass(index) { passed.withLock { $0.append(index) } }
      }
    }
    #expect(passed.withLock { $0 } == Array(0..<20))
  }
}
