import SheafPrimitives

/// Strings that are hashed and sorted into the shards of a `ShardedInterner`.
package struct ShardedStrings {
  /// For each string, in the order that they came in.
  let shards: Buffer<UInt32>
  let order: CountingOrder
  /// These three are in the order of the shards.
  let strings: StringArray
  let validity: Validity?
  let hashes: Buffer<UInt64>

  package init(_ strings: StringArray, validity: Validity?) {
    let hashes = StringInterner.hashes(of: strings)
    // An interner's table uses the high bits.
    shards = hashes.mapped { UInt32(truncatingIfNeeded: $0) % UInt32(ShardedInterner.shardCount) }
    order = CountingOrder(of: shards, bucketCount: ShardedInterner.shardCount)
    self.strings = strings.scattered(to: order.places)
    self.validity = validity?.scattered(to: order.places)
    self.hashes = hashes.scattered(to: order.places)
  }
}
