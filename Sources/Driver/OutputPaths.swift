import Glibc
import Output
import Primitives
import Storage

/// The paths that a run will write to, none of which may destroy a source or litter a store.
package struct OutputPaths {
  /// Those that are regular files already.
  private var replaced: [(path: String, status: stat)] = []

  package init(_ paths: [String]) throws(SheafError) {
    for path in paths {
      guard !Store.exists(at: path.enclosingFolder) else {
        throw .usage("\(path) is inside a store; write to another folder")
      }
      var status = stat()
      if stat(path, &status) == 0, status.st_mode & S_IFMT == S_IFREG { replaced.append((path, status)) }
    }
  }

  /// Throws if `source`, a path or `-`, is one of the files under any name.
  func checkThatNone(is source: String) throws(SheafError) {
    var status = stat()
    guard !replaced.isEmpty, (source == "-" ? fstat(STDIN_FILENO, &status) : stat(source, &status)) == 0,
      let lost = replaced.first(where: { ($1.st_dev, $1.st_ino) == (status.st_dev, status.st_ino) })
    else { return }
    throw .usage("\(lost.path) is a source of this command, and would be lost; write to another file")
  }
}
