import Columns
import Spelling
import TestSupport
import Testing

/// Batches of nearby times take short cuts, which one time at the end of the range turns off.
@Test(arguments: [
  "UTC", "-03:30", "Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia",
])
func nearbyTimesAgreeWithScatteredOnes(zone: String) throws {
  var random = SeededRandom(seed: 4)
  // Days on which one of the zones changed its clocks, and one before 1970.
  for day: Int64 in [15_338, 17_454, 17_580, 19_813, 20_001, 20_023, -400] {
    let centre = (day + random.pick([0, 0, 4])) * Microseconds.perDay
    let times = (0..<40).map { _ in
      Value.integer(centre + Int64(random.int(-60...100)) * 17 * Microseconds.perMinute)
    }
    var (nearby, scattered) = (
      Sheet(("t", .timestamptz, times)), Sheet(("t", .timestamptz, times + [.integer(.max / 2)]))
    )
    (nearby.zone, scattered.zone) = (try Zone(named: zone), try Zone(named: zone))
    let truncations = ["minute", "hour", "day", "week", "month", "year"].map { "date_trunc('\($0)', t)" }
    for text in truncations + ["hour(t)", "day(t)", "year(t)", "t::timestamp::timestamptz"] {
      #expect(try nearby.values(text) == scattered.values(text).dropLast(), "\(text) near day \(day)")
    }
  }
}
