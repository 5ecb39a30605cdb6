import Columns
import Grouping
import Primitives
import TestSupport
import Testing

/// Known ranges let states be narrow, and let several sums share a lane. Neither may lose a bit.
@Suite struct BoundedStateTests {
  @Test(arguments: 0..<24)
  func statesHoldValuesAtTheEdgesOfTheirRanges(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let (rowCount, keyCount) = (random.pick([127, 128, 9000]), random.pick([1, 3]))
    let keys = (0..<rowCount).map { Value.integer(Int64($0 % keyCount)) }
    let ranges = (0..<random.int(1...5)).map { _ -> ClosedRange<Int64> in
      let edge = Int64(1) << random.pick([0, 3, 7, 13, 15, 31])
      return random.pick([-edge...edge - 1, -edge...edge, 0...edge, -edge - 1...0, edge...edge + 1])
    }
    let columns = ranges.map { range in
      let (highShare, nullShare) = (random.pick([0, 0.5, 1]), random.pick([0, 0.1]))
      return (0..<rowCount).map { row -> Int64? in
        row >= keyCount && random.chance(nullShare)
          ? nil : random.chance(highShare) ? range.upperBound : range.lowerBound
      }
    }
    let functions: [(AggregateFunction, ([Int64]) -> Int64)] = [
      (.sum, { $0.reduce(0, +) }), (.count, { Int64($0.count) }), (.minimum, { $0.min()! }),
      (.maximum, { $0.max()! }),
    ]
    let chosen = columns.indices.flatMap { column in
      functions.filter { $0.0 == .sum || random.chance(0.4) }.map {
        (column: column, function: $0.0, value: $0.1)
      }
    }
    let input = GroupingInput(
      [Vector(.int, of: keys)] + columns.map { Vector(.int, of: $0.map { $0.map(Value.integer) ?? .null }) },
      profiles: [ColumnProfile(integerRange: 0...2, hasNulls: false)]
        + zip(ranges, columns).map { ColumnProfile(integerRange: $0, hasNulls: $1.contains(nil)) })
    let found = try input.groups(chosen.map { Aggregate($0.function, arguments: [$0.column], type: .int) })
    let wanted = (0..<keyCount).map { key in
      [keys[key]]
        + chosen.map { choice in
          Value.integer(
            choice.value(
              stride(from: key, to: rowCount, by: keyCount).compactMap { columns[choice.column][$0] }))
        }
    }
    #expect(found.rows == wanted)
  }
}
