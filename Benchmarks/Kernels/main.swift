import CSheafKernels
import SheafPrimitives

// Times the vector kernels on a batch that stays in the cache, with each instruction set.

let count = 8192
let integers = Buffer(count: count) { _ in Int64.random(in: 0..<1000) }
let floats = integers.mapped { Double($0) / 100 }
let codes = integers.mapped { UInt32($0) }
let flags = integers.mapped { UInt8($0 & 1) }
let bytes = Buffer(count: 8 * count) { _ in UInt8.random(in: 1...255) }
let output = Buffer<Int64>(repeating: 0, count: count)
let (rows, sums) = (output.reinterpreted(as: UInt32.self), Buffer<Double>(repeating: 0, count: 4 * count))
let steps = SheafSteps(least: 0, twos: 0, inverse: 1, radix: 1001)
let lanes = [SheafLane](
  repeating: SheafLane(
    words: floats.reinterpreted(as: UInt64.self).start, holds_integers: false, constant: 0), count: 4)

let kernels: KeyValuePairs<String, (_ isAVX2: Bool) -> Void> = [
  "unpack codes": { _ = sheaf_unpack_32($0, bytes.start, 17, count, 0, rows.start) },
  "unpack integers": { _ = sheaf_unpack_64($0, bytes.start, 27, count, 0, 1, output.start) },
  "unpack decimal floats": { sheaf_unpack_quotients($0, bytes.start, 27, count, 0, 100, sums.start) },
  "pack": { sheaf_pack($0, integers.start, count, 0, 0, 1, 10, output.reinterpreted(as: UInt8.self).start) },
  "find decimal floats": { _ = sheaf_find_dividends($0, floats.start, count, 100, output.start) },
  "select a range": { _ = sheaf_select_between($0, integers.start, count, 0, 500, true, rows.start) },
  "select flags": { _ = sheaf_select_flagged($0, flags.start, count, rows.start) },
  "keys to slots": { _ = sheaf_key_digits($0, integers.start, nil, count, steps, rows.start) },
  "hash words": { sheaf_hash_words($0, integers.start, false, count, 0x9E37_79B9_7F4A_7C15, 16, rows.start) },
  "floats to sort keys": { sheaf_sort_keys($0, floats.start, count, 0, output.start) },
  "add to four sums": { sheaf_add_lanes($0, lanes, 4, codes.start, count, sums.start) },
  "checksum eight bytes": { _ = sheaf_crc32c($0, bytes.start, bytes.count) },
  "search eight bytes": { _ = sheaf_find($0, bytes.start, bytes.count, [47, 99, 0], 3) },
]

print("| ns a value | \(InstructionSet.supported.map(\.rawValue).joined(separator: " | ")) |")
print("| --- |" + String(repeating: " --: |", count: InstructionSet.supported.count))
for (name, kernel) in kernels {
  let figures = InstructionSet.supported.map { instructions in
    let best = (0..<2000).map { _ in ContinuousClock().measure { kernel(instructions == .avx2) } }.min()!
    return "\((best / .nanoseconds(count) * 100).rounded() / 100)"
  }
  print("| \(name) | \(figures.joined(separator: " | ")) |")
}
