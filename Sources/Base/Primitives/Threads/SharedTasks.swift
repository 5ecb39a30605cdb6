import Synchronization

/// Numbered tasks, each of which is done once, by the first thread that needs it.
package final class SharedTasks: Sendable {
  private enum State { case open, busy, done }

  /// Enough of a dictionary's blocks to repay waking a thread.
  private static let tasksPerPiece = 8

  private let states: Locked<[State]>
  private let openCount: Atomic<Int>

  package init(count: Int) {
    states = Locked(Array(repeating: .open, count: count))
    openCount = Atomic(count)
  }

  package var areAllDone: Bool { openCount.load(ordering: .acquiring) == 0 }

  /// The first task from `start` on that is not done, or the number of tasks.
  package func firstUndone(from start: Int) -> Int {
    states.withLock { states in states[start...].firstIndex { $0 != .done } ?? states.count }
  }

  /// Returns when all of `needed` are done. Threads that need the same tasks share them out, and idle `workers` help
  /// if there are many. A task that throws is left for the next thread to try.
  package func complete(_ needed: [Int], using workers: Workers? = nil, by task: (Int) throws -> Void) throws
  {
    let pending = states.withLock { states in needed.filter { states[$0] != .done } }
    if let workers, pending.count > Self.tasksPerPiece {
      let pieces = pending.indices.split(every: Self.tasksPerPiece)
      try workers.forEach(pieces.count) { try take(pending[pieces[$0]], waiting: false, by: task) }
    } else {
      try take(pending[...], waiting: false, by: task)
    }
    try take(pending[...], waiting: true, by: task)
  }

  private func take(_ numbers: ArraySlice<Int>, waiting: Bool, by task: (Int) throws -> Void) throws {
    for number in numbers where claim(number, waiting: waiting) {
      var outcome = State.open
      defer { states.withLock { $0[number] = outcome } }
      try task(number)
      outcome = .done
      openCount.subtract(1, ordering: .releasing)
    }
  }

  private func claim(_ number: Int, waiting: Bool) -> Bool {
    func isReady(_ states: borrowing [State]) -> Bool { !waiting || states[number] != .busy }
    return states.withLock(when: isReady) { states in
      guard states[number] == .open else { return false }
      states[number] = .busy
      return true
    }
  }
}
