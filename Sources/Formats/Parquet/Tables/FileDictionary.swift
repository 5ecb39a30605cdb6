import SheafColumns
import SheafPrimitives

/// One dictionary for a text column, from those of its row groups. A row group with plain pages is coded row by row.
struct FileDictionary {
  private struct TooLarge: Error {}

  /// Strings that are coded together.
  private enum Part: Hashable {
    case entries(group: Int)
    case rows(group: Int, segment: Int)
  }

  let strings: StringDictionary
  let byteCount: Int
  private let type: DataType
  private let codes: [Part: Buffer<UInt32>]

  /// Takes an outline of each row group. `nil` if it would take more than `mostBytes`.
  init?(
    of column: TableColumn, outlines: [ChunkOutline], mostBytes: Int, workers: Workers,
    checkFile: @escaping () throws -> Void
  ) throws {
    let (reader, groups) = (column.reader, column.groups)
    let parts = groups.indices.flatMap { group -> [Part] in
      outlines[group].isAllCoded
        ? [.entries(group: group)]
        : groups[group].segmentRowCounts.indices.map { .rows(group: group, segment: $0) }
    }
    func values(of part: Part) throws -> Vector {
      switch part {
      case .entries(let group):
        try reader.inRowGroup(groups[group].index) {
          try outlines[group].dictionaryPage.map { try DictionaryPage.entries(of: $0, reader: reader) }
            ?? Vector(reader.type, of: [])
        }
      case .rows(let group, let segment):
        try column.cursor(segment: segment, ofGroup: group, checkFile: checkFile)
          .next(groups[group].segmentRowCounts[segment])
      }
    }
    let hashed = Pieces(parts).map { part in
      let values = try values(of: part)
      let strings = try values.strings()
      return (
        part: part, strings: strings, validity: values.validity, hashes: StringInterner.hashes(of: strings)
      )
    }
    var interner = StringInterner(reservingNull: true)
    var codes: [Part: Buffer<UInt32>] = [:]
    var codeBytes = 0
    do {
      try workers.run(hashed) { text in
        codes[text.part] = interner.codes(for: text.strings, validity: text.validity, hashes: text.hashes)
        codeBytes += MemoryLayout<UInt32>.size * text.strings.count
        guard interner.byteCount + codeBytes <= mostBytes, interner.count <= Int32.max else {
          throw TooLarge()
        }
      }
    } catch is TooLarge {
      return nil
    }
    self.codes = codes
    type = reader.type
    strings = StringDictionary(interner.strings)
    byteCount = interner.byteCount + codeBytes
  }

  /// The code of each entry of a row group's own dictionary, if all its pages use that.
  func entryCodes(ofGroup group: Int) -> Buffer<UInt32>? { codes[.entries(group: group)] }

  /// A segment's rows, if its row group has plain pages.
  func rows(ofSegment segment: Int, inGroup group: Int) -> Vector? {
    codes[.rows(group: group, segment: segment)].map { codes in
      Vector(type, .codes(codes, strings), validity: codes.mapped { UInt8($0 == 0 ? 0 : 1) }.nilIfAllValid)
    }
  }
}
