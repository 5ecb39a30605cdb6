import Primitives

extension Vector {
  /// Integers that sort as this vector's integers or floats do, and are equal for equal keys.
  package var sortKeys: Buffer<Int64> { type == .float ? floats.mapped { $0.sortKey } : integers }

  package init(_ type: DataType, sortKeys: Buffer<Int64>) {
    self.init(type, type == .float ? .floats(sortKeys.mapped { Double(sortKey: $0) }) : .integers(sortKeys))
  }
}
