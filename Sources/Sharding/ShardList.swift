import Columns
import Driver
import Engine
import Parquet
import Primitives
import Reading
import Storage

/// A query's sources, cut into shards that any machine can read alone. Their order is that of the rows.
struct ShardList {
  enum Kind: Int {
    case text, parquet, store
  }

  struct Shard {
    let member: Int
    let kind: Kind
    /// Row groups of a Parquet file, or segments of a store. A text file is one shard.
    let pieces: Range<Int>
  }

  /// Enough that a task's start is lost in it, and few enough that one is quick to repeat.
  private static let mostRowsPerShard = 1 << 23

  var outline: SourceOutline
  private(set) var shards: [Shard] = []
  /// For each member that is a store, the one version that is read.
  private var manifests: [Buffer<UInt8>?] = []

  /// The files that those versions need. Not encoded.
  private(set) var partPaths: [String] = []

  /// Reads only headers, footers and manifests. Small sources are cut into about `wantedCount` shards.
  init(_ paths: [String], query: ParsedQuery, options: ReadOptions, wantedCount: Int, job: Job) throws {
    var found: [String: (kind: Kind, rowCounts: [Int], manifest: Buffer<UInt8>?)] = [:]
    var partPaths: [String] = []
    outline = try SourceOutline(paths, options: options, job: job, request: query.request) { path in
      if Store.exists(at: path) {
        let manifest = try found[path]?.manifest ?? Store(path: path).latestManifest()
        let snapshot = try Store(path: path).snapshot(of: manifest, for: job).withoutHiddenColumns
        found[path] = (.store, snapshot.segmentRowCounts, manifest)
        partPaths += Store(path: path).partPaths(of: snapshot)
        return TableSource(table: snapshot)
      }
      guard ParquetSource.recognizes(path: path) else { return nil }
      let source = try ParquetSource(path: path)
      found[path] = (.parquet, try source.rowGroupRowCounts(job: job), nil)
      return source
    }
    self.partPaths = partPaths
    let rowCount = found.values.flatMap(\.rowCounts).reduce(0, +)
    let rowsPerShard = min(Self.mostRowsPerShard, rowCount.dividedRoundingUp(by: max(1, wantedCount)))
    for (member, path) in outline.paths.enumerated() {
      let (kind, rowCounts, manifest) = found[path] ?? (.text, [], nil)
      manifests.append(manifest)
      shards += Self.runs(of: rowCounts, reaching: rowsPerShard).map {
        Shard(member: member, kind: kind, pieces: $0)
      }
    }
  }

  /// At least one, which may be empty.
  private static func runs(of rowCounts: [Int], reaching wantedRows: Int) -> [Range<Int>] {
    var (starts, rowCount) = ([0], 0)
    for (index, count) in rowCounts.enumerated().dropLast() {
      rowCount += count
      guard rowCount >= wantedRows else { continue }
      starts.append(index + 1)
      rowCount = 0
    }
    return zip(starts, starts.dropFirst() + [rowCounts.count]).map { $0..<$1 }
  }

  /// A shard's rows in the outline's columns, followed by their positions among all rows.
  func table(ofShard index: Int, query: ParsedQuery, options: ReadOptions, job: Job) throws -> NumberedTable {
    let (shard, path) = (shards[index], outline.paths[shards[index].member])
    var typed: (any RowSource)?
    switch shard.kind {
    case .text: break
    case .parquet:
      var source = try ParquetSource(path: path)
      source.rowGroups = shard.pieces
      typed = source
    case .store:
      let snapshot = try Store(path: path).snapshot(of: manifests[shard.member]!, for: job)
        .withoutHiddenColumns
      if let columns = outline.columnsOfSoleMember {
        return NumberedTable(TableSlice(snapshot, columns: columns, segments: shard.pieces), shard: index)
      }
      typed = TableSource(
        table: TableSlice(snapshot, columns: Array(snapshot.schema.indices), segments: shard.pieces))
    }
    let source = try outline.source(ofMember: shard.member, typed: typed, options: options, job: job)
    var request = try query.request(among: outline.columnNames)
    request.columns = Array(outline.columnNames.indices)
    return NumberedTable(try loadTable(from: source, request: request, job: job), shard: index)
  }
}

extension ShardList {
  init(decoding bytes: Buffer<UInt8>) throws {
    var input = ByteCursor(bytes)
    outline = try SourceOutline(from: &input)
    manifests = try input.list { try $0.optional { try $0.sizedBytes() } }
    shards = try input.list { input in
      let (member, kind) = (try input.count(atMost: .max), try input.count(atMost: Kind.store.rawValue))
      let (start, count) = (try input.count(atMost: .max / 2), try input.count(atMost: .max / 2))
      return Shard(member: member, kind: Kind(rawValue: kind)!, pieces: start..<start + count)
    }
  }

  var encoded: Buffer<UInt8> {
    var output = GrowingBuffer<UInt8>()
    outline.append(to: &output)
    output.append(list: manifests) { $0.append(optional: $1) { $0.append(sized: $1) } }
    output.append(list: shards) { output, shard in
      for number in [shard.member, shard.kind.rawValue, shard.pieces.lowerBound, shard.pieces.count] {
        output.append(count: number)
      }
    }
    return output.contents
  }
}
