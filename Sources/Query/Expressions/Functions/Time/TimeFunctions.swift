import SheafColumns
import SheafPrimitives
import SheafSpelling

extension Builtin {
  static let timeFunctions = parts.mapValues { Builtin("time", $0) }.merging(others) { part, _ in part }

  /// What `date_part` and `extract` can take out of a time. Each is a function too.
  private static let parts: [String: @Sendable (Call) throws -> Expression] = [
    "year": { try ofDay($0, rising: { Int64(CivilDate(days: $0).year) }) },
    "isoyear": { try ofDay($0, rising: { Int64(CivilDate.isoWeek(ofDays: $0).year) }) },
    "quarter": { try ofDay($0, in: 1...4) { (CivilDate(days: $0).month + 2) / 3 } },
    "month": { try ofDay($0, in: 1...12) { CivilDate(days: $0).month } },
    "week": { try ofDay($0, in: 1...53) { CivilDate.isoWeek(ofDays: $0).week } },
    "day": { try ofDay($0, in: 1...31) { CivilDate(days: $0).day } },
    "dayofyear": { try ofDay($0, in: 1...366) { CivilDate(days: $0).dayOfYear } },
    "isodow": { try ofDay($0, in: 1...7) { CivilDate.isoWeekday(ofDays: $0) } },
    "dayofweek": { try ofDay($0, in: 0...6) { CivilDate.isoWeekday(ofDays: $0) % 7 } },
    "hour": { try ofClock($0, unit: Microseconds.perHour, count: 24) },
    "minute": { try ofClock($0, unit: Microseconds.perMinute, count: 60) },
    "second": { try ofClock($0, unit: Microseconds.perSecond, count: 60) },
    "epoch": { call in
      let time = try call.time(0)
      let microseconds = (time.type == .date ? try time.cast(to: .timestamp) : time).mapIntegers("epoch") {
        $0
      }
      return try .computing(microseconds, .divide, .integer(Microseconds.perSecond))
    },
  ]

  private static let others: [String: Builtin] = [
    "date_part": Builtin("'part', time") { call in
      let typed = try call.constantText(0, "part")!.lowercased()
      let names = [Builtin.named(typed)?.name, try? CalendarUnit(named: typed).rawValue].compactMap { $0 }
      guard let name = names.first(where: { parts[$0] != nil }) else {
        throw SheafError.usage(
          "there is no part '\(typed)'; the parts are \(parts.keys.sorted().joined(separator: ", "))")
      }
      return try .calling(name, [call[1]], zone: call.zone)
    },
    "date_trunc": Builtin("'unit', time") { try $0.time(1).truncated(to: unit(of: $0), zone: $0.zone) },
    "date_diff": Builtin("'unit', start, end") {
      try .countingStarts(of: unit(of: $0), from: $0.time(1), to: $0.time(2), zone: $0.zone)
    },
    "date": Builtin("x") { try $0[0].cast(to: .date, zone: $0.zone) },
    "make_date": Builtin("year, month, day") {
      try makingDate($0.integer(0), $0.integer(1), $0.integer(2), type: .date)
    },
    "to_timestamp": Builtin("seconds") { try fromSeconds($0.float(0), type: .timestamptz) },
    "dayname": Builtin("time") { try names(DatePattern.weekdayNames, by: "isodow", $0) },
    "monthname": Builtin("time") { try names(DatePattern.monthNames, by: "month", $0) },
    "strftime": Builtin("time, 'format'") { call in
      let formatSide = call[1].type.isTime ? 0 : 1
      let (pattern, zone) = (try DatePattern(call.constantText(formatSide, "format")!), call.zone)
      var function = Function("strftime", [.text(pattern.text), .text(zone.name)]) {
        Outcome(values: pattern.format($0.vectors[0], in: zone).values)
      }
      let time = try call.time(1 - formatSide)
      if time.type == .timestamp || (time.type == .timestamptz && zone.fixedOffsetSeconds == 0) {
        function.resolution = pattern.resolutionMicroseconds
      }
      return function(time, type: .text)
    },
    "strptime": Builtin("text, 'format'") { try parsing($0, failureIsNull: false) },
    "try_strptime": Builtin("text, 'format'") { try parsing($0, failureIsNull: true) },
  ]

