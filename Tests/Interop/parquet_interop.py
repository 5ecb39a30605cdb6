"""Checks Sheaf's Parquet against DuckDB, Polars and pyarrow, in both directions.

Each check has a peer write a seeded table, has Sheaf copy that file, and compares the copy with the
table. The printed values are checked too, so that faults in reading and writing cannot cancel out.
"""

import argparse
import csv
import io
import random
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from functools import partial
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 3000
EXACT = Context(prec=80)
WORDS = ["", "a", "a,b", 'say "hi"', "żółw", "東京", "https://example.com/a/rather/long/shared/prefix/"]
CODECS = ["none", "snappy", "gzip", "zstd", "lz4"]
# Types whose values alone would not show a mistake.
DUCKDB_TYPES = {"millis": "TIMESTAMP", "instant": "TIMESTAMP WITH TIME ZONE", "uuid": "UUID"}

Check = tuple[str, Callable[[], None]]


class Mismatch(Exception):
    pass


def expect(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        raise Mismatch(f"{what}: found {found!r}, wanted {wanted!r}")


def expect_values(found: list, wanted: list, what: str) -> None:
    """Compares by repr, under which NaN equals NaN and the two zeros differ."""
    expect(len(found), len(wanted), f"{what}, rows")
    for row, (left, right) in enumerate(zip(found, wanted, strict=True)):
        expect(repr(left), repr(right), f"{what}, row {row}")


def comparable(column: pa.ChunkedArray) -> list:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", column.type.tz)).cast(pa.int64())
    return [value.bytes if isinstance(value, uuid.UUID) else value for value in column.to_pylist()]


def expect_table(found: pa.Table, wanted: pa.Table, what: str) -> None:
    expect(found.column_names, wanted.column_names, what)
    for name in wanted.column_names:
        expect_values(comparable(found[name]), comparable(wanted[name]), f"{what}, column {name}")


def sample(rows: int = ROWS, distinct: int = 2000, nulls: float = 0.2) -> pa.Table:
    """A column of each type that Sheaf reads without loss."""
    rng = random.Random(rows + distinct)

    def column(kind: pa.DataType, draw: Callable[[], object], *edges: object) -> pa.Array:
        pool = [*edges, *(draw() for _ in range(distinct))]
        values = [*edges, *(None if rng.random() < nulls else rng.choice(pool) for _ in range(rows))]
        return pa.array(values[:rows], kind)

    def integers(kind: pa.DataType, low: int, high: int) -> pa.Array:
        return column(kind, partial(rng.randint, low, high), low, high)

    def decimals(precision: int, scale: int, digits: int) -> pa.Array:
        most = 10**digits - 1
        edges = (Decimal(edge).scaleb(-scale, EXACT) for edge in (most, -most))
        kind = pa.decimal128(precision, scale)
        return column(kind, lambda: Decimal(rng.randint(-most, most)).scaleb(-scale, EXACT), *edges)

    def instants(unit: str, zone: str | None, per_second: int, step: int = 1) -> pa.Array:
        most = 2 * 10**9 * per_second // step
        return column(pa.timestamp(unit, zone), lambda: rng.randint(-most, most) * step)

    odd_floats = (float("nan"), float("inf"))
    return pa.table(
        {
            "bool": column(pa.bool_(), lambda: rng.random() < 0.5),
            "int8": integers(pa.int8(), -128, 127),
            "int32": integers(pa.int32(), -(2**31), 2**31 - 1),
            "int64": integers(pa.int64(), -(2**63), 2**63 - 1),
            "uint16": integers(pa.uint16(), 0, 2**16 - 1),
            "uint32": integers(pa.uint32(), 0, 2**32 - 1),
            "uint64": integers(pa.uint64(), 0, 2**63 - 1),
            "float32": column(pa.float32(), lambda: rng.uniform(-9, 9), *odd_floats),
            "float64": column(pa.float64(), lambda: rng.uniform(-9, 9), *odd_floats),
            "decimal9": decimals(9, 2, digits=9),
            "decimal18": decimals(18, 5, digits=18),
            "decimal_roomy": decimals(30, 2, digits=12),
            "decimal38": decimals(38, 4, digits=38),
            "text": column(pa.string(), lambda: rng.choice(WORDS) + str(rng.randint(0, 999)), *WORDS),
            "bytes": column(pa.binary(), lambda: rng.randbytes(rng.randint(0, 20))),
            "fixed": column(pa.binary(5), partial(rng.randbytes, 5)),
            "date": integers(pa.date32(), -300_000, 300_000),
            "millis": instants("ms", None, 10**3),
            "micros": instants("us", None, 10**6),
            "nanos": instants("ns", None, 10**9, step=1000),
            "instant": instants("us", "UTC", 10**6),
        }
    )


class Checks:
    def __init__(self, sheaf: str, folder: Path) -> None:
        self.sheaf = sheaf
        self.original = folder / "original.parquet"
        self.copy = folder / "copy.parquet"
        self.duckdb = duckdb.connect()

    def run(self, *arguments: object, status: int = 0) -> subprocess.CompletedProcess:
        done = subprocess.run(
            [self.sheaf, *map(str, arguments)], capture_output=True, check=False, timeout=120
        )
        expect(done.returncode, status, f"the status after {done.stderr.decode()!r}")
        return done

    def copied(self, *options: str) -> pa.Table:
        self.run("rows", self.original, *options, "-o", self.copy)
        return pq.read_table(self.copy, page_checksum_verification=True)

    def printed(self, *options: str) -> dict[str, list[str]]:
        text = self.run("rows", self.original, "--format", "csv", *options).stdout.decode()
        header, *rows = csv.reader(io.StringIO(text))
        return {name: [row[index] if row else "" for row in rows] for index, name in enumerate(header)}

    def query(self, sql: str) -> pa.Table:
        return pa.table(self.duckdb.sql(sql))

    # What peers write.

    def from_pyarrow(self, table: pa.Table, **options: object) -> None:
        pq.write_table(table, self.original, **options)
        expect_table(self.copied(), table, "the copy")

    def from_duckdb(self, table: pa.Table, options: str) -> None:
        self.duckdb.register("sample", table)
        self.duckdb.sql(f"copy sample to '{self.original}' ({options})")
        expect_table(self.copied(), table, "the copy")

    def from_polars(self, table: pa.Table, **options: object) -> None:
        pl.DataFrame(table).write_parquet(self.original, **options)
        expect_table(self.copied(), table, "the copy")

    def int96(self, table: pa.Table) -> None:
        self.from_pyarrow(table.select(["millis", "micros", "nanos"]), use_deprecated_int96_timestamps=True)

    def printed_values(self, table: pa.Table) -> None:
        pq.write_table(table, self.original)
        spellings = ", ".join(
            f"{name}: coalesce(t.{name}::{'double::' if 'float' in name else ''}text, '')"
            for name in table.column_names
            if name != "instant"
        )
        wanted = self.query(f"select {spellings} from '{self.original}' t").to_pydict()
        found = self.printed()
        for name, values in wanted.items():
            expect_values(found[name], values, f"column {name}")

    def duckdb_types(self) -> None:
        self.duckdb.sql(f"""copy (select
            '00112233-4455-6677-8899-aabbccddeeff'::uuid as id, 'b'::enum('a', 'b') as choice,
            '[1]'::json as document, time '08:09:10.25' as clock, 18446744073709551615::ubigint as huge,
            timestamp_ns '2026-01-31 08:00:00.123456789' as precise, interval 1 day as span,
            {{'a': 1, 'b': {{'c': 'deep'}}, 'd': [1]}} as s, map {{1: 2}} as pairs
        ) to '{self.original}'""")
        wanted = {
            "id": ["00112233-4455-6677-8899-aabbccddeeff"],
            "choice": ["b"],
            "document": ["[1]"],
            "clock": ["08:09:10.25"],
            "huge": ["18446744073709551615"],
            "precise": ["2026-01-31 08:00:00.123456"],
            "s.a": ["1"],
            "s.b.c": ["deep"],
        }
        expect(self.printed(), wanted, "the row")
        notices = self.run("rows", self.original).stderr.decode()
        for name in ("clock", "huge", "precise", "span", "s.d", "pairs"):
            expect(notices.count(f'"{name}"'), 1, f"notices of {name}")
        refusal = self.run("rows", self.original, "--select", "pairs", status=2).stderr.decode()
        expect("it is a map" in refusal, True, refusal)

    def pyarrow_types(self) -> None:
        columns = {
            "half": pa.array([1.5, None, -0.25], pa.float32()).cast(pa.float16()),
            "ms": pa.array([1500, None, 0], pa.time32("ms")),
            "ns": pa.array([1, None, 3600 * 10**9], pa.time64("ns")),
            "wide": pa.array([Decimal("-1.5"), None, Decimal(2)], pa.decimal256(50, 1)),
            "nothing": pa.nulls(3),
            "s": pa.array([{"a": 1}, None, {"a": None}]),
        }
        wanted = {
            "half": ["1.5", "", "-0.25"],
            "ms": ["00:00:01.5", "", "00:00:00"],
            "ns": ["00:00:00.000000001", "", "01:00:00"],
            "wide": ["-1.5", "", "2.0"],
            "nothing": ["", "", ""],
            "s.a": ["1", "", ""],
        }
        pq.write_table(pa.table(columns), self.original)
        expect(self.printed(), wanted, "the rows")

    def filters(self, table: pa.Table) -> None:
        """Statistics lose no row: neither pyarrow's in Sheaf, nor Sheaf's in DuckDB."""
        self.duckdb.register("sample", table)
        conditions = {
            "int64": "< -9000000000000000000",
            "uint32": "> 4000000000",
            "float64": "> 100",
            "float32": "is null",
            "decimal9": "< -9000000",
            "decimal_roomy": "> 9000000000",
            "text": "> 'ż'",
            "date": "> cast('2700-01-01' as date)",
            "nanos": "< cast('1910-01-01' as timestamp)",
        }
        for name, condition in conditions.items():
            pq.write_table(table.select([name]).sort_by(name), self.original, row_group_size=100)
            where = f"{name} {condition}"
            wanted = self.query(f"select count(*) filter ({where}) from sample")[0][0].as_py()
            expect(self.copied("--where", where).num_rows, wanted, where)
            expect(self.query(f"from '{self.copy}' where {where}").num_rows, wanted, f"{where} in DuckDB")

    # What Sheaf writes.

    def to_peers(self, table: pa.Table) -> None:
        identifiers = pa.array(
            [uuid.UUID(int=row % 7 << 125).bytes for row in range(table.num_rows)], pa.uuid()
        )
        table = table.append_column("uuid", identifiers)
        self.from_pyarrow(table)
        expect_table(pl.read_parquet(self.copy).to_arrow(), table, "Polars")
        found = self.query(f"select * replace (uuid::blob as uuid) from '{self.copy}'")
        expect_table(found, table, "DuckDB")
        types = dict(row[:2] for row in self.duckdb.sql(f"describe from '{self.copy}'").fetchall())
        for name in types.keys() & DUCKDB_TYPES.keys():
            expect(types[name], DUCKDB_TYPES[name], f"the type of {name}")

    def sums_to_peers(self, table: pa.Table) -> None:
        pq.write_table(table, self.original)
        piped = self.run("group", self.original, "--agg", "sum(decimal18) as s", "--format", "parquet").stdout
        wanted = self.query(f"select sum(decimal18) as s from '{self.original}'")
        expect_table(pq.read_table(pa.BufferReader(piped)), wanted, "the sum")

    def all(self) -> Iterator[Check]:
        table, repetitive = sample(), sample(distinct=5, nulls=0)
        required = repetitive.cast(pa.schema(field.with_nullable(False) for field in repetitive.schema))
        small = {"data_page_size": 500, "write_batch_size": 100, "row_group_size": 1100}
        for version in ("1.0", "2.0"):
            write = partial(self.from_pyarrow, data_page_version=version, write_page_checksum=True, **small)
            for codec in CODECS:
                yield f"pyarrow {version} {codec}", partial(write, table, compression=codec)
            yield f"pyarrow {version} required", partial(write, required)
            yield f"pyarrow {version} fallback", partial(write, table, dictionary_pagesize_limit=600)
            yield f"pyarrow {version} integer decimals", partial(write, table, store_decimal_as_integer=True)
            for encoding, names in encodable_columns(table).items():
                options = {"use_dictionary": False, "column_encoding": encoding}
                yield f"pyarrow {version} {encoding}", partial(write, table.select(names), **options)
        yield "pyarrow INT96", partial(self.int96, table)
        for codec in CODECS:
            name = {"none": "uncompressed"}.get(codec, codec)
            yield f"Polars {codec}", partial(self.from_polars, table, compression=name, row_group_size=1100)
            for version in ("v1", "v2"):
                options = f"compression {name}, parquet_version {version}"
                yield f"DuckDB {version} {codec}", partial(self.from_duckdb, table, options)
        yield "Polars repetitive", partial(self.from_polars, repetitive)
        yield "DuckDB repetitive", partial(self.from_duckdb, repetitive, "parquet_version v2")
        yield "printed values", partial(self.printed_values, table)
        yield "DuckDB's types", self.duckdb_types
        yield "pyarrow's types", self.pyarrow_types
        yield "filters", partial(self.filters, table)
        yield "to peers, plain", partial(self.to_peers, sample(distinct=9000))
        yield "to peers, dictionaries", partial(self.to_peers, repetitive)
        yield "to peers, mostly null", partial(self.to_peers, sample(nulls=0.995))
        yield "to peers, no rows", partial(self.to_peers, sample(rows=0))
        long = pa.concat_tables([table.select(["bool", "int64", "text"])] * 90)
        yield "to peers, several row groups", partial(self.to_peers, long)
        yield "to peers, a wide sum through a pipe", partial(self.sums_to_peers, table)


def encodable_columns(table: pa.Table) -> dict[str, list[str]]:
    integers = ["int8", "int32", "int64", "uint32", "uint64", "date", "millis", "nanos"]
    fixed = ["decimal9", "decimal38", "fixed"]
    return {
        "PLAIN": table.column_names,
        "RLE": ["bool"],
        "DELTA_BINARY_PACKED": integers,
        "DELTA_LENGTH_BYTE_ARRAY": ["text", "bytes"],
        "DELTA_BYTE_ARRAY": ["text", "bytes", *fixed],
        "BYTE_STREAM_SPLIT": ["float32", "float64", *integers, *fixed],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheaf", required=True, help="the path of the sheaf binary")
    options = parser.parse_args()

    failures = total = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, check in Checks(options.sheaf, Path(folder)).all():
            total += 1
            try:
                check()
            except (Mismatch, duckdb.Error, pa.ArrowException, pl.exceptions.PolarsError) as error:
                failures += 1
                print(f"FAILED {name}: {error}")
    print(f"{total - failures} of {total} Parquet checks passed")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
