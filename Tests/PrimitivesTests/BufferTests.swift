import CSheafKernels
import SheafPrimitives
import SheafTestSupport
import Testing

@Suite struct BufferTests {
  @Test func liveBuffersNeverOverlap() {
    var random = SeededRandom(seed: 1)
    var live: [(mark: UInt8, buffer: Buffer<UInt8>)] = []
    for step in 0..<400 {
      let mark = UInt8(step % 251)
      live.append((mark, Buffer(repeating: mark, count: random.int(1...1 << random.int(4...18)))))
      if step % 100 == 0 { Allocation.releaseUnused() }
      if random.chance(0.45) { live.remove(at: random.int(0...live.count - 1)) }
    }
    #expect(live.allSatisfy { $0.buffer.first == $0.mark && $0.buffer.last == $0.mark })
  }

  @Test(arguments: InstructionSet.supported, [0, 1, 7, 8, 9, 200])
  func selectionKernelsMatchPlainLoops(set: InstructionSet, count: Int) {
    var random = SeededRandom(seed: count)
    let values = Buffer(count: count) { _ in random.pick([Int64.min, -3, 0, 2, 5, .max]) }
    let flags = values.mapped { UInt8($0 > 0 ? 1 : 0) }
    let rows = Rows(uninitialized: count)
    for isInside in [true, false] {
      let found = sheaf_select_between(set == .avx2, values.start, count, -3, 2, isInside, rows.start)
      #expect(
        rows.prefix(found).map(Int.init)
          == values.indices.filter { (-3...2).contains(values[$0]) == isInside })
    }
    let flagged = sheaf_select_flagged(set == .avx2, flags.start, count, rows.start)
    #expect(rows.prefix(flagged).map(Int.init) == values.indices.filter { values[$0] > 0 })
    let extremes = sheaf_extremes(set == .avx2, values.start, count)
    #expect((extremes.minimum, extremes.maximum) == (values.min() ?? .max, values.max() ?? .min))
    #expect(sheaf_largest_code(set == .avx2, rows.start, flagged) == rows.prefix(flagged).max() ?? 0)
  }

  @Test(arguments: InstructionSet.supported, [0, 0.02, 0.07, 1])
  func fewFlagsAreFoundLikeMany(set: InstructionSet, share: Double) {
    var random = SeededRandom(seed: 1)
    let (flags, rows) = (
      Buffer<UInt8>(count: 3000) { _ in random.chance(share) ? 1 : 0 }, Rows(uninitialized: 3000)
    )
    let flagged = sheaf_select_flagged(set == .avx2, flags.start, flags.count, rows.start)
    #expect(rows.prefix(flagged).map(Int.init) == flags.indices.filter { flags[$0] == 1 })
  }

  @Test func aCursorReadsWhatWasWrittenAndNoMore() throws {
    var bytes = GrowingBuffer<UInt8>()
    bytes.append(varint: .max)
    bytes.append(signedVarint: .min)
    bytes.append(littleEndian: UInt32(7))
    var cursor = ByteCursor(bytes.contents)
    #expect(try (cursor.varint(), cursor.signedVarint(), cursor.uint32()) == (.max, .min, 7))
    #expect(throws: ByteCursor.Malformed.self) { try cursor.byte() }
  }
}
