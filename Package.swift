// swift-tools-version: 6.2

import PackageDescription

let package = Package(
  name: "Sheaf",
  products: [
    .executable(name: "sheaf", targets: ["SheafCommand"]),
    .library(name: "SheafC", type: .static, targets: ["SheafC"]),
    .library(name: "Sheaf", targets: ["Sheaf"]),
    .library(name: "SheafFiles", targets: ["SheafFiles"]),
  ],
  targets: [
    // Fixtures and benchmarks.
    .executableTarget(name: "sheaf-fixture", dependencies: ["Output"], path: "Benchmarks/Fixture"),

    // Memory, threads and columns.
    .target(name: "CKernels"),
    .target(name: "Primitives", dependencies: ["CKernels"]),
    .target(name: "Columns", dependencies: ["Primitives"]),
    .target(name: "TestSupport", dependencies: ["Columns"], path: "Tests/TestSupport"),
    .testTarget(name: "PrimitivesTests", dependencies: ["TestSupport"]),
    .testTarget(name: "ColumnsTests", dependencies: ["TestSupport"]),

    // Values as text.
    .target(name: "Spelling", dependencies: ["Columns"]),
    .testTarget(name: "SpellingTests", dependencies: ["Spelling", "TestSupport"]),

    // The store.
    .systemLibrary(name: "CZstd", providers: [.apt(["libzstd-dev"])]),
    .target(name: "Encodings", dependencies: ["Columns", "CZstd"]),
    .testTarget(name: "EncodingsTests", dependencies: ["Encodings", "TestSupport"]),
    .target(name: "Storage", dependencies: ["Encodings"]),
    .testTarget(name: "StorageTests", dependencies: ["FuzzTargets", "Storage", "TestSupport"]),

    // Expressions.
    .target(name: "Expressions", dependencies: ["Spelling"]),
    .testTarget(name: "ExpressionsTests", dependencies: ["Expressions", "FuzzTargets", "TestSupport"], exclude: ["Answers"]),

    // Queries.
    .target(name: "Spilling", dependencies: ["Encodings"]),
    .target(name: "Sorting", dependencies: ["Spilling"]),
    .target(name: "Grouping", dependencies: ["Sorting"]),
    .target(name: "Engine", dependencies: ["Expressions", "Grouping", "Storage"]),
    .testTarget(name: "GroupingTests", dependencies: ["Grouping", "TestSupport"]),
    .testTarget(name: "EngineTests", dependencies: ["Engine", "TestSupport"]),

    // The libraries.
    .target(name: "Sheaf", dependencies: ["Engine", "Storage"]),
    .target(name: "SheafFiles", dependencies: ["Sheaf", "Driver"]),

    // Reading files.
    .systemLibrary(name: "CZlib", providers: [.apt(["zlib1g-dev"])]),
    .target(name: "Compression", dependencies: ["Primitives", "CZlib", "CZstd"]),
    .target(name: "Reading", dependencies: ["Spelling", "Compression"]),
    .testTarget(name: "CompressionTests", dependencies: ["Compression", "TestSupport"]),
    .testTarget(name: "ReadingTests", dependencies: ["Reading", "Compression", "FuzzTargets", "TestSupport"]),
    .testTarget(name: "ParsingTests", dependencies: ["Spelling", "TestSupport"]),

    // Parquet.
    .systemLibrary(name: "CSnappy", providers: [.apt(["libsnappy-dev"])]),
    .systemLibrary(name: "CLZ4", providers: [.apt(["liblz4-dev"])]),
    .target(name: "Parquet", dependencies: ["Encodings", "Spelling", "CLZ4", "CSnappy", "CZlib"]),
    .target(name: "FuzzTargets", dependencies: ["Expressions", "Parquet", "Reading", "Storage"], path: "Tests/FuzzTargets"),
    .testTarget(name: "ParquetTests", dependencies: ["Compression", "FuzzTargets", "TestSupport"]),

    // Writing results, and the command.
    .target(name: "Output", dependencies: ["Spelling", "Compression", "Parquet"]),
    .target(name: "Driver", dependencies: ["Engine", "Reading", "Output"]),
    .target(name: "Commands", dependencies: ["Driver"]),
    .executableTarget(name: "SheafCommand", dependencies: ["Commands"]),
    .testTarget(name: "OutputTests", dependencies: ["Output", "TestSupport"]),
    .testTarget(name: "CommandTests", dependencies: ["SheafCommand", "TestSupport"], exclude: ["Transcripts"]),

    // The C and Arrow interface, which Python uses. `make native` links it as a dynamic library.
    .target(name: "CSheaf", exclude: ["exports.map", "link.sh"]),
    .target(name: "Arrow", dependencies: ["CSheaf", "Spelling"]),
    .target(name: "SheafC", dependencies: ["Arrow", "Commands"]),
  ]
)
