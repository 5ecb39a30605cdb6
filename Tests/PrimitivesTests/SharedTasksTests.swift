import SheafPrimitives
import Testing

@Test(arguments: [nil, Workers(count: 4)])
func eachSharedTaskIsDoneOnceBeforeAnyoneGoesOn(helpers: Workers?) throws {
  let (tasks, runs) = (SharedTasks(count: 200), Locked(Array(repeating: 0, count: 200)))
  try Workers(count: 4).forEach(8) { thread in
    let needed = Array(stride(from: 0, to: 200, by: 1 + thread % 3))
    try tasks.complete(needed, using: helpers) { number in runs.withLock { $0[number] += 1 } }
    #expect(runs.withLock { runs in needed.allSatisfy { runs[$0] == 1 } })
  }
  #expect(tasks.areAllDone)
}

@Test func aSharedTaskThatFailsIsTriedAgain() throws {
  let tasks = SharedTasks(count: 2)
  #expect(throws: SheafError.self) {
    try tasks.complete([0, 1]) { if $0 == 1 { throw SheafError.data("no") } }
  }
  var retried: [Int] = []
  try tasks.complete([0, 1]) { retried.append($0) }
  #expect(retried == [1] && tasks.areAllDone)
}
