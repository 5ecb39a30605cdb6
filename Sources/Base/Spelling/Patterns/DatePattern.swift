import SheafPrimitives

/// A layout of dates and times with DuckDB's `strftime` directives, such as `%d/%m/%Y %H:%M`.
package struct DatePattern: Sendable {
  enum Number {
    case year, shortYear, isoYear, month, day, dayOfYear, weekdayFromSunday, isoWeekday
    case weekFromSunday, weekFromMonday, isoWeek
    case hour, halfDayHour, minute, second
  }

  enum Piece: Equatable {
    case literal(UInt8)
    case number(Number, width: Int, isPadded: Bool)
    case fraction(width: Int)
    case monthName(isShort: Bool)
    case weekdayName(isShort: Bool)
    case halfOfDay, offset, zoneName
  }

  package static let monthNames = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
  ]
  /// In ISO order.
  package static let weekdayNames = [
    "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday",
  ]

  private static let numbers: [Unicode.Scalar: (Number, width: Int)] = [
    "Y": (.year, 4), "y": (.shortYear, 2), "G": (.isoYear, 4), "m": (.month, 2), "d": (.day, 2),
    "j": (.dayOfYear, 3), "w": (.weekdayFromSunday, 1), "u": (.isoWeekday, 1), "U": (.weekFromSunday, 2),
    "W": (.weekFromMonday, 2), "V": (.isoWeek, 2), "H": (.hour, 2), "I": (.halfDayHour, 2),
    "M": (.minute, 2), "S": (.second, 2),
  ]
  private static let others: [Unicode.Scalar: Piece] = [
    "g": .fraction(width: 3), "f": .fraction(width: 6), "n": .fraction(width: 9),
    "b": .monthName(isShort: true), "h": .monthName(isShort: true), "B": .monthName(isShort: false),
    "a": .weekdayName(isShort: true), "A": .weekdayName(isShort: false),
    "p": .halfOfDay, "z": .offset, "Z": .zoneName, "%": .literal(UInt8(ascii: "%")),
  ]
  private static let shorthands: [Unicode.Scalar: String] = [
    "c": "%x %X", "x": "%Y-%m-%d", "F": "%Y-%m-%d", "X": "%H:%M:%S", "T": "%H:%M:%S",
  ]

  package let text: String
  let pieces: [Piece]
  /// The zones that `%Z` has met.
  let zones = Locked([String: Zone]())

  package init(_ text: String) throws(SheafError) {
    self.text = text
    pieces = try Self.pieces(of: text)
  }

  /// Whether `parse` gives instants, because the pattern has `%z` or `%Z`, and not wall-clock times.
  package var readsInstants: Bool { pieces.contains(.offset) || pieces.contains(.zoneName) }

  /// Whether the pattern says more than a date.
  package var hasTime: Bool {
    pieces.contains { piece in
      switch piece {
      case .number(let number, _, _): [.hour, .halfDayHour, .minute, .second].contains(number)
      case .fraction, .halfOfDay, .offset, .zoneName: true
      case .literal, .monthName, .weekdayName: false
      }
    }
  }

  /// The longest unit, up to a day, within which all wall-clock times are printed alike.
  package var resolutionMicroseconds: Int64 {
    let units = pieces.map { piece -> Int64 in
      switch piece {
      case .fraction: 1
      case .number(.second, _, _): Microseconds.perSecond
      case .number(.minute, _, _): Microseconds.perMinute
      case .number(.hour, _, _), .number(.halfDayHour, _, _), .halfOfDay: Microseconds.perHour
      default: Microseconds.perDay
      }
    }
    return units.min() ?? Microseconds.perDay
  }

  private static func pieces(of text: String) throws(SheafError) -> [Piece] {
    var pieces: [Piece] = []
    var rest = text.unicodeScalars[...]
    while let character = rest.popFirst() {
      guard character == "%" else {
        pieces += character.utf8.map(Piece.literal)
        continue
      }
      let isPadded = rest.first != "-"
      if !isPadded { rest.removeFirst() }
      guard let letter = rest.popFirst() else {
        throw .usage("the date format '\(text)' ends in the middle of a directive; write %% for a % sign")
      }
      if let (number, width) = numbers[letter] {
        pieces.append(.number(number, width: width, isPadded: isPadded))
      } else if let piece = others[letter] {
        pieces.append(piece)
      } else if let longhand = shorthands[letter] {
        pieces += try Self.pieces(of: longhand)
      } else {
        throw .usage(
          "the date format '\(text)' has the unknown directive %\(letter); the usual ones are %Y, %m, %d, "
            + "%H, %M, %S, %f (fraction), %b (Jan), %B (January) and %z (offset)")
      }
    }
    return pieces
  }
}
