import SheafColumns
import SheafPrimitives
import SheafSorting

/// For each of some rows, the positions that its aggregates take in. Both bounds rise from row to row, except
/// where months of unequal length set them back.
struct Frames {
  /// With fewer rows for each frame, handing results out costs more than computing them again.
  private static let fewestRowsSharing = 4

  let starts: Buffer<Int>
  /// None is before its start.
  let ends: Buffer<Int>

  var count: Int { starts.count }

  /// From the earliest start to the latest end. There must be a frame.
  var span: Range<Int> { starts.min()!..<ends.max()! }

  subscript(row: Int) -> Range<Int> { Range(uncheckedBounds: (starts[row], ends[row])) }

  func slice(_ rows: Range<Int>) -> Frames { Frames(starts: starts.slice(rows), ends: ends.slice(rows)) }

  func shifted(startsBy startShift: Int, endsBy endShift: Int) -> Frames {
    Frames(starts: starts.mapped { $0 &+ startShift }, ends: ends.mapped { $0 &+ endShift })
  }

  /// Computes columns just once for neighbours that have the same frame, as peers and whole sections do.
  func sharingResults(of compute: (Frames) throws -> [Vector]) rethrows -> [Vector] {
    let isNew = Buffer<UInt8>(count: count) { row in
      let before = max(row &- 1, 0)
      return row == 0 || (starts[row] ^ starts[before]) | (ends[row] ^ ends[before]) != 0 ? 1 : 0
    }
    let firstRows = isNew.flaggedRows
    guard firstRows.count <= count / Self.fewestRowsSharing else { return try compute(self) }
    var newCount: UInt32 = 0
    let places = Rows(count: count) { row in
      newCount &+= UInt32(isNew[row])
      return newCount &- 1
    }
    let distinct = Frames(starts: starts.gathered(firstRows), ends: ends.gathered(firstRows))
    return try compute(distinct).map { $0.gathered(places) }
  }

  /// Merges the states of each frame's rows, at about three merges for each row however wide the frames are.
  ///
  /// A frame is a front, whose every suffix has been merged, and a back that grows. When the front is used up,
  /// the frame becomes the new one. Nothing is ever taken out of a state, so floats lose no digits.
  @inline(__always)
  func fold<State: BitwiseCopyable>(
    rowCount: Int, empty: State, state: (_ row: Int) -> State, merge: (State, _ later: State) -> State
  ) -> Buffer<State> {
    let suffixes = Buffer<State>(uninitialized: rowCount)
    var front = 0..<0
    var back = empty
    var backEnd = 0
    return Buffer(count: count) { row in
      let frame = self[row]
      guard !frame.isEmpty else { return empty }
      if !front.contains(frame.lowerBound) || frame.upperBound < backEnd {
        var suffix = empty
        for member in frame.reversed() {
          suffix = merge(state(member), suffix)
          suffixes[member] = suffix
        }
        front = frame
        back = empty
        backEnd = frame.upperBound
      }
      while backEnd < frame.upperBound {
        back = merge(back, state(backEnd))
        backEnd &+= 1
      }
      return merge(suffixes[frame.lowerBound], back)
    }
  }

  /// The same for integers, which can be subtracted.
  @inline(__always)
  func totals<Number: FixedWidthInteger & BitwiseCopyable>(of numbers: Buffer<Number>) -> Buffer<Number> {
    let totals = Buffer<Number>(uninitialized: numbers.count + 1)
    var total: Number = 0
    totals[0] = 0
    for row in 0..<numbers.count {
      total &+= numbers[row]
      totals[row &+ 1] = total
    }
    return Buffer(count: count) { totals[ends[$0]] &- totals[starts[$0]] }
  }
}

extension Frames {
  init(_ only: Range<Int>) { self.init(starts: Buffer([only.lowerBound]), ends: Buffer([only.upperBound])) }
}

extension Stretch {
  /// `section` is the long one that this is a part of, if any.
  func frames(of call: WindowCall<Int>, in section: LongSection? = nil) throws -> Frames {
    let starts = try positions(of: call.start, isEnd: false, in: section)
    let ends = try positions(of: call.end, isEnd: true, in: section)
    guard !call.holdsOwnRow else { return Frames(starts: starts, ends: ends) }
    return Frames(starts: starts, ends: Buffer(count: ends.count) { max(starts[$0], ends[$0]) })
  }

  private func positions(of bound: FrameBound<Int>, isEnd: Bool, in section: LongSection?) throws
    -> Buffer<Int>
  {
    switch bound {
    case .unbounded:
      return isEnd ? sectionEnds : sectionStarts
    case .peers:
      return isEnd ? peerEnds() : peerStarts()
    case .rows(let distance):
      let first = positions.lowerBound + distance + (isEnd ? 1 : 0)
      let starts = sectionStarts
      let ends = sectionEnds
      return Buffer(count: starts.count) { min(max(first &+ $0, starts[$0]), ends[$0]) }
    case .value(let key, let target):
      let search = BoundSearch(order: order[0], isEnd: isEnd)
      if let section { return try section.positions(of: rows.columns[target], inColumn: key, by: search) }
      let sections = Frames(starts: sectionStarts, ends: sectionEnds)
      return try search.places(of: rows.columns[target], among: rows.columns[key], within: sections)
    }
  }
}

extension WindowCall {
  /// Whether every frame is sure to have the row that it is for.
  var holdsOwnRow: Bool {
    func distance(_ bound: FrameBound<Operand>) -> Int? {
      switch bound {
      case .unbounded, .peers: 0
      case .rows(let distance): distance
      case .value: nil
      }
    }
    return distance(start) ?? 1 <= 0 && distance(end) ?? -1 >= 0
  }

  /// The most rows that a frame can have, if that is known.
  var mostFrameRows: Int? {
    guard case .rows(let first) = start, case .rows(let last) = end else { return nil }
    return last - first + 1
  }
}
