import SheafColumns
import SheafPrimitives

extension Builtin {
  /// Takes all values at once, since a closure that is called for each cannot be inlined.
  fileprivate typealias FloatTransform = @Sendable (Buffer<Double>) -> Buffer<Double>

  static let numberFunctions: [String: Builtin] = [
    "abs": Builtin("x") {
      try $0.number(0).mapNumber(
        "abs", spread: { $0[0].magnitudes }, float: { abs($0) }, exact: { $0 < 0 ? 0 &- $0 : $0 })
    },
    "sign": Builtin("x") { call in
      let sign = Function("sign", spread: { _ in Spread(-1...1) }) { arguments in
        Outcome(values: .integers(arguments.vectors[0].floats.mapped { $0 > 0 ? 1 : $0 < 0 ? -1 : 0 }))
      }
      return sign(try call.float(0), type: .int)
    },
    "round": Builtin("x, [decimals]", round),
    "floor": Builtin("x") { try whole($0, exact: .down, float: { $0.mapped(floor) }) },
    "ceil": Builtin("x") { try whole($0, exact: .up, float: { $0.mapped { -floor(-$0) } }) },
    "trunc": Builtin("x") { call in
      try whole(call, exact: .towardZero) { $0.mapped { Double(signOf: $0, magnitudeOf: floor(abs($0))) } }
    },
    "pow": Builtin("x, exponent") { call in
      let power = Function("pow") { arguments in
        Outcome(
          values: .floats(
            combine(arguments.vectors[0].floats, arguments.vectors[1].floats) { Math.pow($0, $1) }))
      }
      return power(try call.float(0), try call.float(1), type: .float)
    },
    "sqrt": real { $0.mapped { $0.squareRoot() } },
    "exp": real { $0.mapped(Math.exp) },
    "ln": real { $0.mapped(Math.log) },
    "log2": real { $0.mapped(Math.log2) },
    "log10": real { $0.mapped(Math.log10) },
    "isnan": property { $0.isNaN },
    "isfinite": property { $0.isFinite },
  ]

  private static func real(_ transform: @escaping FloatTransform) -> Builtin {
    Builtin("x") { try $0.float(0).mapFloats($0.name, transform) }
  }

  private static func property(_ holds: @escaping @Sendable (Double) -> Bool) -> Builtin {
    Builtin("x") { call in
      Function.test(call.name) { $0.vectors[0].floats.mapped { holds($0) ? 1 : 0 } }(
        try call.float(0), type: .bool)
    }
  }

  /// Without a call, which x86-64's baseline needs for `rounded`. From 2^52 on, all floats are whole.
  @inline(__always)
  private static func nearestWhole(to value: Double) -> Double {
    abs(value) < 0x1p52 ? Double(signOf: value, magnitudeOf: abs(value) + 0x1p52 - 0x1p52) : value
  }

  @inline(__always)
  private static func floor(_ value: Double) -> Double {
    let nearest = nearestWhole(to: value)
    return nearest - (nearest > value ? 1 : 0)
  }

  private static func whole(_ call: Call, exact: Rescaling.Rounding, float: @escaping FloatTransform) throws
    -> Expression
  {
    let number = try call.number(0)
    if number.type.isDecimal || (number.type == .int && exact == .towardZero) {
      return number.rounded(toDecimals: 0, exact, name: call.name)
    }
    return try call.float(0).mapFloats(call.name, float)
  }

  private static func round(_ call: Call) throws -> Expression {
    let number = try call.number(0)
    let decimals = call.arguments.count > 1 ? try call.integer(1) : .integer(0)
    guard number.type != .float else { return roundingFloats(number, decimals, type: .float) }
    if decimals.constantValue == .null { return .constant(.null, type: number.type) }
    guard let count = decimals.constantInteger else {
      throw SheafError.usage("to round \(number.type), the number of decimals must be a constant")
    }
    return number.rounded(toDecimals: Int(max(count, -99)), .halfAwayFromZero, name: "round")
  }

  private static let roundingFloats = Function("round") { arguments in
    let scales = arguments.vectors[1].integers.mapped { count in
      (count < 0 ? -1 : 1) * Math.pow(10, Double(count.magnitude))
    }
    return Outcome(values: .floats(combine(arguments.vectors[0].floats, scales, round)))
  }

  /// `scale` is a power of ten: positive for decimals to keep, negative for whole digits to drop.
  @inline(__always)
  private static func round(_ value: Double, scale: Double) -> Double {
    let units = scale > 0 ? value * scale : value / -scale
    // From here on floats are whole numbers, with nothing to round.
    guard abs(units) < 0x1p52 else { return value }
    var whole = nearestWhole(to: units)
    if _slowPath(abs(whole - units) == 0.5) {
      // Scaling may have rounded up to the tie: 2.675 is a little less than that, but times 100 gives 267.5.
      let excess =
        scale > 0
        ? (-abs(units)).addingProduct(abs(value), scale) : abs(value).addingProduct(abs(units), scale)
      whole = excess < 0 ? units.rounded(.towardZero) : units.rounded(.awayFromZero)
    }
    return whole == 0 ? whole : scale > 0 ? whole / scale : whole * -scale
  }
}

extension Expression {
  fileprivate func mapFloats(_ name: String, _ transform: @escaping Builtin.FloatTransform) -> Expression {
    Function(name) { Outcome(values: .floats(transform($0.vectors[0].floats))) }(self, type: .float)
  }

  /// An int or a decimal with fewer decimals. Fewer than none leave zeros before the point.
  fileprivate func rounded(toDecimals count: Int, _ rounding: Rescaling.Rounding, name: String) -> Expression
  {
    let digits = type.digits!
    guard count < digits.scale else { return self }
    let kept = max(count, 0)
    let result = type == .int ? type : Digits(whole: digits.precision - kept, scale: kept).type
    let vanishes = digits.scale - count > DataType.wideDecimalDigits
    let drop = Rescaling(from: digits.scale, to: vanishes ? digits.scale : count, rounding: rounding)
    let zeros = vanishes ? 0 : WideDecimal.powerOfTen(kept - count)
    let failure: Function.Explanation = { "\($0[0]) no longer fits \(result) when rounded; cast it to float" }
    let function = Function(name, [.integer(Int64(count))], failure: count < 0 ? failure : nil) { arguments in
      let values = arguments.exacts(0)
      return arguments.makeExacts(result) { drop(values[$0])?.multiplied(exactlyBy: zeros) }
    }
    return function(self, type: result)
  }
}
