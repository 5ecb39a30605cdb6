extension Syntax {
  /// The expression that is just this column, whatever characters its name has.
  package init(column name: String) {
    let span = 0..<name.utf8.count
    self.init(
      root: Term(.name(name, isQuoted: true), at: span),
      place: Place(origin: "*", source: Array(name.utf8), span: span))
  }

  /// The name, if the expression is nothing more.
  package var bareName: String? { if case .name(let name, _) = root.kind { name } else { nil } }
}
