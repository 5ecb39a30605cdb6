extension UInt8 {
  static var lineFeed: UInt8 { 10 }
  static var carriageReturn: UInt8 { 13 }
  static var tab: UInt8 { 9 }
  /// Control-Z, with which DOS programs end a file.
  static var endOfFile: UInt8 { 26 }
  static var space: UInt8 { 32 }
  static var quote: UInt8 { 34 }
  static var comma: UInt8 { 44 }
  static var point: UInt8 { 46 }
  static var semicolon: UInt8 { 59 }

  var isDigit: Bool { self &- 48 < 10 }
  var isLetter: Bool { (self | 0x20) &- 97 < 26 }
  var isLineEnd: Bool { self == .lineFeed || self == .carriageReturn }
}
