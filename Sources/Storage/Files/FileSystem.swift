import Primitives

/// Every call that a store makes on files, so that a store can live in memory and tests can fail each call.
package protocol FileSystem: Sendable {
  /// What a folder holds, or `nil` if the path is not a folder.
  func names(in folder: String) throws -> [String]?
  /// Returns `false` if something is already there.
  func createFolder(_ path: String) throws -> Bool
  /// Removes an empty folder.
  func removeFolder(_ path: String) throws
  /// Makes the folder's list of names survive a power cut.
  func syncFolder(_ path: String) throws

  /// Opens a file for reading, or returns `nil` if there is none. It stays readable after its removal.
  func open(_ path: String) throws -> (any StoredFile)?
  /// Creates a file where there is none.
  func create(_ path: String) throws -> any StoredFile
  /// Replaces `destination` in one step.
  func rename(_ path: String, to destination: String) throws
  func remove(_ path: String) throws
  /// Whether someone has a lock on a file, which asks for it to keep its name.
  func isHeld(_ path: String) -> Bool

  /// Runs `body` while no other thread or process holds the folder's lock, calling `willWait` first if
  /// one does. Returns `nil` instead if the folder is gone by then.
  func withLock<Result>(on folder: String, willWait: () -> Void, _ body: () throws -> Result) throws
    -> Result?
}

extension FileSystem {
  package func isHeld(_ path: String) -> Bool { false }
}

/// A file that only grows. One thread at a time may append, while any number read.
package protocol StoredFile: Sendable {
  /// What errors call the file.
  var name: String { get }
  var byteCount: Int { get }

  func read(_ range: Range<Int>) throws -> Buffer<UInt8>
  func append(_ bytes: Buffer<UInt8>) throws
  /// Makes the contents survive a power cut.
  func sync() throws
}
