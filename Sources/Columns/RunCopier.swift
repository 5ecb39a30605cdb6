import CKernels
import Primitives

/// Consecutive rows of one of several sources.
package struct Run: BitwiseCopyable, Sendable {
  package var source: UInt32
  package var count: UInt32
  package var start: Int

  package init(source: Int, rows: Range<Int>) {
    self.source = UInt32(source)
    count = UInt32(rows.count)
    start = rows.lowerBound
  }
}

extension Buffer<Run> {
  package var rowCount: Int { elements.reduce(0) { $0 &+ Int($1.count) } }

  /// The runs' values end to end, given where each source's values start.
  @inline(__always)
  package func copied<Value>(from sources: Buffer<UnsafePointer<Value>>) -> Buffer<Value> {
    let result = Buffer<Value>(uninitialized: rowCount)
    var next = result.start
    for index in indices {
      let run = self[index]
      // The processor cannot guess where the next run starts.
      let ahead = self[Swift.min(index &+ 2, count &- 1)]
      let aheadStart = UnsafeRawPointer(sources[Int(ahead.source)] + ahead.start)
      for line in 0...Swift.min(7, Int(ahead.count) * MemoryLayout<Value>.stride / 64) {
        sheaf_prefetch(aheadStart + 64 &* line)
      }
      let source = sources[Int(run.source)] + run.start
      if run.count == 1 {
        next.pointee = source.pointee
      } else {
        next.update(from: source, count: Int(run.count))
      }
      next += Int(run.count)
    }
    return result
  }
}

/// Builds vectors out of runs from many source vectors, at no cost per source after the first time.
package struct RunCopier: @unchecked Sendable {
  private let type: DataType
  private let sources: [Vector]
  private let dictionary: StringDictionary?
  private let strings: [StringArray]
  /// Where each source's fixed-width values start.
  private let starts: Buffer<UnsafeRawPointer>
  /// Empty if no source has nulls.
  private let validities: [Validity]
  private let validityStarts: Buffer<UnsafePointer<UInt8>>

  package init(_ type: DataType, sources: [Vector]) throws {
    let filled = sources.filter { $0.count > 0 }
    let shared = (filled.first ?? sources.first)?.dictionary
    self.type = type
    self.sources = sources
    dictionary = filled.allSatisfy { $0.dictionary === shared } ? shared : nil
    strings = type.representation == .string && dictionary == nil ? try sources.map { try $0.strings() } : []
    starts = Buffer(count: sources.count) { index in
      switch sources[index].values {
      case .integers(let values): UnsafeRawPointer(values.start)
      case .floats(let values): UnsafeRawPointer(values.start)
      case .codes(let codes, _): UnsafeRawPointer(codes.start)
      case .strings(let strings): UnsafeRawPointer(strings.bytes.start)
      }
    }
    if sources.contains(where: { $0.validity != nil }) {
      let allValid = Validity(repeating: 1, count: sources.map { $0.validity == nil ? $0.count : 0 }.max()!)
      validities = sources.map { $0.validity ?? allValid }
    } else {
      validities = []
    }
    validityStarts = Buffer(validities.map { UnsafePointer($0.start) })
  }

  package func copy(_ runs: Buffer<Run>) -> Vector {
    let values: Vector.Values =
      switch (type.representation, dictionary) {
      case (.integer, _): .integers(runs.copied(from: starts.reinterpreted(as: UnsafePointer<Int64>.self)))
      case (.float, _): .floats(runs.copied(from: starts.reinterpreted(as: UnsafePointer<Double>.self)))
      case (.string, let dictionary?):
        .codes(runs.copied(from: starts.reinterpreted(as: UnsafePointer<UInt32>.self)), dictionary)
      case (.string, nil): .strings(copyStrings(runs))
      }
    defer { withExtendedLifetime(self) {} }
    return Vector(type, values, validity: validities.isEmpty ? nil : runs.copied(from: validityStarts))
  }

  private func copyStrings(_ runs: Buffer<Run>) -> StringArray {
    let offsets = Buffer<Int>(uninitialized: runs.rowCount + 1)
    var (next, end) = (offsets.start, 0)
    for run in runs {
      let source = strings[Int(run.source)].offsets.start + run.start
      for row in 0..<Int(run.count) { next[row] = source[row] &- source[0] &+ end }
      next += Int(run.count)
      end &+= source[Int(run.count)] &- source[0]
    }
    next.pointee = end
    let bytes = Buffer<UInt8>(uninitialized: end)
    var target = bytes.start
    for run in runs {
      let source = strings[Int(run.source)].offsets.start + run.start
      let length = source[Int(run.count)] &- source[0]
      Bytes(start: strings[Int(run.source)].bytes.start + source[0], count: length).copy(to: target)
      target += length
    }
    return StringArray(offsets: offsets, bytes: bytes)
  }
}
