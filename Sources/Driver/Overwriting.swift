import Glibc
import Output
import Primitives
import Storage

/// Refuses a path for output that would destroy one of the sources, or litter a store.
package func checkThatWritingIsHarmless(to path: String, sources: [String]) throws(SheafError) {
  guard !Store.exists(at: path.enclosingFolder) else {
    throw .usage("\(path) is inside a store; write to another folder")
  }
  var target = stat()
  guard stat(path, &target) == 0, target.st_mode & S_IFMT == S_IFREG else { return }
  let isSource = sources.contains { file in
    var source = stat()
    let status = file == "-" ? fstat(STDIN_FILENO, &source) : stat(file, &source)
    return status == 0 && (source.st_dev, source.st_ino) == (target.st_dev, target.st_ino)
  }
  if isSource {
    throw .usage("\(path) is a source of this command, and would be lost; write to another file")
  }
}
