"""Times Sheaf from Python beside the command, and Sheaf on Spark beside Spark's own groupBy."""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from timeit import repeat, timeit

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

import sheaf
import sheaf.spark
from report import Row, markdown_heading, markdown_line
from tables import Fixtures

# Keys, and aggregates that both engines spell alike.
QUESTIONS = {
    "q1": ("id1", ["sum(v1)"]),
    "q3": ("id3", ["sum(v1)", "avg(v3)"]),
    "q6": ("id4,id5", ["median(v3)", "stddev_samp(v3)"]),
    "q10": ("id1,id2,id3,id4,id5,id6", ["sum(v3)", "count(*)"]),
}


def print_table(rows: Iterable[Row]) -> None:
    for place, row in enumerate(rows):
        if place == 0:
            print("", markdown_heading(row), sep="\n")
        print(markdown_line([*row.values()]), flush=True)


def beside_the_command(parquet: Path, runs: int) -> Iterator[Row]:
    store, command = parquet.with_suffix(".sheaf"), Path(sys.executable).with_name("sheaf")
    sheaf.write(parquet, into=store, replace=True)
    for name, (keys, aggregates) in QUESTIONS.items():
        words = [command, "group", store, "--by", keys, "--agg", ",".join(aggregates), "--format", "none"]
        ways = (
            partial(subprocess.run, words, check=True),
            partial(sheaf.group, store, by=keys, agg=aggregates),
        )
        # In turns, so that a busy spell slows both.
        times = [1000 * timeit(way, number=1) for way in ways * 5 * runs]
        yield {"ms": name, "command": min(times[::2]), "sheaf.group": min(times[1::2])}


def in_first_seen_order(spark: SparkSession, parquet: Path, keys: str, aggregates: list[str]) -> DataFrame:
    numbered = spark.read.parquet(str(parquet)).withColumn("row", f.col("_metadata.row_index"))
    groups = numbered.groupBy(keys.split(",")).agg(f.min("row").alias("first"), *map(f.expr, aggregates))
    return groups.orderBy("first").drop("first")


def beside_spark(parquet: Path, runs: int) -> Iterator[Row]:
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    builder = SparkSession.builder.master("local-cluster[2,1,2048]").config("spark.executor.memory", "2g")
    spark = (
        builder.config("spark.ui.enabled", "false").config("spark.sql.shuffle.partitions", "8").getOrCreate()
    )

    def seconds(frame: "partial[DataFrame]") -> float:
        return min(
            repeat(lambda: frame().write.format("noop").mode("overwrite").save(), number=1, repeat=runs)
        )

    # Left running, the cluster restarts its executors at exit and buries the table in stack traces.
    with spark:
        for name, (keys, aggregates) in QUESTIONS.items():
            own = seconds(partial(in_first_seen_order, spark, parquet, keys, aggregates))
            ours = seconds(partial(sheaf.spark.group, spark, parquet, by=keys, agg=aggregates))
            yield {"s": name, "Spark": own, "Sheaf on Spark": ours, "speed-up": own / ours}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--folder", type=Path, default=Path(".build/bench"), help="where the table is kept")
    parser.add_argument("--rows", type=float, default=1e7, help="rows in the table")
    parser.add_argument("--runs", type=int, default=2, help="the best of so many counts")
    options = parser.parse_args()
    fixtures = Fixtures(options.folder.resolve(), int(options.rows), keys=100, skew=2.0, nulls=0.3, seed=1)
    print_table(beside_the_command(fixtures.table("h2o"), options.runs))
    print_table(beside_spark(fixtures.table("h2o"), options.runs))


if __name__ == "__main__":
    main()
