import SheafColumns
import SheafPrimitives

extension Expression {
  /// The value for each row of a frame that has some, or one value that stands for all.
  func values(in frame: Frame) throws -> Vector {
    switch operation {
    case .column(let index): try frame.column(index)
    case .constant(let constant): constant.vector
    case .previous: frame.previous!
    case .sequence: try arguments.last!.values(in: frameOfLastStep(from: frame))
    case .and: try connect(in: frame, decidedBy: 0)
    case .or: try connect(in: frame, decidedBy: 1)
    case .not: try mapArgument(in: frame) { $0 ^ 1 }
    case .within(let range):
      try mapArgument(in: frame) { [width = UInt64(bitPattern: range.upperBound &- range.lowerBound)] in
        UInt64(bitPattern: $0 &- range.lowerBound) <= width ? 1 : 0
      }
    case .isNull: try nullness(in: frame)
    case .choice: try choose(in: frame)
    case .coalesce: try coalesce(in: frame)
    case .call(let function): try function.values(of: argumentValues(in: frame), type: type, at: place)
    case .shared(let shared): try shared.values(of: arguments, in: frame)
    case .lookUp(let results): results.values(for: try arguments[0].values(in: frame).codes)
    case .tabulated(let texts): texts.values(for: try arguments[0].values(in: frame))
    case .ask(let answers): try answers.values(for: arguments[0].values(in: frame).codes)
    }
  }

  func argumentValues(in frame: Frame) throws -> [Vector] { try arguments.map { try $0.values(in: frame) } }

  func frameOfLastStep(from frame: Frame) throws -> Frame {
    var frame = frame
    for step in arguments.dropLast() { frame.previous = try step.values(in: frame) }
    return frame
  }

  @inline(__always)
  private func mapArgument(in frame: Frame, _ transform: (Int64) -> Int64) throws -> Vector {
    let operand = try arguments[0].values(in: frame)
    return Vector(.bool, .integers(operand.integers.mapped(transform)), validity: operand.validity)
  }

  private func nullness(in frame: Frame) throws -> Vector {
    let validity = try arguments[0].values(in: frame).validity ?? Validity(repeating: 1, count: 1)
    return Vector(.bool, .integers(validity.mapped { Int64($0 ^ 1) }))
  }

  /// `and` or `or`. An operand that can fail sees only the rows that those before it left undecided.
  private func connect(in frame: Frame, decidedBy decisive: Int64) throws -> Vector {
    let isOpen = Buffer<UInt8>(repeating: 1, count: frame.count)
    let isKnown = Validity(repeating: 1, count: frame.count)
    for operand in arguments {
      let rows = operand.canFail ? isOpen.flaggedRows : nil
      if rows?.isEmpty == true { break }
      let part = rows.map(frame.narrowed) ?? frame
      let answers = try operand.values(in: part).expanded(to: part.count)
      let (values, validity) = (
        answers.integers, answers.validity ?? Validity(repeating: 1, count: part.count)
      )
      @inline(__always) func note(_ place: Int, as row: Int) {
        isOpen[row] &= UInt8(truncatingIfNeeded: values[place] ^ decisive) | (validity[place] ^ 1)
        isKnown[row] &= validity[place]
      }
      if let rows {
        for place in 0..<rows.count { note(place, as: Int(rows[place])) }
      } else {
        for row in 0..<values.count { note(row, as: row) }
      }
    }
    let validity = combine(isKnown, isOpen) { $0 | ($1 ^ 1) }
    return Vector(.bool, .integers(isOpen.mapped { Int64($0) ^ decisive }), validity: validity.nilIfAllValid)
  }

  private func choose(in frame: Frame) throws -> Vector {
    var (open, patchwork) = (OpenRows(frame), Patchwork(type, rowCount: frame.count))
    for test in stride(from: 0, to: arguments.count - 1, by: 2) where open.count > 0 {
      let part = open.frame
      let places = try arguments[test].rows(where: true, in: part)
      guard !places.isEmpty else { continue }
      patchwork.add(try arguments[test + 1].values(in: part.narrowed(to: places)), at: open.rows(at: places))
      open.remove(places)
    }
    if open.count > 0 { patchwork.add(try arguments.last!.values(in: open.frame), at: open.rows) }
    return try patchwork.joined()
  }

  private func coalesce(in frame: Frame) throws -> Vector {
    var (open, patchwork) = (OpenRows(frame), Patchwork(type, rowCount: frame.count))
    for argument in arguments where open.count > 0 {
      let values = try argument.values(in: open.frame)
      patchwork.add(values, at: open.rows)
      guard values.validity != nil, let validity = values.expanded(to: open.count).validity else { break }
      open.keep(validity.mapped { $0 ^ 1 }.flaggedRows)
    }
    return try patchwork.joined()
  }
}
