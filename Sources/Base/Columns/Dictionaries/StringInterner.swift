import CSheafKernels
import SheafPrimitives

/// Numbers distinct strings in the order in which they are first seen.
package struct StringInterner: ~Copyable {
  /// A table larger than this has left the L2 cache with its strings, and prefetching pays.
  private static let cachedSlotCount = 1 << 14
  /// Each of a look-up's three dependent loads is started for this many rows before the next one is.
  private static let prefetchRows = 64

  private let reservesNull: Bool
  private var builder = StringArrayBuilder()
  /// Linear probing. A slot holds the hash's high half above the code plus one, or zero when free;
  /// its home is the top bits of that half, so growing hashes nothing again.
  private var slots: Buffer<UInt64>

  /// With `reservingNull`, code 0 is left for null, as a `StringDictionary` needs.
  package init(reservingNull: Bool, expectedCount: Int = 0) {
    reservesNull = reservingNull
    slots = Buffer(repeating: 0, count: Self.slotCount(for: expectedCount).roundedUpToPowerOfTwo)
    if reservingNull { builder.endString() }
  }

  package var count: Int { builder.count }
  /// The string of each code so far.
  package var strings: StringArray { builder.contents }
  package var byteCount: Int { builder.bytes.count + 8 * (count + slots.count) }

  /// The first half of `codes(for:)`, which other threads can do beforehand.
  package static func hashes(of strings: StringArray) -> Buffer<UInt64> {
    let hash = SeededHash.shared
    return Buffer(count: strings.count) { hash(strings[$0]) }
  }

  /// Each string's code, adding those that are new. A row that is not valid gets code 0.
  package mutating func codes(
    for strings: StringArray, validity: Validity? = nil, hashes: Buffer<UInt64>? = nil
  ) -> Buffer<UInt32> {
    let hashes = hashes ?? Self.hashes(of: strings)
    let isValid = validity?.start
    let codes = Buffer<UInt32>(uninitialized: strings.count)
    for start in stride(from: 0, to: strings.count, by: Self.prefetchRows) {
      let rows = start..<min(start + Self.prefetchRows, strings.count)
      if slots.count > Self.cachedSlotCount {
        guess(codes.start, of: rows, hashes: hashes)
      } else {
        for row in rows { codes[row] = max(UInt32(truncatingIfNeeded: slots[home(of: hashes[row])]), 1) &- 1 }
      }
      let firstCode: UInt32 = reservesNull || count == 0 ? 1 : 0
      for row in rows {
        if isValid?[row] == 0 {
          codes[row] = 0
        } else if codes[row] < firstCode || !builder[Int(codes[row])].equals(strings[row]) {
          codes[row] = code(for: strings[row], hash: hashes[row])
        }
      }
    }
    withExtendedLifetime(validity) {}
    return codes
  }

  /// The code of a string that has been seen.
  package func existingCode(for string: Bytes) -> UInt32? {
    let slot = slots[place(of: string, hash: SeededHash.shared(string))]
    return slot == 0 ? nil : UInt32(truncatingIfNeeded: slot) - 1
  }

  /// A table that fits the cache is kept nearly empty, so that most strings lie in their home slot.
  @inline(__always)
  private static func slotCount(for count: Int) -> Int {
    max(64, 2 &* count, min(8 &* count, cachedSlotCount))
  }

  @inline(__always)
  private mutating func code(for string: Bytes, hash: UInt64) -> UInt32 {
    let place = place(of: string, hash: hash)
    if slots[place] != 0 { return UInt32(truncatingIfNeeded: slots[place]) &- 1 }
    builder.append(string)
    slots[place] = (hash & ~0xFFFF_FFFF) | UInt64(count)
    if Self.slotCount(for: count) > slots.count { grow() }
    return UInt32(count - 1)
  }

  /// The slot that holds `string`, or else the free one where it belongs.
  @inline(__always)
  private func place(of string: Bytes, hash: UInt64) -> Int {
    var place = home(of: hash)
    while true {
      let slot = slots[place]
      if slot == 0 { return place }
      if (slot ^ hash) &>> 32 == 0, builder[Int(slot & 0xFFFF_FFFF) &- 1].equals(string) { return place }
      place = (place &+ 1) & (slots.count &- 1)
    }
  }

  @inline(__always)
  private func home(of hash: UInt64) -> Int {
    Int(truncatingIfNeeded: ((hash &>> 32) &* UInt64(truncatingIfNeeded: slots.count)) &>> 32)
  }

  /// Finds each row's likely code, or 0, without a branch, and starts to load that code's string.
  @inline(never)
  private func guess(
    _ codes: UnsafeMutablePointer<UInt32>, of rows: Range<Int>, hashes: Buffer<UInt64>
  ) {
    let (slots, mask, lastRow) = (slots.start, slots.count &- 1, hashes.count &- 1)
    let (offsets, bytes) = (builder.offsets.start, builder.bytes.start)
    for row in rows {
      let later = slots + home(of: hashes[min(row &+ Self.prefetchRows, lastRow)])
      sheaf_prefetch(later)
      sheaf_prefetch(later + 3)
      let (hash, place) = (hashes[row], home(of: hashes[row]))
      // A slot with the same high half leaves only its code, which makes it the least.
      var least = UInt64.max
      for step in 0..<4 { least = min(least, slots[(place &+ step) & mask] ^ (hash & ~0xFFFF_FFFF)) }
      codes[row] = max(UInt32(truncatingIfNeeded: least), 1) &- 1
      sheaf_prefetch(offsets + Int(codes[row]))
    }
    for row in rows {
      let offset = offsets + Int(codes[row])
      sheaf_prefetch(bytes + offset[0])
      sheaf_prefetch(bytes + offset[1])
    }
  }

  private mutating func grow() {
    let old = slots
    slots = Buffer(repeating: 0, count: 2 * old.count)
    for slot in old where slot != 0 {
      var place = home(of: slot)
      while slots[place] != 0 { place = (place &+ 1) & (slots.count &- 1) }
      slots[place] = slot
    }
  }
}
