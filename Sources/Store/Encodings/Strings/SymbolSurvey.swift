import CSheafKernels
import SheafPrimitives

/// Leads from places among codes to places in the text that they stand for, and back.
struct SymbolSurvey {
  private static var codesPerStart: Int { Int(sheaf_codes_per_start) }

  private let codes: Buffer<UInt8>
  private let lengths: Buffer<UInt8>
  /// How many bytes precede every eighth code, and then the total.
  private let starts: Buffer<UInt32>

  /// `lengths` are those of all 256 codes.
  init(of codes: Buffer<UInt8>, lengths: Buffer<UInt8>, using instructions: InstructionSet) {
    self.codes = codes
    self.lengths = lengths
    starts = Buffer(uninitialized: codes.count.dividedRoundingUp(by: Self.codesPerStart) + 1)
    sheaf_survey_symbols(instructions == .avx2, codes.start, codes.count, lengths.start, starts.start)
  }

  var byteCount: Int { Int(starts[starts.count - 1]) }

  @inline(__always)
  func length(ofCodeAt place: Int) -> Int { Int(lengths[Int(codes[place])]) }

  /// How many bytes the codes before this one stand for.
  @inline(__always)
  func byte(atCode place: Int) -> Int {
    let start = Int(UInt(truncatingIfNeeded: place) / UInt(Self.codesPerStart))
    var byte = Int(starts[start])
    // The same number of steps for every place, since a shorter loop's end cannot be predicted.
    for step in 0..<Self.codesPerStart - 1 {
      let earlier = start &* Self.codesPerStart &+ step
      byte &+= length(ofCodeAt: min(earlier, place)) & ((earlier &- place) &>> (Int.bitWidth - 1))
    }
    return byte
  }

  /// The place of the code whose symbol has this byte of the text, and the byte at which that symbol starts.
  @inline(__always)
  func code(holdingByte byte: Int) -> (place: Int, start: Int) {
    // Halving without a branch, since the way it goes cannot be predicted.
    var (first, count) = (0, starts.count)
    while count > 1 {
      let half = count &>> 1
      first &+= Int(starts[first &+ half]) <= byte ? half : 0
      count &-= half
    }
    var (place, start) = (first * Self.codesPerStart, Int(starts[first]))
    while start &+ length(ofCodeAt: place) <= byte {
      start &+= length(ofCodeAt: place)
      place &+= 1
    }
    return (place, start)
  }
}
