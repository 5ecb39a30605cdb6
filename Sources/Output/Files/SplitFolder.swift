import Columns
import Glibc
import Primitives
import Spelling

/// A folder that gets a file for each section. It must be new or empty, and a failure leaves it so.
package final class SplitFolder {
  /// Starting threads for a smaller section costs more than they save.
  private static let fewestRowsForThreads: Int64 = 50_000

  private let path: String
  /// A new folder is filled under another name, so that it appears whole.
  private let draft: String?
  private let unfinished = UnfinishedFiles()

  package init(path: String) throws {
    self.path = path
    if let folder = opendir(path) {
      defer { closedir(folder) }
      // Every folder lists itself and its parent.
      guard (0..<3).contains(where: { _ in readdir(folder) == nil }) else {
        throw SheafError.usage("the folder \(path) is not empty; give --split-into a new or empty folder")
      }
      draft = nil
      return
    }
    guard errno == ENOENT else { throw SheafError.system("split into", path, code: errno) }
    let draft = UnfinishedFiles.freshPath(in: path.enclosingFolder)
    self.draft = draft
    try makeFolder(draft)
  }

  /// Each file has the keys and then the members' columns, like any other output of sections.
  package func write(_ sections: SectionStream, using writer: ResultWriter) throws {
    let cursor = SectionCursor(sections)
    var names = SectionNames()
    var lightWriter = writer
    lightWriter.job.workers = Workers(count: 1)
    while let (keys, size) = try cursor.nextSection() {
      let spelled = try keys.columns.map { try $0.value(at: 0).spelled(as: $0.type, in: writer.options.zone) }
      let name = names.next(for: spelled) + "." + writer.options.format.fileExtension
      let filePath = "\(draft ?? path)/\(name)"
      let file = try unfinished.make(filePath) {
        try OpenFile(path: filePath, flags: O_WRONLY | O_CREAT | O_EXCL, name: "\(path)/\(name)")
      }
      try (size < Self.fewestRowsForThreads ? lightWriter : writer).write(cursor.rows, to: file)
    }
  }

  package func finish() throws {
    try unfinished.keep {
      guard let draft, rename(draft, path) != 0 else { return }
      throw SheafError.system("create", path, code: errno)
    }
  }

  /// Makes the folders above it too.
  private func makeFolder(_ folder: String) throws {
    let parent = folder.enclosingFolder
    if parent != folder, access(parent, F_OK) != 0, errno == ENOENT { try makeFolder(parent) }
    try unfinished.make(folder) {
      guard mkdir(folder, 0o777) == 0 else { throw SheafError.system("create", path, code: errno) }
    }
  }
}
