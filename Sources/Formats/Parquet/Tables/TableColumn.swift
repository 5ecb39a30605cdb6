import SheafColumns
import SheafPrimitives

/// Decodes any segment of one column of a `ParquetTable`, for any thread and any number of times.
///
/// Neighbouring segments may share a page. So a row group's segments are planned together, and the plans
/// wait a while for their threads. A thread that would wait for another to unpack such a page unpacks a later row
/// group's in the meantime.
final class TableColumn: @unchecked Sendable {
  private struct Progress {
    /// The row groups with segments that have not been asked for since they were planned. The one that was used
    /// last comes last.
    var openGroups: [(group: Int, segments: [Int: ColumnPlan])] = []
    /// The row group of each segment that is being decoded.
    var busyGroups: [Int] = []
    /// The first row group after those that have been planned lately.
    var frontier = 0
  }

  let reader: ColumnReader
  let groups: [CutRowGroup]
  /// For each row group, as the footer states them.
  let statistics: [ColumnStatistics]
  let dictionary: FileDictionary?
  private let progress = Locked(Progress())
  private let mostGroupsAhead: Int
  /// Some segments are never asked for, and their plans must not keep pages in memory for ever.
  private let mostOpenGroups: Int

  init(
    _ reader: ColumnReader, groups: [CutRowGroup], statistics: [ColumnStatistics],
    dictionary: FileDictionary? = nil,
    job: Job
  ) {
    self.reader = reader
    self.groups = groups
    self.statistics = statistics
    self.dictionary = dictionary
    mostGroupsAhead = job.memory.needsShortSegments ? 0 : job.workers.count
    mostOpenGroups = job.workers.count + mostGroupsAhead + 1
  }

  /// The bounds that the footer states, which leave NaN out.
  func floatExtremes(ofGroup group: Int) -> [Double] {
    let stated = groups[group].group.chunks[reader.column.chunkIndex].statistics
    let bounds = [stated.minimum ?? stated.signedMinimum, stated.maximum ?? stated.signedMaximum]
    return bounds.compactMap { bytes in
      let value = bytes.flatMap {
        reader.conversion.value(ofBound: $0, valueBytes: reader.column.element.valueBytes)
      }
      guard case .float(let float) = value else { return nil }
      return float
    }
  }

  func cursor(segment: Int, ofGroup group: Int, checkFile: @escaping () throws -> Void) throws
    -> any ColumnCursor
  {
    if let rows = dictionary?.rows(ofSegment: segment, inGroup: group) { return VectorCursor(rows) }
    let (own, ahead) = try progress.withLock { progress in
      let own = try take(segment, ofGroup: group, from: &progress)
      let ahead = progress.busyGroups.contains(group) ? planAhead(of: group, in: &progress) : nil
      progress.busyGroups.append(group)
      return (own, ahead)
    }
    defer { progress.withLock { _ = $0.busyGroups.remove(at: $0.busyGroups.firstIndex(of: group)!) } }
    // Its error waits for whoever asks for that segment.
    try? ahead?.decodeSharedPages()
    try own.decodeSharedPages()
    return PageCursor(own, keepsCodes: dictionary != nil, checkFile: checkFile) {
      try self.checked($0, ofGroup: group)
    }
  }

  private func checked(_ decoded: Vector, ofGroup group: Int) throws -> Vector {
    var vector = decoded
    vector.validity = vector.validity?.nilIfAllValid
    if let dictionary, vector.dictionary == nil {
      // Only nulls come without a dictionary.
      vector = Vector(vector.type, codes: Buffer(repeating: 0, count: vector.count), in: dictionary.strings)
    }
    try reader.inRowGroup(groups[group].index) { try check(vector, against: statistics[group]) }
    return vector
  }

  /// Arrays are sized, and sums made narrow, by what the footer promises.
  private func check(_ vector: Vector, against stated: ColumnStatistics) throws {
    var agrees = stated.nullCount > 0 || vector.validity == nil
    if stated.bounds == nil {
      agrees = vector.nullCount == vector.count
    } else if vector.type.representation == .integer, let bounds = stated.bounds,
      let found = try ColumnStatistics(of: vector).bounds
    {
      agrees = agrees && bounds.contains(found.lowerBound) && bounds.contains(found.upperBound)
    }
    guard agrees else { throw Malformed("its values disagree with its statistics") }
  }

  private func take(_ segment: Int, ofGroup group: Int, from progress: inout Progress) throws
    -> ColumnPlan
  {
    let place = progress.openGroups.firstIndex { $0.group == group }
    var segments = place.map { progress.openGroups.remove(at: $0).segments } ?? [:]
    if segments[segment] == nil { segments = try planSegments(ofGroup: group) }
    if !(group + 1...group + mostOpenGroups).contains(progress.frontier) { progress.frontier = group + 1 }
    let taken = segments.removeValue(forKey: segment)!
    if !segments.isEmpty { keepOpen(segments, ofGroup: group, in: &progress) }
    return taken
  }

  /// The first segment of a row group that no thread has reached yet.
  private func planAhead(of group: Int, in progress: inout Progress) -> ColumnPlan? {
    let later = progress.frontier
    guard later < groups.count, later <= group + mostGroupsAhead,
      dictionary == nil || dictionary?.entryCodes(ofGroup: later) != nil,
      !progress.openGroups.contains(where: { $0.group == later }),
      let segments = try? planSegments(ofGroup: later)
    else { return nil }
    progress.frontier += 1
    keepOpen(segments, ofGroup: later, in: &progress)
    return segments[0]
  }

  private func keepOpen(_ segments: [Int: ColumnPlan], ofGroup group: Int, in progress: inout Progress) {
    progress.openGroups.append((group, segments))
    if progress.openGroups.count > mostOpenGroups { progress.openGroups.removeFirst() }
  }

  private func planSegments(ofGroup group: Int) throws -> [Int: ColumnPlan] {
    let cut = groups[group]
    var planner = try ChunkPlanner(reader, in: cut.group, at: cut.index, rowsPerBatch: cut.rowsPerSegment)
    if let dictionary, let codes = dictionary.entryCodes(ofGroup: group) {
      planner.knownEntries = .codes(codes, dictionary.strings)
    }
    var plans: [Int: ColumnPlan] = [:]
    for (segment, rowCount) in cut.segmentRowCounts.enumerated() {
      plans[segment] = try planner.next(rowCount)
    }
    return plans
  }
}
