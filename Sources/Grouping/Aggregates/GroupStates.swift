import Columns
import Primitives

/// The running state of every measure, for one thread's groups.
struct GroupStates {
  private let measures: [Measure]
  private let accumulators: [any Accumulator]

  init(measures: [Measure], payloadTypes: [DataType]) {
    self.measures = measures
    accumulators = measures.map { $0.makeAccumulator(payloadTypes: payloadTypes) }
  }

  init(_ plan: AggregationPlan) { self.init(measures: plan.measures, payloadTypes: plan.payloadTypes) }

  func grow(to stateCount: Int) {
    for accumulator in accumulators { accumulator.grow(to: stateCount) }
  }

  /// Adds each row of `payload` to its state.
  func add(_ payload: Batch, to states: Rows) throws {
    var taken: (condition: RowCondition, rows: Rows?, states: Rows)?
    for (measure, accumulator) in zip(measures, accumulators) {
      if taken?.condition != measure.condition {
        let rows = measure.condition.rows(of: payload)
        taken = (measure.condition, rows, rows.map(states.gathered) ?? states)
      }
      let inputs = measure.inputs.map { payload.columns[$0] }
      try accumulator.add(
        taken!.rows.map { rows in inputs.map { $0.gathered(rows) } } ?? inputs, to: taken!.states)
    }
  }

  /// Adds what was exported for later rows.
  func merge(_ later: AggregationPlan.States, into states: Rows) throws {
    for (accumulator, columns) in zip(accumulators, later) { try accumulator.merge(columns, into: states) }
  }

  /// The listed states as plain columns, which can be finished, merged, or written anywhere.
  func export(_ states: Rows) throws -> AggregationPlan.States {
    try accumulators.map { try $0.export(states) }
  }
}
