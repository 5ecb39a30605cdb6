import Columns
import Primitives

extension GroupedValues {
  func quantiles(_ share: Double) -> Vector {
    let order = CountingOrder(of: states, bucketCount: stateCount)
    let keys = values.sortKeys.gathered(order.rows)
    let hasValues = Validity(count: stateCount) { order.range(of: $0).isEmpty ? 0 : 1 }
    let results = Buffer<Int64>(count: stateCount) { state in
      let range = order.range(of: state)
      guard !range.isEmpty else { return 0 }
      let (place, keys) = (QuantilePlace(share: share, count: range.count), keys.start + range.lowerBound)
      let (lower, upper) = selectNeighbours(place.rank, in: keys, count: range.count)
      return place.sortKey(between: lower, and: upper, of: values.type)
    }
    withExtendedLifetime(keys) {}
    return Vector(values.type, sortKeys: results).masked(by: hasValues)
  }
}

/// Where a quantile lies among sorted values: `fraction` of the way from the value at `rank` to the next.
struct QuantilePlace {
  let rank: Int
  let fraction: Double

  init(share: Double, count: Int) {
    let place = share * Double(count - 1)
    rank = Int(place)
    fraction = place - Double(rank)
  }

  func sortKey(between lower: Int64, and upper: Int64, of type: DataType) -> Int64 {
    guard fraction > 0, lower != upper else { return lower }
    guard case .float = type else {
      let gap = UInt64(bitPattern: upper &- lower)
      return lower &+ Int64(bitPattern: min(gap, UInt64((Double(gap) * fraction).rounded())))
    }
    return (Double(sortKey: lower) * (1 - fraction) + Double(sortKey: upper) * fraction).sortKey
  }
}

/// Quickselect without branches on the data. Returns the key at `rank`, and the next one if there is any.
private func selectNeighbours(_ rank: Int, in keys: UnsafeMutablePointer<Int64>, count: Int) -> (Int64, Int64)
{
  /// Moves the keys that pass to the front of `low..<high`, and returns where the others start.
  @inline(__always) func partition(_ low: Int, _ high: Int, _ passes: (Int64) -> Bool) -> Int {
    var boundary = low
    for index in low..<high {
      let key = keys[index]
      keys[index] = keys[boundary]
      keys[boundary] = key
      boundary &+= passes(key) ? 1 : 0
    }
    return boundary
  }

  let hash = SeededHash.shared
  var (low, high, round) = (0, count, UInt64(0))
  while high - low > 1 {
    // A seeded draw, so that no input is always slow.
    round &+= 1
    let (draw, size) = (hash(round), UInt64(high - low))
    let (a, b, c) = (
      keys[low + Int((draw & 0xFFFF_FFFF) &* size &>> 32)], keys[low + Int((draw &>> 32) &* size &>> 32)],
      keys[(low + high) / 2]
    )
    let pivot = max(min(a, b), min(max(a, b), c))
    var boundary = partition(low, high) { $0 < pivot }
    if boundary == low {
      boundary = partition(low, high) { $0 == pivot }
      if rank + 1 < boundary { return (pivot, pivot) }
      if rank < boundary { low = rank }
    }
    if rank < boundary { high = boundary } else { low = boundary }
  }
  var next = rank + 1 < count ? keys[rank + 1] : keys[rank]
  for index in min(count, rank + 1)..<count { next = min(next, keys[index]) }
  return (keys[rank], next)
}
