import SheafPrimitives

/// Byte strings, end to end.
@usableFromInline
package struct StringArray: Sendable {
  /// Where each string starts in `bytes`, and where the last ends. The first need not be zero.
  @usableFromInline package let offsets: Buffer<Int>
  @usableFromInline package let bytes: Buffer<UInt8>

  package init(offsets: Buffer<Int>, bytes: Buffer<UInt8>) {
    self.offsets = offsets
    self.bytes = bytes
  }

  /// Copies `count` strings, asking twice for each so that no room is wasted.
  @inlinable @inline(__always)
  package init(count: Int, string: (Int) -> Bytes) {
    let offsets = Buffer<Int>(uninitialized: count + 1)
    var end = 0
    for index in 0..<count {
      offsets[index] = end
      end &+= string(index).count
    }
    offsets[count] = end
    let bytes = Buffer<UInt8>(uninitialized: end)
    for index in 0..<count { string(index).copy(to: bytes.start + offsets[index]) }
    self.offsets = offsets
    self.bytes = bytes
  }

  package init(joining parts: [Self]) {
    let offsets = Buffer<Int>(uninitialized: parts.reduce(1) { $0 + $1.count })
    var (next, end) = (offsets.start, 0)
    for part in parts {
      let shift = end - part.offsets[0]
      for index in 0..<part.count { next[index] = part.offsets[index] &+ shift }
      next += part.count
      end += part.usedBytes.count
    }
    next.pointee = end
    self.init(offsets: offsets, bytes: Buffer(joining: parts.map(\.usedBytes)))
  }

  @inlinable package var count: Int { offsets.count &- 1 }

  /// The bytes of all the strings.
  package var usedBytes: Buffer<UInt8> { bytes.slice(offsets[0]..<offsets[count]) }

  @inlinable
  package subscript(index: Int) -> Bytes {
    @inline(__always) get {
      Bytes(start: bytes.start + offsets[index], count: offsets[index &+ 1] &- offsets[index])
    }
  }

  package func slice(_ range: Range<Int>) -> Self {
    Self(offsets: offsets.slice(range.lowerBound..<range.upperBound + 1), bytes: bytes)
  }

  package func gathered(_ rows: Rows) -> Self { Self(count: rows.count) { self[Int(rows[$0])] } }

  /// Each string at its place. `places` is a permutation.
  package func scattered(to places: Rows) -> Self {
    let starts = Buffer<Int>(uninitialized: count + 1)
    starts[0] = 0
    places.indices.forEachUnrolled { starts[Int(places[$0]) &+ 1] = offsets[$0 &+ 1] &- offsets[$0] }
    var end = 0
    for index in starts.indices {
      end &+= starts[index]
      starts[index] = end
    }
    let text = Buffer<UInt8>(uninitialized: end)
    // A store whose address is still being looked up would hold up the loads after it.
    let targets = starts.gathered(places)
    for index in places.indices { self[index].copy(to: text.start + targets[index]) }
    return Self(offsets: starts, bytes: text)
  }
}

/// Collects strings one after another.
@usableFromInline
package struct StringArrayBuilder: ~Copyable {
  @usableFromInline package var offsets: GrowingBuffer<Int>
  /// To build a string in steps, append to this and then call `endString`.
  @usableFromInline package var bytes: GrowingBuffer<UInt8>

  package init(capacity: Int = 0, byteCapacity: Int = 0) {
    offsets = GrowingBuffer(capacity: capacity + 1)
    bytes = GrowingBuffer(capacity: byteCapacity)
    offsets.append(0)
  }

  @inlinable package var count: Int { offsets.count &- 1 }

  /// The strings so far, which later appends leave alone.
  package var contents: StringArray { StringArray(offsets: offsets.contents, bytes: bytes.contents) }

  @inlinable
  package subscript(index: Int) -> Bytes {
    @inline(__always) get {
      Bytes(start: bytes.start + offsets[index], count: offsets[index &+ 1] &- offsets[index])
    }
  }

  @inlinable @inline(__always)
  package mutating func append(_ string: Bytes) {
    bytes.reserve(string.count)
    string.copy(to: bytes.end)
    bytes.count &+= string.count
    endString()
  }

  @inlinable @inline(__always)
  package mutating func endString() { offsets.append(bytes.count) }
}
