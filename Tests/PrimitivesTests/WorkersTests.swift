import Glibc
import SheafPrimitives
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

  @Test(arguments: [1, 2, 3, 7], [[], [5], [0, 9], [30, 1, 30], [20, 20, 20, 20, 3, 0, 20, 20]])
  func aRelayTakesEachStepOnceAndInOrder(threads: Int, lengths: [Int]) throws {
    let taken = Locked(lengths.map { _ in [Int]() })
    var finished: [[Int]] = []
    try Workers(count: threads).relay(lengths.map { 0..<$0 }) { task, step in
      #expect(taken.withLock { $0[task].count } == step)
      usleep(UInt32((task * 53 + step * 37) % 100))
      taken.withLock { $0[task].append(step) }
    } consume: { task in
      #expect(task == finished.count)
      finished.append(taken.withLock { $0[task] })
    }
    #expect(finished == lengths.map { Array(0..<$0) })
  }

  @Test func aRelayStartsItsLastTaskBeforeTheOthersEnd() throws {
    var tasks: [Int] = []
    let isOver = Locked(false)
    // While the other thread is kept busy, it takes its steps in a known order.
    try Workers(count: 2).forEach(2) { index in
      guard index == 1 else { return isOver.withLock(when: { $0 }, { _ in }) }
      defer { isOver.withLock { $0 = true } }
      try Workers(count: 2).relay(
        [0..<30, 0..<30, 0..<30], take: { task, _ in tasks.append(task) }, consume: { _ in })
    }
    #expect(tasks.firstIndex(of: 2)! < min(tasks.lastIndex(of: 0)!, tasks.lastIndex(of: 1)!))
  }

  @Test(arguments: [1, 2, 7])
  func aRelayThrowsTheErrorOfItsEarliestTask(threads: Int) {
    var finished: [Int] = []
    #expect(throws: SheafError.data("1")) {
      try Workers(count: threads).relay([0..<20, 0..<20, 0..<20]) { task, step in
        if task == 2 || task == 1 && step == 19 { throw SheafError.data("\(task)") }
      } consume: {
        finished.append($0)
      }
    }
    #expect(finished == [0])
  }

  @Test func aRelayStopsWhenCancelledOrRefused() {
    let (tasks, stepCount) = ([0..<50, 0..<50, 0..<50], Locked(0))
    #expect(throws: SheafError.cancelled) {
      let workers = Workers(count: 2) { stepCount.withLock { $0 >= 10 } }
      try workers.relay(tasks, take: { _, _ in stepCount.withLock { $0 += 1 } }, consume: { _ in })
    }
    #expect(stepCount.withLock { $0 } <= 11)
    #expect(throws: SheafError.data("0")) {
      try Workers(count: 2).relay(tasks, take: { _, _ in }, consume: { throw SheafError.data("\($0)") })
    }
  }

  @Test func stopsWhenCancelled() {
    #expect(throws: SheafError.cancelled) { try Workers(count: 3, isCancelled: { true }).forEach(9) { _ in } }
  }

  @Test func aTurnstileKeepsOrderAndLetsNobodyWaitForAFailedPiece() {
    let (turnstile, passed) = (Turnstile(), Locked([Int]()))
    #expect(throws: SheafError.data("broken")) {
      try Workers(count: 4).forEach(40) { index in
        try Turnstile.closing([turnstile], after: index) {
          guard index != 20 else { throw SheafError.data("broken") }
          try turnstile.pass(index) { passed.withLock { $0.append(index) } }
        }
      }
    }
    #expect(passed.withLock { $0 } == Array(0..<20))
  }
}
