/// A step in the middle of parallel work that numbered pieces take one at a time, in order.
package final class Turnstile: Sendable {
  private let state = Locked((next: 0, firstFailed: Int.max))

  private let chain = Chain()

  package init() {}

  /// Waits until all earlier pieces have passed, and runs `step`.
  package func pass<Result>(_ index: Int, _ step: () throws -> Result) throws -> Result {
    let isOpen = state.withLock(when: { $0.next == index || $0.firstFailed < index }, { $0.next == index })
    guard isOpen else { throw SheafError.cancelled }
    let result = try chain.extend(by: step)
    state.withLock { $0.next += 1 }
    return result
  }

  /// Runs a piece's work, and closes the turnstiles behind it if that fails, so that later pieces stop waiting.
  package static func closing<Result>(
    _ turnstiles: @autoclosure () -> [Turnstile], after index: Int, _ work: () throws -> Result
  ) throws -> Result {
    do {
      return try work()
    } catch {
      for turnstile in turnstiles() {
        turnstile.state.withLock { $0.firstFailed = min($0.firstFailed, index) }
      }
      throw error
    }
  }
}
