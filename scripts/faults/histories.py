"""Run random histories with the real jobs, on a local disk or under a URI, and check every run against a reference.

The input's files are added, deleted, renamed, moved, compacted and overwritten. Batch and streaming runs come between,
with and without --prune and --force. Many of them die at one of their file operations.
"""

import json
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import click
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

from scripts.faults.history import PARTITIONED, UNPARTITIONED, Ending, History, Rows, Run
from scripts.spark_jobs import QUICK_SESSION, read_properties
from vws_core.spark.driver.session import start_session
from vws_core.spark.segmenting.job import run_batch
from vws_core.spark.segmenting.streaming import run_stream
from vws_core.spark.settings import Settings
from vws_core.spark.storage import locate
from vws_core.spark.storage.location import Location

_CHANGING_OPERATIONS = ("write", "make_folder", "rename", "exchange", "link", "delete", "delete_if_empty", "sync")
_SCHEMA = pa.schema({"id": pa.int64(), "text": pa.string()})
_STEPS_A_HISTORY = 25
_FIRST_GUESS_AT_OPERATIONS = 12  # Low, so that even a short history on an object store has deaths.
_SHARE_OF_DEATHS = 0.8  # of the runs; one with little to do may end before its death


class DiedError(Exception):
    pass


@contextmanager
def mortal(kind: type[Location], operations_left: float) -> Iterator[list[str]]:
    """After so many operations nothing more reaches the storage, as after a kill. Yields those that were made.

    The lease is still let go, so that the next run need not wait for it.
    """
    made: list[str] = []

    def counted(operation: Callable[..., Any]) -> Callable[..., Any]:
        def step(location: Location, *arguments: Any) -> Any:
            if "/leases" not in location.uri:
                if len(made) >= operations_left:
                    raise DiedError
                made.append(f"{operation.__name__} {location}")
            return operation(location, *arguments)

        return step

    with ExitStack() as patches:
        for name in _CHANGING_OPERATIONS:
            if hasattr(kind, name):
                patches.enter_context(patch.object(kind, name, counted(getattr(kind, name))))
        yield made


class Jobs:
    """The real jobs, over an input and an output in one folder."""

    def __init__(self, spark: SparkSession, folder: Location) -> None:
        self.spark = spark
        self._folder = folder
        self.input = folder / "in"
        self.output = folder / "out"
        self.renames_by_copying = folder.is_object_store
        self._operations = _FIRST_GUESS_AT_OPERATIONS  # in a recent whole run

    def put(self, path: str, rows: Rows) -> None:
        ids = sorted(rows)
        file = pa.BufferOutputStream()
        pq.write_table(pa.table([ids, [f"học sinh {number % 3}" for number in ids]], schema=_SCHEMA), file)
        (self.input / path).write(file.getvalue().to_pybytes())

    def remove(self, path: str) -> None:
        (self.input / path).delete()

    def move(self, path: str, target: str) -> None:
        next((self.input / target).ancestors()).make_folder()
        (self.input / path).rename(self.input / target)

    def run(self, run: Run) -> Ending:
        repeats = "skip" if run.skips_repeats else "ask"
        common: dict[str, Any] = {"input": self.input.uri, "output": self.output.uri, "repeats": repeats}
        before = self._records()
        with mortal(type(self.output), float("inf") if run.death is None else run.death * self._operations) as made:
            try:
                if run.is_stream:
                    checkpoint = (self._folder / "checkpoint").uri
                    report = run_stream(self.spark, Settings(**common, checkpoint=checkpoint, trigger="available-now"))
                else:
                    report = run_batch(self.spark, Settings(**common, prune=run.prune, force=run.force))
            except DiedError:
                after = self._records()
                return Ending(set(), True, {name for name in before | after if before.get(name) != after.get(name)})
        self._operations = (self._operations + len(made)) // 2
        return Ending({failure.partition for failure in report.failures})

    def published(self, partition: str) -> list[int]:
        folder = self.output / partition
        files = [entry.name for entry in folder.entries() if entry.name.endswith(".parquet")]
        rows = [row for name in files for row in pq.read_table(pa.BufferReader((folder / name).read())).to_pylist()]
        assert all(row["segmented"] == row["text"].replace("c s", "c_s") for row in rows), rows
        return [row["id"] for row in rows]

    def _records(self) -> dict[str, Any]:
        state = (self.output / "_vws/state.json").read_whole()
        return {} if state is None else json.loads(state)["partitions"]


def run_history(spark: SparkSession, folder: Location, seed: int, steps: int) -> Counter[str]:
    """Every third seed has an unpartitioned table."""
    history = History(Jobs(spark, folder), seed, PARTITIONED if seed % 3 else UNPARTITIONED, _SHARE_OF_DEATHS)
    for _ in range(steps):
        history.step()
    return history.counts


@click.command(help=__doc__)
@click.option("--steps", default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True, help="Of the first history. Each later one has the next.")
@click.option("--under", help="A folder for the tables, such as hdfs://HOST/tmp.  [default: a temporary one]")
@click.option("--properties-file", help="Spark properties, as for spark-submit.")
def main(steps: int, seed: int, under: str | None, properties_file: str | None) -> None:
    spark = start_session("vws histories", QUICK_SESSION | read_properties(properties_file))
    counts: Counter[str] = Counter()
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        for number, first_step in enumerate(range(0, steps, _STEPS_A_HISTORY), seed):
            length = min(_STEPS_A_HISTORY, steps - first_step)
            folder = locate(spark, under or scratch) / f"vws-history-{time.time_ns()}"
            counts += run_history(spark, folder, number, length)
            folder.delete()
            click.echo(f"seed {number}: {first_step + length} steps, {counts['deaths']} deaths, no wrong row")
    click.echo(f"{dict(sorted(counts.items()))} in {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
