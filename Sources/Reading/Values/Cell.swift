import Primitives

/// One value as a file has it, without its quotes and escapes. 64 bytes past its end can be read.
struct Cell: BitwiseCopyable {
  enum Kind: UInt8 {
    /// From delimited text, where only the spelling tells what a value is.
    case field
    /// A JSON number or Boolean, whose spelling has nothing regional about it.
    case literal
    /// A JSON string or array, which is text unless the user says otherwise.
    case string
    case null
  }

  var start: UnsafePointer<UInt8>
  private var length: UInt32
  var kind: Kind

  @inline(__always)
  init(_ kind: Kind, start: UnsafePointer<UInt8>, count: Int) {
    self.kind = kind
    self.start = start
    length = UInt32(truncatingIfNeeded: count)
  }

  init(_ kind: Kind, _ text: Bytes) { self.init(kind, start: text.baseAddress!, count: text.count) }

  /// Zero for null.
  var count: Int { Int(length) }
  var text: Bytes { Bytes(start: start, count: count) }

  mutating func makeNull() { (kind, length) = (.null, 0) }
}

typealias Cells = UnsafeMutableBufferPointer<Cell>

/// Splits a chunk into cells, a block of rows at a time.
protocol RecordSplitter: AnyObject {
  /// Moves to the next block, and returns its number of rows. Returns `nil` at the end, and after
  /// the rows that come before an error.
  func nextBlock() -> Int?
  /// The block's cells of the `index`th requested column, valid until the next call.
  func cells(ofRequested index: Int) -> Cells
  func place(ofRow row: Int, requested index: Int) -> Place
  var findings: Findings { get }
}
