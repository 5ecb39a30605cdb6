import Columns
import Primitives
import Sorting
import Spilling

/// Writes one partition's members to its tape, and returns the headers of their sections.
///
/// Sections go on the tape in their final order, so that it will be read from front to back.
struct MemberWriter {
  let sectioning: Sectioning
  let tape: Tape
  let tapeNumber: Int
  let orderColumns: [Vector]

  private var request: SectionRequest { sectioning.request }
  private var headers: SectionHeaders { sectioning.headers }
  private var rows: PartitionedRows { sectioning.partitioning.rows }
  private var firstAddress: Int64 { Int64(tapeNumber) << SectionHeaders.tapeRowBits }

  /// Writes the sections that have these `states`.
  func write(_ loaded: GroupedPartition.Loaded, states: Rows) throws -> Batch {
    let (payload, head) = (rows.payload(of: loaded.batch), request.head ?? .max)
    if loaded.groupStates.count == 1, request.sort.isEmpty {
      try tape.append(payload.selecting(request.members).slice(0..<min(head, payload.rowCount)))
      return header(firstMember: loaded.batch, size: payload.rowCount)
    }

    let byState = CountingOrder(of: loaded.states, bucketCount: loaded.stateCount)
    var sorter = try RowSorter(payload, keys: request.sort)
    for state in states where !request.sort.isEmpty {
      let range = byState.range(of: Int(state))
      sorter.sort(byState.rows.start + range.lowerBound, count: range.count, wanted: max(1, head))
    }
    let firstMembers = byState.rows.gathered(byState.offsets.gathered(states))
    var (ranking, states) = (
      headers.ranking(firstMembers: firstMembers, of: loaded.batch, orderColumns: orderColumns), states
    )
    if !headers.areInFirstSeenOrder {
      let order = try RowSorter.order(of: ranking, keys: headers.order, wanted: request.window.end)
      (ranking, states) = (ranking.gathered(order), states.gathered(order))
    }

    let runs = states.mapped { Run(source: 0, rows: byState.range(of: Int($0)).prefix(head)) }
    try tape.append(
      payload.selecting(request.members).gathered(
        runs.copied(from: Buffer([UnsafePointer(byState.rows.start)]))))
    var address = firstAddress
    let addresses = runs.mapped { run in
      defer { address &+= Int64(run.count) }
      return address
    }
    return headers.completing(
      ranking, sizes: states.mapped { Int64(byState.range(of: Int($0)).count) }, addresses: addresses)
  }

  /// Writes a single section that does not fit in memory.
  func write(giant: Exchange.Bucket) throws -> Batch {
    let workspace = sectioning.grouper.workspace
    let window = Window(limit: request.head.map { max(1, $0) })
    let sort = request.sort.map { $0.moved(to: rows.keyTypes.count + $0.column) }
    let members =
      sort.isEmpty
      ? try giant.chunks.pieces.windowed(window, types: giant.types, workspace: workspace)
      : try StreamSorter(types: giant.types, keys: sort, workspace: workspace).sorted(
        giant.chunks.pieces, window: window)
    var header: Batch?
    try workspace.workers.run(members) { batch in
      if header == nil, batch.rowCount > 0 { header = self.header(firstMember: batch, size: giant.rowCount) }
      try tape.append(rows.payload(of: batch).selecting(request.members))
    }
    return header!
  }

  /// The header of a partition's only section, which starts with the first row of the batch.
  private func header(firstMember batch: Batch, size: Int) -> Batch {
    let ranking = headers.ranking(firstMembers: Rows(0..<1), of: batch, orderColumns: orderColumns)
    return headers.completing(ranking, sizes: Buffer([Int64(size)]), addresses: Buffer([firstAddress]))
  }
}
