import Glibc
import Primitives

/// A file that takes its place only when it is whole. Until `finish`, whatever was at the path stays.
///
/// Devices, pipes and open descriptors such as `/dev/stdout` are written directly. A symbolic link stays
/// one, and a file that is replaced passes on its owner and permissions.
package final class OutputFile {
  /// As many as Linux follows.
  private static let mostLinks = 40
  /// `O_TMPFILE`, which Swift does not import.
  private static let withoutName = 0o20_000_000 | O_DIRECTORY

  package let file: OpenFile
  private let unfinished = UnfinishedFiles()
  /// Where the file goes in the end, and where it waits; `nil` if it is written directly.
  private var move: (target: String, draft: String, isDraftNamed: Bool)?

  package init(path: String) throws {
    let target = try Self.followingLinks(path)
    if let descriptor = Self.descriptor(namedBy: target) {
      let copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
      guard copy >= 0 else { throw SheafError.system("write", path, code: errno) }
      file = OpenFile(descriptor: copy, name: path)
      return
    }
    var old = stat()
    let exists = stat(path, &old) == 0
    guard exists || errno == ENOENT else { throw SheafError.system("create", path, code: errno) }
    guard exists ? old.st_mode & S_IFMT == S_IFREG : !path.hasSuffix("/") else {
      file = try OpenFile(path: path, flags: O_WRONLY | O_CREAT)
      return
    }
    guard !exists || access(path, W_OK) == 0 else { throw SheafError.system("write", path, code: errno) }

    // A file without a name is gone even after a kill, but not every file system has them.
    let draft = UnfinishedFiles.freshPath(in: target.enclosingFolder)
    let nameless = try? OpenFile(path: target.enclosingFolder, flags: O_WRONLY | Self.withoutName, name: path)
    if let nameless, access(Self.path(of: nameless), F_OK) == 0 {
      file = nameless
    } else {
      file = try unfinished.make(draft) {
        try OpenFile(path: draft, flags: O_WRONLY | O_CREAT | O_EXCL, name: path)
      }
    }
    move = (target, draft, isDraftNamed: file !== nameless)
    guard exists else { return }
    if fchown(file.descriptor, old.st_uid, old.st_gid) != 0 { _ = fchown(file.descriptor, .max, old.st_gid) }
    fchmod(file.descriptor, old.st_mode & 0o777)
  }

  package func finish() throws {
    guard let (target, draft, isDraftNamed) = move else { return }
    func check(_ status: Int32) throws {
      guard status == 0 else { throw SheafError.system("write", file.name, code: errno) }
    }
    if !isDraftNamed {
      try unfinished.make(draft) {
        try check(linkat(AT_FDCWD, Self.path(of: file), AT_FDCWD, draft, AT_SYMLINK_FOLLOW))
      }
    }
    // Network file systems report failed writes only when a descriptor is closed.
    try check(close(dup(file.descriptor)))
    try unfinished.keep { try check(rename(draft, target)) }
  }

  private static func path(of file: OpenFile) -> String { "/proc/self/fd/\(file.descriptor)" }

  private static func descriptor(namedBy path: String) -> Int32? {
    ["/dev/fd/", "/proc/self/fd/"].first(where: path.hasPrefix).flatMap { Int32(path.dropFirst($0.count)) }
  }

  /// Unlike `realpath`, this reaches a target that does not exist yet, and stops at a descriptor.
  private static func followingLinks(_ start: String) throws -> String {
    var path = start
    var bytes = [UInt8](repeating: 0, count: Int(PATH_MAX))
    for _ in 0..<mostLinks {
      let count = descriptor(namedBy: path) == nil ? readlink(path, &bytes, bytes.count) : 0
      guard count > 0 else { return path }
      let target = String(decoding: bytes[..<count], as: UTF8.self)
      path = bytes[0] == UInt8(ascii: "/") ? target : "\(path.enclosingFolder)/\(target)"
    }
    throw SheafError.system("write", start, code: ELOOP)
  }
}
