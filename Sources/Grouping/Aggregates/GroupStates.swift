import Columns
import Primitives

/// The running state of every measure, for one thread's groups.
struct GroupStates {
  private let measures: [Measure]
  /// Each keeper with the places of its measures.
  private let bundles: [(places: [Int], sums: LaneSums)]
  private let singles: [(place: Int, accumulator: any Accumulator)]
  /// How many columns each measure's state has, if rows come as exported states.
  private let stateWidths: [Int]?

  /// Keeps some of a plan's measures, or all.
  init(_ plan: AggregationPlan, measures: [Measure]? = nil) {
    let (measures, payloadTypes) = (measures ?? plan.measures, plan.payloadTypes)
    stateWidths =
      if plan.takesStates { measures.map { $0.stateTypes(payloadTypes: payloadTypes).count } } else { nil }
    var bundled = measures.indices.filter { measures[$0].fitsFloatLane }
    // Alone, an integer is quicker as an integer.
    if bundled.count == 1, measures[bundled[0]].kind != .floatSum { bundled = [] }
    self.measures = measures
    bundles = bundled.indices.split(every: LaneSums.mostLanes).map { lanes in
      (Array(bundled[lanes]), LaneSums(bundled[lanes].map { measures[$0] }))
    }
    singles = measures.indices.filter { !bundled.contains($0) }
      .map { ($0, measures[$0].makeAccumulator(payloadTypes: payloadTypes)) }
  }

  func grow(to stateCount: Int) {
    for bundle in bundles { bundle.sums.grow(to: stateCount) }
    for single in singles { single.accumulator.grow(to: stateCount) }
  }

  /// Adds each row of `payload` to its state.
  func add(_ payload: Batch, to states: Rows) throws {
    if let stateWidths {
      var rest = payload.columns[...]
      return try merge(stateWidths.map { width in (0..<width).map { _ in rest.removeFirst() } }, into: states)
    }
    for bundle in bundles { bundle.sums.add(payload, to: states) }
    for (place, accumulator) in singles {
      let inputs = payload.selecting(measures[place].inputs)
      if let rows = measures[place].condition.mask(of: payload)?.flaggedRows {
        try accumulator.add(inputs.gathered(rows).columns, to: states.gathered(rows))
      } else {
        try accumulator.add(inputs.columns, to: states)
      }
    }
  }

  /// Adds what was exported for later rows.
  func merge(_ later: AggregationPlan.States, into states: Rows) throws {
    for (places, sums) in bundles { sums.merge(places.map { later[$0] }, into: states) }
    for (place, accumulator) in singles { try accumulator.merge(later[place], into: states) }
  }

  /// The listed states as plain columns, which can be finished, merged, or written anywhere.
  func export(_ states: Rows) throws -> AggregationPlan.States {
    var exported = AggregationPlan.States(repeating: [], count: measures.count)
    for (places, sums) in bundles {
      for (place, columns) in zip(places, sums.export(states)) { exported[place] = columns }
    }
    for (place, accumulator) in singles { exported[place] = try accumulator.export(states) }
    return exported
  }
}
