import SheafColumns
import SheafPrimitives

extension Expression {
  /// The rows, rising, for which a condition is `wanted`, and so not null. The frame must have rows.
  func rows(where wanted: Bool, in frame: Frame) throws -> Rows {
    switch operation {
    case .not: return try arguments[0].rows(where: !wanted, in: frame)
    case .sequence: return try arguments.last!.rows(where: wanted, in: frameOfLastStep(from: frame))
    case .and where wanted, .or where !wanted: return try rows(whereAllAre: wanted, in: frame)
    case .and, .or: return try rows(whereAnyIs: wanted, in: frame)
    case .within(let range):
      if let rows = try frame.rows(where: arguments[0], passes: RangeTest(range, isInside: wanted)) {
        return rows
      }
      if wanted { return try arguments[0].values(in: frame).expanded(to: frame.count).rows(in: range) }
    case .ask(let answers):
      if let test = answers.testOfCodes(for: wanted),
        let rows = try frame.rows(where: arguments[0], passes: test)
      {
        return rows
      }
      return try answers.rows(where: wanted, for: arguments[0].values(in: frame).codes)
    case .call(let function):
      if let answers = try function.flags(where: wanted, of: { try testedValues(in: frame) }) {
        return answers.count == frame.count ? answers.flaggedRows : Rows(0..<Int(answers[0]) * frame.count)
      }
    default: break
    }
    return try values(in: frame).expanded(to: frame.count).rows(in: wanted ? 1...1 : 0...0)
  }

  /// The arguments of a test. If it has fewer entries than rows to ask, its text is not spelled out.
  private func testedValues(in frame: Frame) throws -> [Vector] {
    guard arguments.dropFirst().allSatisfy({ $0.constantValue != nil }),
      let coded = try frame.codes(of: arguments[0])
    else { return try argumentValues(in: frame) }
    return try [coded] + arguments.dropFirst().map { try $0.values(in: frame) }
  }

  private func rows(whereAllAre wanted: Bool, in frame: Frame) throws -> Rows {
    var open = OpenRows(frame)
    for operand in arguments where open.count > 0 {
      open.keep(try operand.rows(where: wanted, in: open.frame))
    }
    return open.rows
  }

  private func rows(whereAnyIs wanted: Bool, in frame: Frame) throws -> Rows {
    var open = OpenRows(frame)
    for operand in arguments where open.count > 0 {
      open.remove(try operand.rows(where: wanted, in: open.frame))
    }
    return open.rows.complement(among: frame.count)
  }
}

extension Vector {
  /// The rows that are not null and lie in `range`.
  fileprivate func rows(in range: ClosedRange<Int64>) -> Rows {
    let rows = integers.rows(in: range)
    guard let validity else { return rows }
    var keptCount = 0
    for row in rows {
      rows[keptCount] = row
      keptCount &+= Int(validity[Int(row)])
    }
    return rows.slice(0..<keptCount)
  }
}
