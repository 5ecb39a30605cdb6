"""Seeded tables, each column an SQL expression of the row's number `i`."""

from dataclasses import dataclass
from pathlib import Path

import duckdb

Columns = dict[str, str]


@dataclass(frozen=True)
class Fixtures:
    """Writes tables into `folder` when they are first asked for."""

    folder: Path
    rows: int
    keys: int
    """How many values the small keys of `h2o` have. Its large keys have `rows / keys`."""
    skew: float
    """The power that crowds the users of `events` towards the first; 1 is uniform."""
    nulls: float
    """The share of amounts in `events` that are null."""
    seed: int

    def h2o(self) -> Columns:
        """Uniform keys and three values, as in the groupby task of db-benchmark."""
        few, many = self.keys, max(1, self.rows // self.keys)
        return {
            "id1": f"printf('id%03d', 1 + pick(i, 1, {few}))",
            "id2": f"printf('id%03d', 1 + pick(i, 2, {few}))",
            "id3": f"printf('id%010d', 1 + pick(i, 3, {many}))",
            "id4": f"(1 + pick(i, 4, {few}))::int",
            "id5": f"(1 + pick(i, 5, {few}))::int",
            "id6": f"(1 + pick(i, 6, {many}))::int",
            "v1": "(1 + pick(i, 7, 5))::int",
            "v2": "(1 + pick(i, 8, 15))::int",
            "v3": "round(100 * draw(i, 9), 6)",
        }

    def events(self) -> Columns:
        """Ninety days of a web log, with skewed, sparse and long keys."""
        page = f"crowd(i, 5, {self.rows // 20}, {2 * self.skew})"
        folders = "['docs', 'shop', 'cart', 'blog', 'search', 'account', 'api/v2', 'media']"
        return {
            "ts": f"timestamp '2026-01-01' + to_seconds(i * 90 * 86400 // {self.rows} + pick(i, 1, 60))",
            "user_id": f"scatter(crowd(i, 2, {self.rows // 5}, {self.skew}))",
            "visit": "md5(greatest(0, i // 4 + pick(i, 3, 100000) - 50000)::text)",
            "country": f"printf('C%03d', crowd(i, 4, 200, {2 * self.skew}))",
            "url": f"printf('https://www.example.com/%s/%s/item-%d?ref=%d', {folders}[1 + scatter({page}) % 8],"
            f" {folders}[1 + scatter({page}) // 8 % 8], {page}, scatter({page}) % 1000000000)",
            "status": "case when draw(i, 6) < 0.9 then 200 else [301, 404, 500][1 + pick(i, 7, 3)] end",
            "amount": f"case when draw(i, 8) >= {self.nulls} then round(exp(6 * draw(i, 9)), 2) end",
            "latency": "-80 * ln(1 - draw(i, 10))",
        }

    def sweep(self) -> Columns:
        """A value `v`, and key columns that are named for their shape and their number of values."""
        columns = {"v": "pick(i, 0, 1000)"}
        for count in [count for count in [1, 100, 10**4, 10**5, 10**6] if count < self.rows] + [self.rows]:
            key = f"(i * 1000003 % {count})" if count == self.rows else f"pick(i, 1, {count})"
            shapes = {"dense": key, "sparse": f"scatter({key})", "text": f"'key-' || {key}"}
            if count in (100, 10**6, self.rows):
                shapes |= {
                    "sorted": f"i * {count} // {self.rows}",
                    "clustered": f"scatter(scatter(i // 64) % {count})",
                    "skewed": f"scatter(crowd(i, 2, {count}, 16))",
                    "half_null": f"case when draw(i, 3) < 0.5 then scatter({key}) end",
                    "high_bits": f"{key} << 38",
                    "long_prefix": f"repeat('/a/shared/folder', 5) || {key}",
                }
            columns |= {f"{shape}_{count}": sql for shape, sql in shapes.items()}
        return columns

    def parquet(self, name: str, columns: Columns) -> Path:
        path = self.folder / f"{name}-{self.rows}-{self.keys}-{self.skew}-{self.nulls}-{self.seed}.parquet"
        listed = ", ".join(f"{sql} as {column}" for column, sql in columns.items())
        return self._written(
            f"select {listed} from range({self.rows}) rows(i)", path, "parquet, compression zstd"
        )

    def table(self, name: str, form: str = "parquet") -> Path:
        """The file of `h2o` or `events`, as `parquet` or `csv`."""
        parquet = self.parquet(name, {"h2o": self.h2o, "events": self.events}[name]())
        if form == "parquet":
            return parquet
        return self._written(f"from '{parquet}'", parquet.with_suffix(".csv"), "csv")

    def _written(self, query: str, path: Path, form: str) -> Path:
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with duckdb.connect() as db:
                db.execute(f"""
                    set enable_progress_bar = false;
                    create macro scatter(n) as (hash(n::bigint + 1) >> 2)::bigint;
                    create macro draw(i, stream) as scatter(scatter(i) + 64 * {self.seed} + stream) // 512 / 2 ** 53;
                    create macro crowd(i, stream, count, power) as floor(draw(i, stream) ** power * count)::bigint;
                    create macro pick(i, stream, count) as floor(draw(i, stream) * count)::bigint;
                    copy ({query}) to '{path}.partial' (format {form})""")
            Path(f"{path}.partial").rename(path)
        return path
