import SheafColumns
import SheafPrimitives

/// How one call's results are found. They are *carried* back to their rows' places as a few plain columns, and
/// finished there.
struct WindowComputation {
  private enum Method {
    case ranking((Stretch) -> Vector)
    case measuring([any FrameMeasure])
    case holistic(HolisticFrames)
  }

  private let call: WindowCall<Int>
  private let method: Method
  private(set) var finish: (_ carried: [Vector]) throws -> Vector = { $0[0] }

  init(_ call: WindowCall<Int>, types: [DataType], profiles: [ColumnProfile], memory: MemoryBudget) {
    self.call = call
    let keepsNulls = call.function == .aggregate(.first) || call.function == .aggregate(.last)
    let nonNull = keepsNulls ? [] : call.arguments.filter { profiles[$0].hasNulls }
    let condition = RowCondition(filter: call.filter, nonNull: nonNull)
    let argumentTypes = call.arguments.map { types[$0] }
    func picking(_ rule: Picker.Rule) -> Method {
      .measuring([FramePick(rule: rule, columns: call.arguments, types: argumentTypes, condition: condition)])
    }

    switch call.function {
    case .rowNumber: method = .ranking { $0.rowNumbers() }
    case .rank: method = .ranking { $0.ranks() }
    case .denseRank: method = .ranking { $0.denseRanks() }
    case .percentRank: method = .ranking { $0.percentRanks() }
    case .cumulativeShare: method = .ranking { $0.cumulativeShares() }
    case .tile(let count): method = .ranking { $0.tiles(count: count) }
    case .discreteQuantile:
      method = .holistic(
        HolisticFrames(call: call, condition: condition, mostBytes: memory.allowance(for: .step)))
    case .aggregate(let function):
      let isMean = function == .average
      switch function {
      case .countRows, .count: method = .measuring([FrameCount(condition: condition)])
      case .first: method = picking(.first)
      case .last: method = picking(.last)
      case .minimum, .argMinimum: method = picking(.least)
      case .maximum, .argMaximum: method = picking(.greatest)
      case .sum where argumentTypes == [.float], .average where argumentTypes == [.float]:
        method = .measuring([FrameFloatSum(column: call.arguments[0], condition: condition, isMean: isMean)])
      case .sum, .average:
        let sum = FrameIntegerSum(column: call.arguments[0], condition: condition)
        let needsCount = isMean || !condition.takesAllRows || !call.holdsOwnRow
        method = .measuring(needsCount ? [sum, FrameCount(condition: condition)] : [sum])
        finish = { try Self.finishSum(from: $0, of: argumentTypes[0], as: call.type, isMean: isMean) }
      case .variance, .standardDeviation, .covariance, .correlation:
        method = .measuring([FrameMoments(function: function, columns: call.arguments, condition: condition)])
      case .countDistinct, .mode, .quantile, .join:
        method = .holistic(
          HolisticFrames(call: call, condition: condition, mostBytes: memory.allowance(for: .step)))
      }
    }
  }

  var carriedTypes: [DataType] {
    guard case .measuring(let measures) = method else { return [call.type] }
    return measures.flatMap { $0.exportedTypes }
  }

  /// Whether the way rows are cut can change a result's last digits.
  var addsFloats: Bool {
    guard case .measuring(let measures) = method else { return false }
    return measures.contains { $0 is FrameFloatSum || $0 is FrameMoments }
  }

  /// For whole sections.
  func carried(for stretch: Stretch) throws -> [Vector] {
    switch method {
    case .ranking(let ranking):
      return [ranking(stretch)]
    case .measuring(let measures):
      return try stretch.frames(of: call).sharingResults { frames in
        try measures.flatMap { try $0.columns(of: stretch.rows, over: frames) }
      }
    case .holistic(let holistic):
      return [try holistic.results(of: stretch.rows, over: stretch.frames(of: call))]
    }
  }

  /// Does what needs all of a section, and returns what gives the carried columns of any of its stretches.
  func prepared(for section: LongSection) throws -> (Stretch) throws -> [Vector] {
    switch method {
    case .ranking(let ranking):
      return { [ranking($0)] }
    case .measuring(let measures):
      let exports = try measures.map { try section.exporting($0, mostFrameRows: call.mostFrameRows) }
      return { stretch in
        try stretch.frames(of: call, in: section).sharingResults { frames in
          try exports.flatMap { try $0(frames) }
        }
      }
    case .holistic(let holistic):
      let results = try holistic.prepared(for: section)
      return { [try results($0)] }
    }
  }

  /// Takes a sum's two columns, and then the counts unless no frame is empty.
  private static func finishSum(from carried: [Vector], of addend: DataType, as type: DataType, isMean: Bool)
    throws -> Vector
  {
    let counts = carried.count > 2 ? carried[2].integers : nil
    let results =
      isMean
      ? IntegerSummer.floats(from: carried, of: addend, dividedBy: counts?.mapped { max(1, $0) })
      : try IntegerSummer.sums(from: carried, as: type)
    return counts.map { results.masked(by: $0.mapped { $0 == 0 ? 0 : 1 }) } ?? results
  }
}
