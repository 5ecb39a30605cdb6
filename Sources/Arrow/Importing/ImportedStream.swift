import CSheaf
import Glibc
import Primitives

/// Owns another library's stream. For one thread at a time.
package final class ImportedStream {
  package let name: String
  private let stream = UnsafeMutablePointer<ArrowArrayStream>.allocate(capacity: 1)

  /// Moves the stream out of `original`. Errors call it `name`.
  package init(taking original: UnsafeMutablePointer<ArrowArrayStream>, name: String) {
    self.name = name
    stream.initialize(to: original.pointee)
    original.pointee.release = nil
  }

  deinit {
    stream.pointee.release?(stream)
    stream.deallocate()
  }

  func withSchema<Result>(_ body: (ArrowSchema) throws -> Result) throws -> Result {
    guard stream.pointee.release != nil else {
      throw SheafError.usage("\(name) has been read already; make the stream anew")
    }
    var schema = ArrowSchema()
    try check(stream.pointee.get_schema(stream, &schema))
    defer { schema.release?(&schema) }
    return try body(schema)
  }

  func next() throws -> ImportedArray? {
    var array = ArrowArray()
    try check(stream.pointee.get_next(stream, &array))
    return array.release == nil ? nil : ImportedArray(array)
  }

  private func check(_ status: Int32) throws {
    guard status != 0 else { return }
    guard let reason = stream.pointee.get_last_error?(stream) else {
      throw SheafError.system("read", name, code: status)
    }
    throw SheafError.data("cannot read \(name): \(String(cString: reason))")
  }
}

/// Owns another library's array, with its children.
final class ImportedArray {
  private(set) var root: ArrowArray

  init(_ root: ArrowArray) { self.root = root }

  deinit { root.release?(&root) }
}