  private static let noSuchDay: Function.Explanation = {
    "there is no day \($0.joined(separator: "-")); check the year, month and day"
  }

  private static let makingDate = Function("make_date", failure: noSuchDay) { arguments in
    let (years, months, days) = (arguments.integers(0), arguments.integers(1), arguments.integers(2))
    return arguments.makeOptionalIntegers { row in
      let date = CivilDate(year: Int(years[row]), month: Int(months[row]), day: Int(days[row]))
      return date.isValid && Int32(exactly: date.year) != nil ? date.days : nil
    }
  }

  private static let fromSeconds = Function("to_timestamp", failure: Function.beyondTime) { arguments in
    let seconds = arguments.floats(0)
    return arguments.makeOptionalIntegers {
      Int64(exactly: (seconds[$0] * Double(Microseconds.perSecond)).rounded(.toNearestOrEven))
    }
  }

  private static func unit(of call: Call) throws -> CalendarUnit {
    try CalendarUnit(named: call.constantText(0, "unit")!)
  }

  @inline(__always)
  private static func ofDay(
    _ call: Call, in range: ClosedRange<Int64>, _ part: @escaping @Sendable (Int64) -> Int
  )
    throws -> Expression
  {
    try call.time(0).cast(to: .date, zone: call.zone)
      .mapIntegers(call.name, spread: { _ in Spread(range) }, { Int64(part($0)) })
  }

  @inline(__always)
  private static func ofDay(_ call: Call, rising part: @escaping @Sendable (Int64) -> Int64) throws
    -> Expression
  {
    try call.time(0).cast(to: .date, zone: call.zone).mapIntegers(
      call.name, spread: { $0[0].mapRising(part) }, part)
  }

  private static func ofClock(_ call: Call, unit: Int64, count: Int64) throws -> Expression {
    let (units, cycles) = (Divisor(unit), Divisor(unit * count))
    return try call.time(0).cast(to: .timestamp, zone: call.zone)
      .mapIntegers(
        call.name, spread: { _ in Spread(0...count - 1) },
        { units.flooring($0) &- cycles.flooring($0) &* count })
  }

  /// As a choice among constants, whose results are coded.
  private static func names(_ names: [String], by part: String, _ call: Call) throws -> Expression {
    let branches = names.enumerated().flatMap { [Expression.integer(Int64($0 + 1)), .textLiteral($1)] }
    return try .calling(
      "case of", [.calling(part, [call.time(0)], zone: call.zone)] + branches + [.nullLiteral])
  }

  private static func parsing(_ call: Call, failureIsNull: Bool) throws -> Expression {
    let pattern = try DatePattern(call.constantText(1, "format")!)
    var function = Function("strptime", [.text(pattern.text)]) { arguments in
      let texts = arguments.strings(0)
      return arguments.makeOptionalIntegers { pattern.parse(texts[$0]) }
    }
    function.failureIsNull = failureIsNull
    if !failureIsNull {
      function.failure = {
        "\($0[0]) does not match '\(pattern.text)'; try_strptime gives null for such text"
      }
    }
    return function(try call.text(0), type: pattern.readsInstants ? .timestamptz : .timestamp)
  }
}

extension Expression {
  /// An int from each value of an integer-represented type.
  @inline(__always)
  func mapIntegers(
    _ name: String, spread: Function.SpreadRule? = nil, _ transform: @escaping @Sendable (Int64) -> Int64
  )
    -> Expression
  {
    Function(name, spread: spread) {
      Outcome(values: .integers($0.vectors[0].integers.mappedByTable(transform)))
    }(
      self, type: .int)
  }
}
