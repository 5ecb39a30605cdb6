import Driver
import Engine
import Output
import Primitives
import Spelling

/// One run of a command that works on data.
struct Invocation {
  let command: Command
  let arguments: Arguments
  let console: Console
  let job: Job
  let zone: Zone
  private let outputs: OutputPaths

  init(_ command: Command, _ arguments: Arguments, console: Console) throws {
    self.command = command
    self.arguments = arguments
    self.console = console
    job = try arguments.job(reportingTo: console)
    zone = try arguments.zone()
    outputs = try OutputPaths(arguments.writtenPaths)
  }

  /// Whatever is wrong with the command line is found before any source is read.
  func run() throws {
    try checkRequirements()
    let statsPath = arguments.text(.stats)
    if console.showsProgress || !arguments.writtenPaths.isEmpty { Watcher.start(console: console) }
    let statsFile = try statsPath.map { try OutputFile(path: $0 == "-" ? "/dev/stdout" : $0) }

    let start = ContinuousClock.now
    let stats =
      switch command {
      case .group: try answer(.group)
      case .sections: try answer(.sections)
      case .rows: try answer(.rows)
      case .info: try describe()
      case .import: try importRows()
      case .delete: try deleteRows()
      case .verify: try verify()
      case .compact: try compact()
      case .completions, .help: preconditionFailure("\(command) only prints text")
      }
    console.retireProgress()
    try statsFile?.file.write(Buffer(stats.json(since: start).utf8))
    try statsFile?.finish()
  }

  func openInput() throws -> Input {
    let input = try Input(
      paths: arguments.operands, options: arguments.readOptions(in: zone), outputs: outputs, job: job)
    if case .store = input {
      for flag in command.flags where arguments.has(flag) && flag.entry.topic == .reading && flag != .timeZone
      {
        console.notice("\(flag.name) is for text files, and has no effect on a store")
      }
    }
    return input
  }

  /// Prints a line of Sheaf's own, which may quote names from the data.
  func print(_ text: String) throws {
    console.retireProgress()
    try OpenFile.standardOutput.write(Buffer((text.escapingControls(keepingLineBreaks: true) + "\n").utf8))
  }

  private func checkRequirements() throws(SheafError) {
    let required: [Command: Flag] = [.sections: .by, .import: .into, .delete: .where]
    if let flag = required[command], !arguments.has(flag) {
      throw .usage("\(command) needs \(flag.name) \(flag.entry.value ?? "")")
    }
    if !command.flags.contains(.inputFormat), arguments.operands.count != 1 {
      throw .usage("\(command) takes one store, as in: sheaf \(command) \(command.entry.examples[0])")
    }
    guard !arguments.operands.isEmpty else {
      throw .usage("name a source: a file, a folder, a store, or - for standard input")
    }
    if let path = arguments.outputPath, path == arguments.text(.stats) {
      throw .usage("-o and --stats both name \(path); give each a file of its own")
    }
  }
}
