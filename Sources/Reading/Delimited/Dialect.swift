import CKernels

/// How a file of delimited text is written.
struct Dialect {
  var delimiter: UInt8
  /// Whether spaces around separators are not part of the values.
  var isPadded = false
  /// Whether the table stands between lines of three backticks, as in Markdown.
  var isFenced = false
  /// Whether the header ends in separators, so that they are not worth a remark in each row.
  var hasTrailingSeparators = false
  /// Whether `1.234` may be thousands: semicolons and decimal commas come from where it is.
  var doubtsPoints = false
  var header = HeaderLine()

  var forKernels: SheafDialect { SheafDialect(delimiter: delimiter, is_padded: isPadded) }
}
