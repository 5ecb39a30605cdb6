"""The limit holds for a table that is many times as large. Only a release build is quick enough to show it."""

import filecmp
import json

import polars as pl
import pytest

# The program itself, and the segments and text that its threads have in hand.
SPARE_MIB = 48


@pytest.fixture(scope="module")
def store(command, tmp_path_factory):
    """160 MB of integers that do not compress, with a million keys."""
    folder = tmp_path_factory.mktemp("memory")
    row = pl.int_range(4_000_000)
    values = {name: (row.hash(seed) // 2).cast(pl.Int64) for seed, name in enumerate("abcd")}
    table = pl.select(key=((row.hash(9) % 1_000_000).hash() // 2).cast(pl.Int64), **values)
    table.write_parquet(folder / "t.parquet")
    command("import", folder / "t.parquet", "--into", folder / "t.sheaf").check_returncode()
    return folder / "t.sheaf"


# Under the larger limit, partitions are just too large for a thread. Under the smaller, tapes merge twice.
@pytest.mark.parametrize("limit_mib", [8, 40])
@pytest.mark.parametrize(
    "query",
    [
        ["sections", "--by", "key", "--sort", "a"],
        ["group", "--by", "key", "--agg", "median(a), max(b), max(c), max(d)"],
        ["rows", "--sort", "a"],
    ],
    ids=lambda query: query[0],
)
def test_a_query_keeps_to_its_limit_and_its_answer(command, store, tmp_path, query, limit_mib):
    free, limited, stats = tmp_path / "free.csv", tmp_path / "limited.csv", tmp_path / "stats.json"
    command(*query, store, "-o", free).check_returncode()
    limit = ["--memory-limit", f"{limit_mib}M", "--threads", 2, "--stats", stats]
    command(*query, store, "-o", limited, *limit).check_returncode()
    assert filecmp.cmp(free, limited, shallow=False)
    assert json.loads(stats.read_text())["peak_rss_bytes"] >> 20 <= limit_mib + SPARE_MIB
    free.unlink()
    limited.unlink()
