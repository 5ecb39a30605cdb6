import SheafPrimitives

extension Vector {
  /// A view of some rows.
  ///
  /// - Complexity: O(1).
  package func slice(_ range: Range<Int>) -> Vector {
    let sliced: Values =
      switch values {
      case .integers(let values): .integers(values.slice(range))
      case .floats(let values): .floats(values.slice(range))
      case .strings(let values): .strings(values.slice(range))
      case .codes(let codes, let dictionary): .codes(codes.slice(range), dictionary)
      }
    return Vector(type, sliced, validity: validity?.slice(range))
  }

  /// The values at `rows`, in that order.
  package func gathered(_ rows: Rows) -> Vector {
    let gathered: Values =
      switch values {
      case .integers(let values): .integers(values.gathered(rows))
      case .floats(let values): .floats(values.gathered(rows))
      case .strings(let values): .strings(values.gathered(rows))
      case .codes(let codes, let dictionary): .codes(codes.gathered(rows), dictionary)
      }
    return Vector(type, gathered, validity: validity?.gathered(rows))
  }

  package var withoutNulls: Vector { validity.map { gathered($0.flaggedRows) } ?? self }

  /// Each value at its place. `places` is a permutation.
  package func scattered(to places: Rows) -> Vector {
    let scattered: Values =
      switch values {
      case .integers(let values): .integers(values.scattered(to: places))
      case .floats(let values): .floats(values.scattered(to: places))
      case .strings(let values): .strings(values.scattered(to: places))
      case .codes(let codes, let dictionary): .codes(codes.scattered(to: places), dictionary)
      }
    return Vector(type, scattered, validity: validity?.scattered(to: places))
  }

  /// The values at `rows`, and null where `mask` is zero; the row is then ignored.
  package func gathered(_ rows: Rows, where mask: Validity) -> Vector {
    guard count > 0 else { return Vector(type, repeating: .null, count: rows.count) }
    return gathered(Rows(count: rows.count) { rows[$0] &* UInt32(mask[$0]) }).masked(by: mask)
  }

  /// The same values, with null also where `mask` is zero.
  package func masked(by mask: Validity) -> Vector {
    var masked = self
    masked.validity = Validity.both(validity, mask)?.nilIfAllValid
    if case .codes(let codes, let dictionary) = values {
      masked.values = .codes(Buffer(count: count) { codes[$0] &* UInt32(mask[$0]) }, dictionary)
    }
    return masked
  }

  /// The vectors end to end. Codes stay codes if all share one dictionary.
  package init(_ type: DataType, joining parts: [Vector]) throws {
    if parts.count == 1 {
      self = parts[0]
    } else {
      let runs = Buffer(count: parts.count) { Run(source: $0, rows: 0..<parts[$0].count) }
      self = try RunCopier(type, sources: parts).copy(runs)
    }
  }
}
