import Primitives

/// Text that is made in pieces: items, such as rows, with a separator between them.
struct TextDocument {
  struct Piece {
    var text: Buffer<UInt8>
    /// Whether the text goes on with the last item of the piece before, and so needs no separator.
    var continuesItem = false
  }

  var opening = ""
  var separator = ""
  var closing = ""
  /// The whole text when there are no items.
  var textWithoutItems = ""
  var pieces: Pieces<Piece>
}

/// Where a result's text goes.
struct Outlet {
  private let file: OpenFile

  init(_ file: OpenFile) { self.file = file }

  func write(_ text: String) throws { try file.write(Buffer(text.utf8)) }

  /// Writes nothing until the first piece is ready, so that a query that fails at once prints no header.
  func write(_ document: TextDocument, using workers: Workers) throws {
    var hasItems = false
    try workers.run(document.pieces) { piece in
      guard !piece.text.isEmpty else { return }
      if !piece.continuesItem { try write(hasItems ? document.separator : document.opening) }
      try file.write(piece.text)
      hasItems = true
    }
    try write(hasItems ? document.closing : document.textWithoutItems)
  }
}
