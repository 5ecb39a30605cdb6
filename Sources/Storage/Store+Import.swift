import Columns
import Primitives

package enum ImportMode: Sendable {
  /// Refuses a store that exists.
  case create
  /// Creates the store if there is none.
  case append
  /// Creates the store if there is none, and refuses a folder that is not one.
  case replace
}

package struct ImportSummary: Equatable, Sendable {
  /// Rows that went to the end of the store.
  package var addedRowCount: Int
  /// Rows that took the place of an earlier row with their unique key.
  package var replacedRowCount: Int
  /// The rows in the store afterwards.
  package var totalRowCount: Int
  package var addedColumns: [String]
}

extension Store {
  /// Imports all of a source in one commit. Without `uniqueColumns`, an append keeps the store's key.
  @discardableResult
  package func importRows(
    from source: any RowSource, mode: ImportMode, uniqueColumns: [String] = [], job: Job
  )
    throws -> ImportSummary
  {
    let intent: StoreWriter.Intent =
      switch mode {
      case .create: .create
      case .append: .openOrCreate
      case .replace: .replace
      }
    return try withWriter(intent, job: job) { writer in
      let names = source.columnNames
      let existing = writer.base?.schema ?? []
      var request = ReadRequest(columns: Array(names.indices))
      request.isForAllColumns = true
      for case (let name, let column?) in zip(names, try ColumnMatch.targets(of: names, in: existing))
      where try writer.base?.isUntyped(column) == false {
        request.existingTypes[name] = existing[column].type
      }
      // A source that finds its types were wrong calls again, and each call begins afresh.
      var (transaction, summary) = try source.read(request, job: job) { stream in
        let transaction = try writer.begin()
        if !uniqueColumns.isEmpty {
          try transaction.insert(BatchStream(schema: stream.schema, batches: Pieces([])))
          try transaction.setUniqueColumns(uniqueColumns)
        }
        return (transaction, try transaction.insert(stream))
      }
      summary.addedColumns = transaction.schema[existing.count...].map(\.name)
      try writer.commit(transaction)
      return summary
    }
  }
}
