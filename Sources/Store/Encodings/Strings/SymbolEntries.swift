import SheafColumns
import SheafPrimitives

/// A dictionary's block that is spelt in symbols, read where it lies.
package final class SymbolEntries: PackedEntries {
  private typealias Index = (survey: SymbolSurvey, slots: Buffer<SymbolTable.Slot>)

  package let bounds: ClosedRange<Value>?
  private let table: SymbolTable
  private let codes: Buffer<UInt8>
  private let offsets: Buffer<Int>
  private let instructions: InstructionSet
  /// Made for the first match, or the first entry that is picked.
  private let knownIndex = Locked<Index?>(nil)

  /// `nil` for a block of another kind, or of very long text.
  package init?(_ block: Buffer<UInt8>, entryCount: Int, using instructions: InstructionSet = .current)
    throws(ByteCursor.Malformed)
  {
    var input = ByteCursor(block)
    let header = try BlockHeader(from: &input)
    guard header.kind == .symbolStrings, !header.hasNulls, header.rowCount == entryCount else { return nil }
    let layout = try StringLayout(from: &input, kind: header.kind, count: entryCount, using: instructions)
    bounds = try input.boundsOfEntries()
    guard case .symbols(let table) = layout.compression, input.remainingCount == 0,
      layout.bytes.count <= SymbolSearch.mostCodes
    else { return nil }
    self.table = table
    self.instructions = instructions
    codes = layout.bytes
    offsets = layout.offsets
  }

  package var byteCount: Int { codes.count + codes.count / 2 + 12 * offsets.count }

  package var lengths: Buffer<Int64> {
    Buffer(count: offsets.count - 1) { [offsets] in Int64(offsets[$0 &+ 1] &- offsets[$0]) }
  }

  package var isASCII: Bool { table.symbols.usedBytes.elements.firstOffsetBeyondASCII() == nil }

  package func search(for needle: Bytes) -> Buffer<UInt8>? {
    guard (1...SymbolSearch.longestNeedleBytes).contains(needle.count) else { return nil }
    return SymbolSearch(for: needle, in: table)
      .flags(in: codes, offsets: offsets, using: instructions, survey: index.survey)
  }

  package func entries(at places: Rows) -> StringArray? {
    guard !places.isEmpty else { return StringArrayBuilder().contents }
    let (survey, slots) = self.index
    guard survey.byteCount == offsets.last else { return nil }

    let ends = Buffer<Int>(uninitialized: places.count + 1)
    ends[0] = 0
    for index in places.indices { ends[index + 1] = ends[index] + span(ofEntry: places[index]).count }
    let text = Buffer<UInt8>(uninitialized: ends[places.count])
    for index in places.indices {
      unpack(span(ofEntry: places[index]), to: text.start + ends[index], survey: survey, slots: slots)
    }
    return StringArray(offsets: ends, bytes: text)
  }

  private var index: Index {
    knownIndex.withLock { known in
      if let known { return known }
      let made = (SymbolSurvey(of: codes, lengths: table.lengths, using: instructions), table.slots)
      known = made
      return made
    }
  }

  private func span(ofEntry place: UInt32) -> Range<Int> { offsets[Int(place)]..<offsets[Int(place) + 1] }

  /// Symbols reach across entries, so the first and the last may be cut. It writes up to a slot too many.
  @inline(__always)
  private func unpack(
    _ bytes: Range<Int>, to target: UnsafeMutableRawPointer, survey: SymbolSurvey,
    slots: Buffer<SymbolTable.Slot>
  ) {
    guard !bytes.isEmpty else { return }
    var (code, position) = survey.code(holdingByte: bytes.lowerBound)
    let first = UnsafeRawPointer(slots.start + Int(codes[code])) + (bytes.lowerBound - position)
    target.storeBytes(of: first.loadUnaligned(as: SymbolTable.Slot.self), as: SymbolTable.Slot.self)
    position &+= survey.length(ofCodeAt: code)
    while position < bytes.upperBound {
      code &+= 1
      target.storeBytes(
        of: slots[Int(codes[code])], toByteOffset: position &- bytes.lowerBound, as: SymbolTable.Slot.self)
      position &+= survey.length(ofCodeAt: code)
    }
  }
}
