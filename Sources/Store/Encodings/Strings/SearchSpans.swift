import CSheafKernels
import SheafPrimitives

/// Runs of codes, such that each match lies within one.
///
/// One byte of the needle is taken as the *anchor*. With the byte before, it makes a pair that lies in one symbol
/// or across two. Vectors find the codes where the pair can be, and each gets a span. If they are many, one span
/// has all codes.
struct SearchSpans {
  /// Enough to tell a rare pair from a common one, for a small part of the cost of a search.
  private static let sampleCodes = 256
  /// Opening a span costs about as much as searching so many codes.
  private static let codesPerOpening = 10
  private static let holdsPair = UInt8(sheaf_symbol_holds_pair)

  private(set) var starts = Rows(repeating: 0, count: 1)
  private(set) var width: Int

  init(around search: SymbolSearch, in codes: Buffer<UInt8>, using instructions: InstructionSet) {
    width = codes.count
    guard codes.count >= Self.sampleCodes else { return }
    let (lengths, masks) = (search.lengths, search.masks)
    let roles = Buffer(count: lengths.count) { PairRoles(ends: ~masks[$0], length: Int(lengths[$0])) }
    guard let anchor = Self.anchor(of: search, roles: roles, judgedBy: codes) else { return }
    let flags = Buffer(count: lengths.count) {
      lengths[$0] == 0 ? Self.holdsPair : roles[$0].flags(at: anchor)
    }
    let found = PairFilter(flags: flags).places(in: codes, using: instructions)
    // A match reaches no further in codes than it does in bytes, unless some code stands for nothing.
    guard Self.pays(Double(found.count) / Double(codes.count), for: search),
      found.elements.allSatisfy({ lengths[Int(codes[Int($0)])] > 0 })
    else { return }

    let lastStart = codes.count - search.needleCount
    width = search.needleCount
    starts = found.mapped { UInt32(truncatingIfNeeded: max(0, min(lastStart, Int($0) &- anchor))) }
  }

  /// The anchor whose pair looks rarest in a sample, or `nil` if even that is too common.
  private static func anchor(of search: SymbolSearch, roles: Buffer<PairRoles>, judgedBy codes: Buffer<UInt8>)
    -> Int?
  {
    let sample = codes.slice(0..<sampleCodes)
    @inline(__always) func shares(of role: (PairRoles) -> UInt64) -> Buffer<Double> {
      let shares = Buffer<Double>(uninitialized: search.needleCount)
      for first in stride(from: 0, to: shares.count, by: UInt8.bitWidth) {
        let bits = sample.mapped { UInt8(truncatingIfNeeded: role(roles[Int($0)]) &>> UInt64(first)) }
        for anchor in first..<min(first + UInt8.bitWidth, shares.count) {
          shares[anchor] = Double(count(of: bits, withBit: UInt8(anchor - first))) / Double(sampleCodes)
        }
      }
      return shares
    }
    let (holding, opening, closing) = (shares { $0.holds }, shares { $0.opens }, shares { $0.closes })
    let found = Buffer(count: search.needleCount) { holding[$0] + opening[$0] * closing[$0] }
    let least = found.min()!
    return pays(least, for: search) ? found.lastIndex(of: least) : nil
  }

  /// For a sample's worth of bytes.
  private static func count(of bytes: Buffer<UInt8>, withBit bit: UInt8) -> Int {
    typealias Lanes = SIMD16<UInt8>
    var counts = Lanes.zero
    for start in stride(from: 0, to: sampleCodes, by: Lanes.scalarCount) {
      counts &+= bytes.elements.load(Lanes.self, at: start) &>> bit & 1
    }
    return Int(SIMD16<UInt16>(truncatingIfNeeded: counts).wrappedSum())
  }

  private static func pays(_ share: Double, for search: SymbolSearch) -> Bool {
    share * Double(search.needleCount + codesPerOpening) < 1
  }
}

/// How a symbol can take part in a pair, where all its bytes agree with the needle. Each word has a bit for each
/// anchor. The first byte of a needle is a pair by itself.
private struct PairRoles: BitwiseCopyable {
  let holds: UInt64
  let opens: UInt64
  let closes: UInt64

  /// Bit *n* of `ends` is set if the symbol can end at byte *n* of the needle, or so far past its start.
  @inline(__always)
  init(ends: UInt64, length: Int) {
    // A pair that lies inside ends at any of the symbol's bytes but its first. Each step doubles those looked at.
    var (inside, covered) = (length > 1 ? ends : 0, 1)
    for _ in 0..<SymbolTable.longestSymbolBytes.trailingZeroBitCount {
      let step = max(0, min(covered, length &- 1 &- covered))
      inside |= inside &>> UInt64(truncatingIfNeeded: step)
      covered &+= step
    }
    let starts = ends &>> UInt64(truncatingIfNeeded: length &- 1)
    (holds, opens, closes) = (inside | starts & 1, ends &<< 1, starts & ~1)
  }

  /// As `PairFilter` takes them.
  @inline(__always)
  func flags(at anchor: Int) -> UInt8 {
    func flag(_ role: UInt64, _ flag: Int) -> UInt8 {
      UInt8(truncatingIfNeeded: role &>> UInt64(truncatingIfNeeded: anchor) & 1) &* UInt8(flag)
    }
    return flag(holds, sheaf_symbol_holds_pair) | flag(opens, sheaf_symbol_opens_pair)
      | flag(closes, sheaf_symbol_closes_pair)
  }
}
