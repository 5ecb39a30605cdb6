import Glibc

/// A failure that the user can act on. The message names the place and the cure.
package struct SheafError: Error, Equatable, CustomStringConvertible {
  package enum Kind: Sendable {
    /// The command or the query is wrong.
    case usage
    /// The data is bad, or reading or writing it failed.
    case data
    /// The caller, or whoever reads the output, no longer wants the result.
    case cancelled
  }

  package var kind: Kind
  package var description: String

  package static func usage(_ message: String) -> Self { Self(kind: .usage, description: message) }
  package static func data(_ message: String) -> Self { Self(kind: .data, description: message) }
  package static let cancelled = Self(kind: .cancelled, description: "cancelled")

  /// A failed system call, as in "cannot read sales.csv: Permission denied".
  package static func system(_ action: String, _ path: String, code: Int32) -> Self {
    .data("cannot \(action) \(path): \(String(cString: strerror(code)))")
  }
}
