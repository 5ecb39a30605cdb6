import SheafColumns
import SheafPrimitives

/// Up to 256 pieces of text, each of which a code of one byte stands for.
///
/// The idea is FSST's, but symbols are twice as long and every byte of the text has one of its own. With
/// no escapes to look out for, unpacking is a load and a store for each code.
struct SymbolTable {
  static let mostSymbols = 256
  static var longestSymbolBytes: Int { MemoryLayout<Slot>.size }

  typealias Slot = SIMD16<UInt8>

  let symbols: StringArray

  /// For each code. One without a symbol stands for nothing.
  var lengths: Buffer<UInt8> {
    Buffer(count: Self.mostSymbols) { $0 < symbols.count ? UInt8(symbols[$0].count) : 0 }
  }

  /// For each code, its symbol with whatever follows it.
  var slots: Buffer<Slot> {
    Buffer(count: Self.mostSymbols) { $0 < symbols.count ? symbols[$0].load(Slot.self, at: 0) : .zero }
  }

  func decompress(_ codes: Buffer<UInt8>, byteCount: Int) throws(Malformed) -> Buffer<UInt8> {
    guard byteCount <= codes.count * Self.longestSymbolBytes else {
      throw Malformed("\(codes.count) symbols cannot hold \(byteCount) bytes")
    }
    let slots = slots
    let lengths = lengths
    let text = Buffer<UInt8>(uninitialized: byteCount)
    var end = 0
    typealias Symbol = (slot: Slot, length: Int)
    typealias Four = (Symbol, Symbol, Symbol, Symbol)
    @inline(__always) func symbol(_ index: Int) -> Symbol {
      let code = Int(codes[index])
      return (slots[code], Int(lengths[code]))
    }
    @inline(__always) func four(from index: Int) -> Four {
      (symbol(index), symbol(index &+ 1), symbol(index &+ 2), symbol(index &+ 3))
    }
    @inline(__always) func write(_ symbol: Symbol) {
      UnsafeMutableRawPointer(text.start + end).storeBytes(of: symbol.slot, as: Slot.self)
      end &+= symbol.length
    }
    @inline(__always) func write(_ four: Four) {
      write(four.0)
      write(four.1)
      write(four.2)
      write(four.3)
    }
    var index = 0
    // Eight are loaded before any is stored, because a store whose address has just been loaded holds up the loads
    // after it.
    while index &+ 8 <= codes.count, end &+ 8 * Self.longestSymbolBytes <= byteCount {
      let (early, late) = (four(from: index), four(from: index &+ 4))
      write(early)
      write(late)
      index &+= 8
    }
    while index < codes.count, end <= byteCount {
      write(symbol(index))
      index &+= 1
    }
    guard end == byteCount else { throw Malformed("symbols do not add up to \(byteCount) bytes") }
    return text
  }
}

extension SymbolTable {
  init(from input: inout ByteCursor, using instructions: InstructionSet) throws(Malformed) {
    let count = try input.count(atMost: Self.mostSymbols)
    symbols = try StringLayout(from: &input, kind: .strings, count: count, using: instructions).strings()
    guard (0..<count).allSatisfy({ [symbols] in symbols[$0].count <= Self.longestSymbolBytes }) else {
      throw Malformed("a symbol is too long")
    }
  }

  func append(to output: inout GrowingBuffer<UInt8>, using encoder: IntegerEncoder) {
    output.append(count: symbols.count)
    StringLayout(symbols).append(to: &output, using: encoder)
  }
}
