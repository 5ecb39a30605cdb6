import CKernels
import Glibc
import Primitives

/// The operating system's files.
package struct DiskFileSystem: FileSystem {
  package init() {}

  package func names(in folder: String) throws -> [String]? {
    guard let listing = opendir(folder) else {
      if Self.isAbsent(errno) { return nil }
      throw SheafError.system("list", folder, code: errno)
    }
    defer { closedir(listing) }
    var names: [String] = []
    while let entry = readdir(listing) {
      let name = UnsafeRawPointer(entry.pointer(to: \.d_name)!).assumingMemoryBound(to: CChar.self)
      names.append(String(cString: name))
    }
    return names.filter { $0 != "." && $0 != ".." }
  }

  package func createFolder(_ path: String) throws -> Bool {
    if mkdir(path, 0o777) == 0 { return true }
    guard errno == EEXIST else { throw SheafError.system("create", path, code: errno) }
    return false
  }

  package func removeFolder(_ path: String) throws { try check(rmdir(path), "remove", path) }

  package func syncFolder(_ path: String) throws {
    let folder = try OpenFile(path: path, flags: O_RDONLY | O_DIRECTORY)
    defer { withExtendedLifetime(folder) {} }
    // Some file systems cannot sync a folder, and say so with EINVAL.
    if fsync(folder.descriptor) != 0, errno != EINVAL { throw SheafError.system("sync", path, code: errno) }
  }

  package func open(_ path: String) throws -> (any StoredFile)? {
    // Without O_NONBLOCK, a pipe in a file's place would hang the reader.
    try openIfPresent(path, flags: O_NONBLOCK).map(DiskFile.init)
  }

  package func create(_ path: String) throws -> any StoredFile {
    DiskFile(try OpenFile(path: path, flags: O_RDWR | O_CREAT | O_EXCL))
  }

  package func rename(_ path: String, to destination: String) throws {
    try check(Glibc.rename(path, destination), "replace", destination)
  }

  package func remove(_ path: String) throws { try check(unlink(path), "remove", path) }

  package func isHeld(_ path: String) -> Bool {
    // NFS grants an exclusive lock only on a file that is open for writing.
    guard let file = try? OpenFile(path: path, flags: O_RDWR) else { return false }
    defer { withExtendedLifetime(file) {} }
    return flock(file.descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
  }

  package func withLock<Result>(on folder: String, willWait: () -> Void, _ body: () throws -> Result) throws
    -> Result?
  {
    guard let held = try openIfPresent(folder, flags: O_DIRECTORY) else { return nil }
    if flock(held.descriptor, LOCK_EX | LOCK_NB) != 0 {
      if errno == EWOULDBLOCK { willWait() }
      while flock(held.descriptor, LOCK_EX) != 0 {
        guard errno == EINTR else { throw SheafError.system("lock", folder, code: errno) }
      }
    }
    // Closing would not do: a child process may hold a copy of the descriptor.
    defer { withExtendedLifetime(held) { _ = flock(held.descriptor, LOCK_UN) } }
    var (locked, named) = (stat(), stat())
    guard fstat(held.descriptor, &locked) == 0, stat(folder, &named) == 0,
      (locked.st_dev, locked.st_ino) == (named.st_dev, named.st_ino)
    else { return nil }
    return try body()
  }

  private func openIfPresent(_ path: String, flags: Int32) throws -> OpenFile? {
    let descriptor = Glibc.open(path, O_RDONLY | O_CLOEXEC | flags)
    if descriptor >= 0 { return OpenFile(descriptor: descriptor, name: path) }
    if Self.isAbsent(errno) { return nil }
    throw SheafError.system("open", path, code: errno)
  }

  private static func isAbsent(_ code: Int32) -> Bool { code == ENOENT || code == ENOTDIR }
}

private func check(_ status: Int32, _ action: String, _ path: String) throws {
  if status != 0 { throw SheafError.system(action, path, code: errno) }
}

private final class DiskFile: StoredFile, @unchecked Sendable {
  /// Writing back in steps of this size keeps the disk busy during an import, so the last sync is short.
  private static let writeBackBytes = 8 << 20

  private let file: OpenFile
  private var appendedBytes = 0
  private var writtenBackBytes = 0

  init(_ file: OpenFile) { self.file = file }

  var name: String { file.name }
  var byteCount: Int { file.byteCount ?? 0 }

  func read(_ range: Range<Int>) throws -> Buffer<UInt8> { try file.read(range) }

  func append(_ bytes: Buffer<UInt8>) throws {
    try file.write(bytes)
    appendedBytes += bytes.count
    let wholeSteps = appendedBytes - appendedBytes % Self.writeBackBytes
    guard wholeSteps > writtenBackBytes else { return }
    sheaf_start_write_back(file.descriptor, writtenBackBytes, wholeSteps - writtenBackBytes)
    writtenBackBytes = wholeSteps
  }

  func sync() throws { try check(fdatasync(file.descriptor), "write", name) }
}
