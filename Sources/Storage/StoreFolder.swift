import Columns
import Primitives

/// The files of a store, and the order of calls that makes a commit atomic and durable.
struct StoreFolder {
  static let manifestName = "sheaf.manifest"
  private static let nextManifestName = "sheaf.manifest.next"
  private static let partSuffix = ".sheafpart"

  let path: String
  let files: any FileSystem

  var manifestPath: String { "\(path)/\(Self.manifestName)" }

  /// A part has the number of the version that wrote it.
  func partPath(_ number: Int) -> String {
    "\(path)/\(String(repeating: "0", count: max(0, 6 - String(number).count)))\(number)\(Self.partSuffix)"
  }

  // MARK: Reading

  /// Throws `Malformed` if the manifest is damaged.
  func readManifest() throws -> Manifest? {
    try files.open(manifestPath).map { try Manifest(decoding: $0.read(0..<$0.byteCount), name: manifestPath) }
  }

  func readStamp() throws -> CommitStamp? {
    guard let file = try files.open(manifestPath) else { return nil }
    var input = ByteCursor(try file.read(0..<Manifest.headerBytes))
    return try blaming(manifestPath) { try Manifest.header(from: &input).stamp }
  }

  /// Opens all the parts at once, so that no later commit can take one away.
  func openSnapshot(shelf: DictionaryShelf?) throws -> Snapshot? {
    while let manifest = try blaming(manifestPath, readManifest) {
      if let snapshot = try openSnapshot(of: manifest, shelf: shelf) { return snapshot }
    }
    return nil
  }

  /// `nil` if a later commit has removed one of the manifest's parts.
  func openSnapshot(of manifest: Manifest, shelf: DictionaryShelf?) throws -> Snapshot? {
    var parts = PartFiles(manifestName: manifestPath, shelf: shelf)
    for (number, size) in manifest.catalog.partSizes.sorted(by: <) {
      guard let file = try files.open(partPath(number)) else {
        if try readStamp() != manifest.stamp { return nil }
        throw SheafError.damaged(path, "\(partPath(number)) is missing")
      }
      guard file.byteCount >= size else {
        throw SheafError.damaged(partPath(number), "it is cut off after \(file.byteCount) of \(size) bytes")
      }
      parts.files[number] = file
    }
    return Snapshot(stamp: manifest.stamp, catalog: manifest.catalog, parts: parts) {
      try manifest.layout(ofColumn: $0)
    }
  }

  // MARK: Writing, under the lock

  /// Runs `body` as the only writer. A folder that is made for it is removed again if it fails.
  func withLock<Result>(creating mayCreate: Bool, job: Job, _ body: () throws -> Result) throws -> Result {
    // The folder can vanish while this waits, when the writer who made it fails. Then it starts over.
    var wasMissing = false
    while true {
      let isNew = try mayCreate && files.createFolder(path)
      var hasWaited = false
      func noteWait() {
        hasWaited = true
        job.notify("waiting for another writer of \(path)")
      }
      let result = try files.withLock(on: path, willWait: noteWait) {
        do {
          return try body()
        } catch {
          if isNew { try? files.removeFolder(path) }
          throw error
        }
      }
      if let result { return result }
      guard mayCreate else { throw notAStore }
      // Twice neither a folder nor room for one: a file, or a link that leads nowhere.
      let isMissing = !isNew && !hasWaited
      guard !(isMissing && wasMissing) else {
        throw SheafError.usage("\(path) exists and is not a store; name another place for the store")
      }
      wasMissing = isMissing
    }
  }

  var notAStore: SheafError { .data("there is no store at \(path); create one with sheaf import") }

  /// The numbers of the parts in the folder, and whether it holds anything that is not a store's.
  func listing() throws -> (parts: [Int], hasOtherFiles: Bool) {
    let names = try (files.names(in: path) ?? []).filter {
      $0 != Self.manifestName && $0 != Self.nextManifestName
    }
    let parts = names.compactMap(partNumber)
    return (parts, parts.count < names.count)
  }

  /// Removes what a run that did not commit has left.
  func removeFiles(after version: Int) throws {
    for name in try files.names(in: path) ?? [] {
      if name == Self.nextManifestName || partNumber(name) ?? 0 > version {
        try files.remove("\(path)/\(name)")
      }
    }
  }

  /// Makes a version the current one, unless this throws. `syncCommit` must follow.
  func publish(_ manifest: Buffer<UInt8>, newPart: (any StoredFile)?, isFirst: Bool) throws {
    let nextPath = "\(path)/\(Self.nextManifestName)"
    try newPart?.sync()
    let file = try files.create(nextPath)
    try file.append(manifest)
    try file.sync()
    if newPart != nil { try files.syncFolder(path) }
    if isFirst { try files.syncFolder("\(path)/..") }
    try files.rename(nextPath, to: manifestPath)
  }

  /// Makes the current version durable, and only then removes the parts that it does not need.
  func syncCommit(keeping parts: some Collection<Int>) throws {
    do {
      try files.syncFolder(path)
    } catch {
      throw SheafError.data("\(error); the change is in the store, but may not survive a power cut")
    }
    // The commit stands whatever happens here, and the next one tries again.
    for number in (try? listing().parts) ?? []
    where !parts.contains(number) && !files.isHeld(partPath(number)) {
      try? files.remove(partPath(number))
    }
  }

  private func partNumber(_ name: String) -> Int? {
    guard let number = Int(name.dropLast(Self.partSuffix.count)), (0...largestStoredNumber).contains(number)
    else { return nil }
    return partPath(number) == "\(path)/\(name)" ? number : nil
  }
}
