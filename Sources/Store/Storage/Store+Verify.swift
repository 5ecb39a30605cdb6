import SheafColumns
import SheafEncodings
import SheafPrimitives

extension Store {
  /// Reads and checks everything in the latest version, and returns it. Throws an error that names the
  /// first damaged file.
  @discardableResult
  package func verify(job: Job) throws -> Snapshot {
    let snapshot = try snapshot()
    for column in snapshot.schema.indices { try snapshot.verify(column: column, job: job) }
    try snapshot.verifyNumbering()
    _ = try snapshot.indexKeys(
      reusing: nil, job: job, duplicate: { _, _ in throw SheafError.repeatedKey(in: path) })
    return snapshot
  }
}

extension Snapshot {
  fileprivate func verify(column index: Int, job: Job) throws {
    let layout = try column(index).layout
    if let record = layout.dictionary { try verify(record, job: job) }
    // A snapshot of its own lets go of this column's dictionary before the next is loaded.
    let reader = Snapshot(stamp: stamp, catalog: catalog, parts: parts) { _ in layout }
    try job.workers.forEach(layout.chunks.count) { segment in
      job.progress("verifying", index * layout.chunks.count + segment, schema.count * layout.chunks.count)
      let chunk = layout.chunks[segment]
      let block = try ChunkCursor(
        of: reader.column(index), type: schema[index].type, segment: segment, in: parts)
      let values = try block.next(chunk.blockStatistics.rowCount)
      guard try ColumnStatistics(of: values) == chunk.blockStatistics else {
        let reason = "a block of column \"\(schema[index].name)\" does not match its statistics"
        throw SheafError.damaged(parts.name(of: chunk.block), reason)
      }
      if let filter = chunk.bloomFilter, try !parts.read(filter).elementsEqual(BloomFilter(of: values).bytes)
      {
        let reason = "a block of column \"\(schema[index].name)\" does not match its Bloom filter"
        throw SheafError.damaged(parts.name(of: filter), reason)
      }
      guard chunk.patch != nil else { return }
      let patched = try ColumnStatistics(of: reader.batch(ofSegment: segment, columns: [index]).columns[0])
      guard patched.nullCount == chunk.statistics.nullCount,
        ColumnStatistics(joining: [patched, chunk.statistics]).bounds == chunk.statistics.bounds
      else {
        let reason = "a patch of column \"\(schema[index].name)\" does not match its statistics"
        throw SheafError.damaged(parts.manifestName, reason)
      }
    }
  }

  /// Looks for repeated entries as far as memory allows, and holds every block to its bounds.
  private func verify(_ record: DictionaryRecord, job: Job) throws {
    let builder = DictionaryBuilder()
    builder.resume(from: record, in: parts)
    _ = try builder.loadEntries(limitBytes: job.memory.allowance(for: .index))
    let dictionary = parts.dictionary(record)
    try job.workers.forEach(record.blocks.count) { block in
      let entries = try dictionary.passingBlock(block)
      guard let bounds = try dictionary.packedBlock(block)?.bounds else { return }
      guard bounds == ColumnStatistics.bounds(of: entries, at: Rows(0..<entries.count)) else {
        throw SheafError.damaged(
          parts.name(of: record.blocks[block]), "a dictionary's block does not match its bounds")
      }
    }
  }

  fileprivate func verifyNumbering() throws {
    try blaming(parts.manifestName, catalog.checkSerials)
    for (index, segment) in catalog.segments.enumerated() {
      guard let block = segment.rowIDBlock else { continue }
      let ids = try storedRowIDs(ofSegment: index)
      guard ids[0] == segment.firstRowID, zip(ids, ids.dropFirst()).allSatisfy(<) else {
        throw SheafError.damaged(parts.name(of: block), "its row ids do not rise")
      }
    }
  }
}
