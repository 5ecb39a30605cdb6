import Glibc
import Primitives

/// Looks at the file system. All lists are in the order of the names' bytes.
enum Paths {
  enum Kind { case file, folder, stream }

  /// `nil` if nothing is there.
  static func kind(of path: String, followingLinks: Bool = true) -> Kind? {
    var status = stat()
    guard (followingLinks ? stat(path, &status) : lstat(path, &status)) == 0 else { return nil }
    return status.st_mode & S_IFMT == S_IFDIR ? .folder : status.st_mode & S_IFMT == S_IFREG ? .file : .stream
  }

  static func joining(_ folder: String, _ name: String) -> String {
    folder.isEmpty || folder.utf8.last == UInt8(ascii: "/") ? folder + name : "\(folder)/\(name)"
  }

  /// The names in a folder, without those that start with a dot.
  static func names(in folder: String) throws -> [String] {
    guard let directory = opendir(folder.isEmpty ? "." : folder) else {
      throw SheafError.system("list", folder, code: errno)
    }
    defer { closedir(directory) }
    var names: [String] = []
    while let entry = readdir(directory) {
      let start = UnsafeRawPointer(entry) + MemoryLayout<dirent>.offset(of: \.d_name)!
      names.append(String(cString: start.assumingMemoryBound(to: CChar.self)))
    }
    return names.filter { $0.utf8.first != UInt8(ascii: ".") }.sorted {
      $0.utf8.lexicographicallyPrecedes($1.utf8)
    }
  }

  /// The neighbour that a missing path is likely a misspelling of.
  static func likelyMeaning(of path: String) -> String? {
    let folder = path.lastIndex(of: "/").map { String(path[...$0]) } ?? ""
    let (name, neighbours) = (String(path.dropFirst(folder.count)), (try? names(in: folder)) ?? [])
    guard !neighbours.contains(name) else { return nil }
    let meant = closestSpelling(to: name, among: neighbours) ?? neighbours.first { $0.hasPrefix(name + ".") }
    return meant.map { folder + $0 }
  }

  /// What follows the folders that `path` shares with the argument that led to it.
  static func part(of path: String, beyond argument: String) -> String {
    let (found, typed) = (path.split(separator: "/"), argument.split(separator: "/"))
    let sharedCount = Array(zip(found, typed).prefix { $0 == $1 }).count
    return found.dropFirst(sharedCount).joined(separator: "/")
  }

  static func isPattern(_ text: some StringProtocol) -> Bool {
    text.utf8.contains { "*?[".utf8.contains($0) }
  }

  /// The paths that a shell pattern matches. `**` stands for any number of folders.
  static func matches(of pattern: String) throws -> [String] {
    var paths = [pattern.hasPrefix("/") ? "/" : ""]
    let parts = pattern.split(separator: "/").map(String.init)
    for (index, part) in parts.enumerated() {
      paths = try paths.flatMap { folder -> [String] in
        guard folder.isEmpty || kind(of: folder) == .folder else { return [] }
        if kind(of: joining(folder, part), followingLinks: false) != nil { return [joining(folder, part)] }
        guard isPattern(part) else { return [] }
        if part == "**", index < parts.count - 1 { return try folders(under: folder) }
        return try names(in: folder).filter { fnmatch(part, $0, 0) == 0 }.map { joining(folder, $0) }
      }
    }
    return Set(paths).sorted { $0.utf8.lexicographicallyPrecedes($1.utf8) }
  }

  private static func folders(under folder: String) throws -> [String] {
    let inner = try names(in: folder).map { joining(folder, $0) }.filter {
      kind(of: $0, followingLinks: false) == .folder
    }
    return try [folder] + inner.flatMap(folders)
  }
}
