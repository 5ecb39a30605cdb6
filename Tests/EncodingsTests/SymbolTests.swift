import SheafColumns
import SheafEncodings
import SheafPrimitives
import SheafTestSupport
import Testing

/// Enough strings for symbols, made of a few words that overlap each other, and some empty.
private func entries(seed: Int) -> [[UInt8]] {
  var random = SeededRandom(seed: seed)
  let words = [
    "a", "aa", "ab", "aab/", "\0", "żółw", "東京", "0123456789abcdef", "/a/path/longer/than/a/symbol/",
  ]
  return (0..<1500).map { _ in
    (0..<random.int(0...6)).flatMap { _ in
      Array((random.pick(words) + "\(random.int(0...999))".prefix(random.int(0...3))).utf8)
    }
  }
}

private func blocks(of entries: [[UInt8]], size: Int) throws -> [Buffer<UInt8>] {
  VectorEncoder().encode(
    entries: try Vector(.binary, of: entries.map(Value.string)).strings(), blockSize: size)
}

private func search(_ block: Buffer<UInt8>, count: Int, for needle: [UInt8]) throws -> [UInt8]? {
  let found = try InstructionSet.supported.map { set in
    try needle.withUnsafeBufferPointer {
      try SymbolEntries(block, entryCount: count, using: set)?.search(for: $0)
    }
    .map(Array.init)
  }
  #expect(found.allSatisfy { $0 == found[0] })
  return found[0]
}

private func flags(of entries: some Sequence<[UInt8]>, holding needle: [UInt8]) -> [UInt8] {
  entries.map { entry in entry.indices.contains { entry[$0...].starts(with: needle) } ? 1 : 0 }
}

