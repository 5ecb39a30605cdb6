extension Range<Int> {
  package func shifted(by distance: Int) -> Range<Int> { lowerBound + distance..<upperBound + distance }

  /// Consecutive parts of at most `size`.
  package func split(every size: Int) -> [Range<Int>] {
    stride(from: lowerBound, to: upperBound, by: size).map { $0..<$0 + Swift.min(size, upperBound - $0) }
  }
}
