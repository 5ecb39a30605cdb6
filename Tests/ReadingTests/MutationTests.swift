import FuzzTargets
import TestSupport
import Testing

@Suite struct MutationTests {
  private static let tables = [
    "k,n,at\r\n\"a,\"\"b\"\"\",1.5,2026-01-31 08:00:00\r\nżółw,-2,2026-01-31 09:00:00.25\r\n,,\r\n",
    "Report;\n\nday; sum\n31.01.2026; 1.234,5\n1 Feb 2026; -\nTotal; 3\n",
    "1\t2026-01-31T08:00:00Z\ttrue\n007\t2026-01-31\tNA\n",
  ]
  private static let objects = [
    #"{"a":"2026-01-31","b":{"c":[1,{"d":null}],"e":-1.5e3}}"# + "\n" + #"{"a":null,"é":"\u00e9\n\ud83d"}"#,
    #"[{"a":1,"b":true}, {"a":2.5,"b":"x\"}"}, {}]"#,
  ]

  @Test(arguments: 0..<5) func damageNeverTrapsAndChunksNeverMatter(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let sound = Array((Self.tables + Self.objects)[seed].utf8)
    #expect(try Reader().read(sound, named: "t").rows.count > 0)
    for _ in 0..<150 {
      var bytes = sound
      for _ in 0..<random.int(1...4) {
        let place = random.int(0...bytes.count - 1)
        let inserted = random.pick([
          [], [0], [0xFC], [random.pick(sound)], Array(sound[..<random.int(0...20)]),
        ])
        bytes.replaceSubrange(place..<place + random.int(0...1), with: inserted)
      }
      seed < Self.tables.count ? fuzzCSV(bytes) : fuzzJSON(bytes)
    }
  }
}
