"""The timed queries, as each engine spells them. Only Sheaf has to keep first-seen order."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

import polars as pl
from polars import col

Frame = pl.LazyFrame


@dataclass(frozen=True)
class Question:
    table: str
    sheaf: list[str]
    duckdb: str
    clickhouse: str
    polars: Callable[[Frame], Frame]


def totals(table: str, keys: str, aggregates: str, *in_polars: pl.Expr) -> Question:
    sql = f"select {keys}, {aggregates} from t group by {keys}"
    named = [expression.alias(f"a{place}") for place, expression in enumerate(in_polars)]
    return Question(
        table,
        ["group", "--by", keys, "--agg", aggregates],
        sql,
        sql.replace("median", "medianExact"),
        lambda t: t.group_by(keys.split(",")).agg(named),
    )


def members(key: str) -> Question:
    sql = f"select {key}, list(v1), list(v3) from t group by {key}"
    return Question(
        "h2o",
        ["sections", "--by", key, "--select", "v1,v3"],
        sql,
        sql.replace("list", "groupArray"),
        lambda t: t.group_by(key).agg("v1", "v3"),
    )


def in_both_dialects(sql: str, sheaf: list[str], polars: Callable[[Frame], Frame]) -> Question:
    return Question("events", ["group", *sheaf], sql, sql, polars)


v1, v2, v3, ts = col("v1"), col("v2"), col("v3"), col("ts")
CART_WEEK = "ts >= '2026-02-01 00:00:00' and ts < '2026-02-08 00:00:00' and url like '%/cart/%'"
DAY = "date_trunc('day', ts) as d"

QUESTIONS = {
    "q1": totals("h2o", "id1", "sum(v1)", v1.sum()),
    "q2": totals("h2o", "id1,id2", "sum(v1)", v1.sum()),
    "q3": totals("h2o", "id3", "sum(v1), avg(v3)", v1.sum(), v3.mean()),
    "q4": totals("h2o", "id4", "avg(v1), avg(v2), avg(v3)", v1.mean(), v2.mean(), v3.mean()),
    "q5": totals("h2o", "id6", "sum(v1), sum(v2), sum(v3)", v1.sum(), v2.sum(), v3.sum()),
    "q6": totals("h2o", "id4,id5", "median(v3), stddev_samp(v3)", v3.median(), v3.std()),
    "q7": totals("h2o", "id3", "max(v1) - min(v2)", v1.max() - v2.min()),
    "q8": Question(
        "h2o",
        ["sections", "--by", "id6", "--select", "v3", "--sort", "v3 desc", "--head", "2"],
        "select id6, unnest(max(v3, 2)) from t group by id6",
        "select id6, arrayJoin(arraySlice(arrayReverseSort(groupArray(v3)), 1, 2)) from t group by id6",
        lambda t: t.group_by("id6").agg(v3.top_k(2)).explode("v3"),
    ),
    "q9": totals("h2o", "id2,id4", "pow(corr(v1, v2), 2)", pl.corr(v1, v2) ** 2),
    "q10": totals("h2o", "id1,id2,id3,id4,id5,id6", "sum(v3), count(*)", v3.sum(), pl.len()),
    "s1": members("id1"),
    "s2": members("id3"),
    "s3": Question(
        "h2o",
        ["sections", "--by", "id3", "--select", "v1,v3", "--where", "v1 >= 3", "--sort", "v3 desc"],
        "select id3, list((v1, v3)) from (from t where v1 >= 3 order by v3 desc) group by id3",
        "select id3, arrayReverseSort(groupArray((v3, v1))) from t where v1 >= 3 group by id3",
        lambda t: t.filter(v1 >= 3).sort(v3, descending=True).group_by("id3").agg(v1, v3),
    ),
    "e1": totals("events", "user_id", "count(*), sum(amount)", pl.len(), col("amount").sum()),
    "e2": in_both_dialects(
        "select url, count(*) as n from t group by url order by n desc limit 10",
        ["--by", "url", "--agg", "count(*) as n", "--order", "n desc", "--limit", "10"],
        lambda t: t.group_by("url").len().top_k(10, by="len"),
    ),
    "e3": in_both_dialects(
        f"select {DAY}, country, count(*), avg(latency) from t where status = 200 group by d, country",
        ["--by", f"{DAY}, country", "--agg", "count(*), avg(latency)", "--where", "status = 200"],
        lambda t: (
            t.filter(status=200).group_by(ts.dt.truncate("1d"), "country").agg(pl.len(), pl.mean("latency"))
        ),
    ),
    "e4": totals("events", "country", "count(distinct user_id)", pl.n_unique("user_id")),
    "e5": totals("events", "visit", "min(ts), max(ts), count(*)", ts.min(), ts.max(), pl.len()),
    "e6": in_both_dialects(
        f"select country, sum(amount) from t where {CART_WEEK} group by country",
        ["--by", "country", "--agg", "sum(amount)", "--where", CART_WEEK],
        lambda t: (
            t.filter(ts >= datetime(2026, 2, 1), ts < datetime(2026, 2, 8))
            .filter(col("url").str.contains("/cart/", literal=True))
            .group_by("country")
            .agg(pl.sum("amount"))
        ),
    ),
}
