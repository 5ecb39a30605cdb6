import Columns

/// A hidden column is its writer's own business, as are the library's fractions of a microsecond.
extension Snapshot {
  fileprivate static func hidingNote(for name: String) -> String { "hidden column \(name)" }

  package func isHidden(_ name: String) -> Bool { metadata[Self.hidingNote(for: name)] != nil }

  /// The version as queries by name should see it.
  package var withoutHiddenColumns: Snapshot {
    guard !metadata.isEmpty else { return self }
    let shown = schema.indices.filter { !isHidden(schema[$0].name) }
    var visible = catalog
    visible.schema = shown.map { schema[$0] }
    visible.uniqueColumns = catalog.uniqueColumns.compactMap(shown.firstIndex)
    return Snapshot(stamp: stamp, catalog: visible, parts: parts) { try self.column(shown[$0]).layout }
  }
}

extension Transaction {
  package func hideColumn(named name: String) { metadata[Snapshot.hidingNote(for: name)] = "" }
}