@Test(arguments: 0..<4)
func symbolsAreUnpackedAndSearchedLikePlainText(seed: Int) throws {
  var random = SeededRandom(seed: seed)
  let entries = entries(seed: seed)
  for (block, rows) in zip(try blocks(of: entries, size: 400), entries.indices.split(every: 400)) {
    let decoder = try VectorDecoder(block, type: .binary)
    #expect(decoder.encodingNames == ["symbols"])
    #expect(try decoder.rest().allValues() == entries[rows].map(Value.string))
    let places = Rows(count: 50) { _ in UInt32(random.int(0...rows.count - 1)) }
    for set in InstructionSet.supported {
      let packed = try #require(try SymbolEntries(block, entryCount: rows.count, using: set))
      let picked = Vector(.binary, .strings(try #require(packed.entries(at: places))))
      #expect(try picked.allValues() == places.map { .string(entries[rows.lowerBound + Int($0)]) })
      let sought = entries[rows.lowerBound + Int(places[0])]
      let flags = sought.withUnsafeBufferPointer { packed.flags(equalTo: $0) }
      #expect(flags.map(Array.init) == entries[rows].map { $0 == sought ? 1 : 0 })
      #expect(!packed.isASCII)
      #expect(packed.bounds == (try ColumnStatistics(of: VectorDecoder(block, type: .binary).rest()).bounds))
    }
    // A needle may be cut from across two entries, where it must not be found.
    let text = Array(entries[rows].joined())
    for length in [1, 2, 3, 7, 17, 31, 32] {
      let needle = Array(text[random.int(0...text.count - length)...].prefix(length))
      #expect(try search(block, count: rows.count, for: needle) == flags(of: entries[rows], holding: needle))
    }
    for length in [0, 33] {
      #expect(try search(block, count: rows.count, for: Array(text.prefix(length))) == nil)
    }
  }
}

/// Symbols and entries have fewer than 256 bytes each.
private func symbolBlock(of entries: [[UInt8]], symbols: [[UInt8]], codes: [UInt8]) -> Buffer<UInt8> {
  func lengths(of strings: [[UInt8]]) -> [UInt8] { [1, 0, 1, 8] + strings.map { UInt8($0.count) } }
  var block = GrowingBuffer<UInt8>()
  func append(_ bytes: [UInt8]) { bytes.withUnsafeBufferPointer { block.append(contentsOf: $0) } }
  append([6])
  block.append(count: entries.count)
  append(
    lengths(of: entries) + [UInt8(symbols.count)] + lengths(of: symbols) + [UInt8(symbols.joined().count)])
  append(Array(symbols.joined()))
  block.append(count: codes.count)
  append(codes)
  return block.contents
}

@Test func veryLongTextIsUnpackedForASearch() throws {
  func flags(entryCount: Int) throws -> [UInt8]? {
    let entries = Array(repeating: [UInt8](repeating: 7, count: 200), count: entryCount)
    let block = symbolBlock(of: entries, symbols: [[7]], codes: Array(repeating: 0, count: 200 * entryCount))
    return try search(block, count: entryCount, for: [7])
  }
  #expect(try flags(entryCount: 10) == Array(repeating: 1, count: 10))
  #expect(try flags(entryCount: 3000) == nil)
}

/// Needles of rare letters are looked for in spans. They stand close together, at both ends of the text,
/// and in odd seeds around codes that stand for nothing.
@Test(arguments: 0..<40)
func rareNeedlesAreFoundLikeInPlainText(seed: Int) throws {
  var random = SeededRandom(seed: seed)
  let common = ["a", "b", "ab", "abbabbabbabbabba"]
  let symbols = (common + ["x", "y", "xy", "axyxyxyb", "yxa"] + (seed % 2 == 1 ? [""] : [])).map {
    Array($0.utf8)
  }
  let codeCount = seed < 20 ? 400 : 1600
  let spots = [0, 300 + seed, codeCount]
  let codes = (0..<codeCount + seed % 9).map { place in
    let isRare = spots.contains { abs($0 - place) < 4 } && (place > 256 || seed % 4 < 2)
    return UInt8(isRare ? random.int(common.count...symbols.count - 1) : random.int(0...common.count - 1))
  }
  let text = codes.flatMap { symbols[Int($0)] }
  let cuts = [0] + (0..<codeCount * 3 / 4).map { _ in random.int(0...text.count) }.sorted() + [text.count]
  let entries = zip(cuts, cuts.dropFirst()).map { Array(text[$0..<$1]) }
  let block = symbolBlock(of: entries, symbols: symbols, codes: codes)
  for needle in ["x", "xy", "yx", "xx", "ax", "yb", "xyx", "yxa", "xyxy", "bxy", "z"].map({ Array($0.utf8) })
  {
    #expect(
      try search(block, count: entries.count, for: needle) == flags(of: entries, holding: needle))
  }
  let picked = try SymbolEntries(block, entryCount: entries.count)?.entries(at: Rows(entries.indices))
  #expect(try Vector(.binary, .strings(#require(picked))).allValues() == entries.map(Value.string))
  for misfit in [Array(codes.dropLast(2)), codes + [0]] {
    let damaged = symbolBlock(of: entries, symbols: symbols, codes: misfit)
    #expect(try search(damaged, count: entries.count, for: Array("x".utf8)) == nil)
    #expect(try SymbolEntries(damaged, entryCount: entries.count)?.entries(at: Rows([0])) == nil)
  }
}

/// Letters in any order fill the table, so a pair's symbols lie all over it.
@Test(arguments: 0..<3)
func needlesAreFoundAmongManySymbols(seed: Int) throws {
  var random = SeededRandom(seed: seed)
  func word() -> [UInt8] {
    (0..<random.int(2...9)).map { _ in random.pick(Array("aabcdeeefghiiklmnoprstu".utf8)) }
  }
  let entries = (0..<2000).map { _ in Array((0..<4).map { _ in word() }.joined(separator: "/".utf8)) }
  let block = try blocks(of: entries, size: entries.count)[0]
  for _ in 0..<12 {
    let needle = Array(random.pick(entries).dropFirst(random.int(0...5)).prefix(random.int(2...8)))
    #expect(try search(block, count: entries.count, for: needle) == flags(of: entries, holding: needle))
  }
  #expect(try search(block, count: entries.count, for: Array("az".utf8))?.contains(1) == false)
}

@Test func symbolsAreUsedOnlyWhereTheyPay() throws {
  var random = SeededRandom(seed: 1)
  func encoding(count: Int, _ entry: (Int) -> [UInt8]) throws -> [String] {
    try VectorDecoder(blocks(of: (0..<count).map(entry), size: count)[0], type: .binary).encodingNames
  }
  let noise = (0..<600).map { _ in UInt8(random.int(0...255)) }
  #expect(try encoding(count: 100) { Array("page number \($0)".utf8) } == ["zstd"])
  #expect(try encoding(count: 100) { noise + [UInt8($0)] } == ["zstd"])
  #expect(try encoding(count: 100) { _ in noise.map { _ in UInt8(random.int(0...255)) } } == ["plain"])
}

/// The example in docs/format.md.
@Test func symbolsKeepTheirFormat() throws {
  let bytes: [UInt8] = [6, 2, 1, 8, 1, 1, 1, 2, 1, 2, 1, 1, 1, 3, 0x61, 0x62, 0x63, 5, 0, 1, 0, 0, 0]
  #expect(try VectorDecoder(Buffer(bytes), type: .text).rest().allValues() == ["abcab", "abab"])
  #expect(try search(Buffer(bytes), count: 2, for: Array("ba".utf8)) == [0, 1])
}

@Test func damagedSymbolsAreRefusedOrReadAlikeBothWays() throws {
  var random = SeededRandom(seed: 2)
  let block = try blocks(of: entries(seed: 2), size: 40)[0]
  var refusedCount = 0
  for _ in 0..<300 {
    let damaged = Buffer(block)
    damaged[random.int(2...block.count - 1)] = UInt8(random.int(0...255))
    let found = try? search(damaged, count: 40, for: [0x61])
    let strings = try? VectorDecoder(damaged, type: .binary).rest().strings()
    #expect(found == strings.map { strings in (0..<40).map { strings[$0].contains(0x61) ? 1 : 0 } })
    refusedCount += found == nil ? 1 : 0
  }
  #expect(refusedCount > 30)
}
