import Columns
import Engine
import Parquet
import Primitives
import Reading
import Storage

/// Opened sources: one store, which is queried where it lies, or anything else, which is read first.
package enum Input {
  case store(Snapshot)
  case rows(any RowSource)

  /// Each path is a store, a file, a folder of files, a glob, `-` for standard input, or a key of `given`.
  package init(
    paths: [String], given: [String: any RowSource] = [:], options: ReadOptions, outputs: OutputPaths,
    job: Job
  ) throws {
    if paths.count == 1, Store.exists(at: paths[0]) {
      self = .store(try Store(path: paths[0]).snapshot(for: job).withoutHiddenColumns)
      return
    }
    if paths.contains("-") { try outputs.checkThatNone(is: "-") }
    self = .rows(
      try openSources(paths, given: given, options: options, job: job) { path in
        try outputs.checkThatNone(is: path)
        if Store.exists(at: path) {
          return TableSource(table: try Store(path: path).snapshot(for: job).withoutHiddenColumns)
        }
        return ParquetSource.recognizes(path: path) ? try ParquetSource(path: path) : nil
      })
  }

  package var source: any RowSource {
    switch self {
    case .store(let snapshot): TableSource(table: snapshot)
    case .rows(let source): source
    }
  }

  package func plan(_ query: Query, job: Job) throws -> QueryPlan {
    switch self {
    case .store(let snapshot): try QueryPlan(query, table: snapshot, job: job)
    case .rows(let source): try QueryPlan(query, source: source, job: job)
    }
  }
}

package struct TableSource: RowSource {
  let table: any Table

  package init(table: any Table) { self.table = table }

  package var columnNames: [String] { table.schema.map(\.name) }

  package func read<Result>(_ request: ReadRequest, job: Job, consume: (BatchStream) throws -> Result) throws
    -> Result
  {
    try consume(table.stream(columns: request.columns))
  }
}
