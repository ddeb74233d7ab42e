"""Kill the jobs at many moments, and check what readers then see and what the next run makes of it.

Each trial starts from a published first night, with a second night's files waiting: late ones for the old
partitions, and new partitions. The victim runs under spark-submit and gets SIGKILL. The rerun follows at once
in this process, and must give exactly the rows of an undisturbed run.
"""

import json
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click
import duckdb
import psutil
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

from scripts.sample import SAMPLE
from scripts.spark_jobs import QUICK_JVM, QUICK_SESSION, Submitted
from vws_core.spark.driver.session import start_session
from vws_core.spark.segmenting.job import run_batch
from vws_core.spark.segmenting.streaming import run_stream
from vws_core.spark.settings import Settings

OLD_DAYS = 8
DAYS = 10
# An event, and the seconds from it to the kill.
MOMENTS = [
    *(("start", delay) for delay in (1.0, 4.0)),
    *(("lease", delay) for delay in (0.0, 0.5, 1.5, 3.0)),
    *(("staging", delay) for delay in (0.0, 0.5)),
    *(("writing", delay) for delay in (0.0, 0.2, 0.5)),
    ("written", 0.0),
    *(("commit", delay) for delay in (0.0, 0.002, 0.005, 0.01, 0.015, 0.025, 0.05)),
    ("first moved", 0.0),
    ("last moved", 0.0),
    ("report", 0.0),
]
_QUICK_JVM = ("--driver-java-options", QUICK_JVM)
Rows = dict[tuple[str, str], Counter[tuple[int, str]]]  # by corpus and date


class Kill(NamedTuple):
    was_publishing: bool
    new_partitions: int  # those that readers saw as new just after the kill
    rerun_seconds: float


class Trials:
    def __init__(self, spark: SparkSession, folder: Path, job: str) -> None:
        self._spark = spark
        self._folder = folder
        self._job = job
        self._output = folder / "live/out"
        self._work = folder / "live/.out.vws-work"
        self._settings = Settings(input=str(folder / "in"), output=str(self._output))
        if job == "stream":
            checkpoint = str(folder / "live/checkpoint")
            self._settings = replace(self._settings, checkpoint=checkpoint, trigger="available-now")
        self._deliver(night=0, days=OLD_DAYS)
        self._old = self._run()
        shutil.copytree(folder / "live", folder / "first night")
        self._deliver(night=1, days=DAYS)
        self._new = self._run()
        ids = Counter(number for rows in self._new.values() for number, _ in rows.elements())
        assert ids == Counter(ds.dataset(folder / "in").to_table()["id"].to_pylist())

    def kill_driver(self, event: str, delay: float, victim: str = "all") -> Kill:
        victim_job = self._submit("--master", "local[2]")
        was_running = victim_job.wait_until(self._watcher(event))
        time.sleep(delay)
        was_running = was_running and victim_job.process.poll() is None
        assert was_running, f"the job ended before the kill:\n{victim_job.log}"
        victim_job.kill(victim)
        was_publishing = bool(json.loads((self._output / "_vws/state.json").read_bytes())["commitments"])
        updated = self._check_what_readers_see()
        began = time.monotonic()
        assert self._run() == self._new
        assert not self._work.exists()
        return Kill(was_publishing, updated, round(time.monotonic() - began, 1))

    def kill_executor(self) -> int:
        """Lose a running task, and return the rows that the job then counts."""
        job = self._submit(
            "--master",
            "local-cluster[2,1,1024]",
            "--conf",
            "spark.log.level=WARN",
            "--conf",
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1",
        )
        assert job.wait_until(self._watcher("staging")), job.log
        assert job.wait_until(lambda: len(job.descendants("CoarseGrainedExecutorBackend")) == 2), job.log
        executors = job.descendants("CoarseGrainedExecutorBackend")
        assert job.wait_until(lambda: any(map(_kill_if_writing, executors))), job.log
        job.finish()
        assert "ExecutorLostFailure" in job.log, job.log
        assert self._rows() == self._new
        redone = self._new if self._job == "segment" else self._added()
        counted = json.loads((self._output / "_vws/report.json").read_bytes())["totals"]["rows"]
        assert counted == sum(rows.total() for rows in redone.values())
        return int(counted)

    def _added(self) -> Rows:
        return {partition: rows - self._old.get(partition, Counter()) for partition, rows in self._new.items()}

    def _deliver(self, night: int, days: int) -> None:
        for number, corpus in enumerate(sorted(SAMPLE.glob("corpora/*.txt"))):
            lines = corpus.read_text(encoding="utf-8").splitlines() * 50
            for day in range(days):
                first = ((night * 10 + number) * 100 + day) * 10_000
                file = self._folder / f"in/corpus={corpus.stem}/date=d{day}/night{night}.parquet"
                file.parent.mkdir(parents=True, exist_ok=True)
                pq.write_table(pa.table({"id": range(first, first + len(lines)), "text": lines}), file)

    def _submit(self, *spark: str) -> Submitted:
        shutil.rmtree(self._folder / "live")
        shutil.copytree(self._folder / "first night", self._folder / "live")
        keys = ["input", "output", *(["checkpoint", "trigger"] if self._job == "stream" else [])]
        flags = [f"--{key}={getattr(self._settings, key)}" for key in keys]
        return Submitted(f"jobs/{self._job}.py", *flags, spark=[*spark, *_QUICK_JVM])

    def _watcher(self, event: str) -> Callable[[], object]:
        def changes(path: Path) -> Callable[[], bool]:
            before = path.stat().st_mtime_ns
            return lambda: path.stat().st_mtime_ns != before

        has_committed = changes(self._output / "_vws/state.json")
        events: dict[str, Callable[[], object]] = {
            "start": lambda: True,
            "lease": (self._output / "_vws/leases").exists,
            "staging": self._work.exists,
            "writing": lambda: any(self._work.glob("**/rows/_temporary/0/_temporary/*/*")),
            "written": lambda: any(self._work.glob("**/rows/*=*")),
            "commit": has_committed,
            "first moved": changes(min(self._output.glob("corpus=*/date=*"))),
            "last moved": (max(self._output.glob("corpus=*")) / f"date=d{DAYS - 1}").exists,
            "report": lambda: has_committed() and _status(self._output) == 0,
        }
        return events[event]

    def _run(self) -> Rows:
        report = (run_batch if self._job == "segment" else run_stream)(self._spark, self._settings)
        assert not report.failures, report.failures
        return self._rows()

    def _rows(self) -> Rows:
        """What DuckDB reads, having checked that Spark and pyarrow read as many rows."""
        query = "select corpus, date, id, segmented from read_parquet(?, hive_partitioning = true)"
        found = duckdb.execute(query, [f"{self._output}/**/*.parquet"]).fetchall()
        assert (
            len(found) == ds.dataset(self._output).count_rows() == self._spark.read.parquet(str(self._output)).count()
        )
        rows: Rows = defaultdict(Counter)
        for corpus, date, number, segmented in found:
            rows[corpus, date][number, segmented] += 1
        return dict(rows)

    def _check_what_readers_see(self) -> int:
        seen = self._rows()
        assert seen.keys() <= self._new.keys()
        for partition, new in self._new.items():
            assert seen.get(partition) in (self._old.get(partition), new), f"{partition} is half-replaced"
        return sum(seen.get(partition) == new for partition, new in self._new.items())


def _status(output: Path) -> int:
    return json.loads((output / "_vws/report.json").read_bytes())["status"]


def _kill_if_writing(executor: psutil.Process) -> bool:
    if is_writing := any("/_temporary/" in file.path for file in executor.open_files()):
        executor.kill()
    return is_writing


@click.command(help=__doc__)
@click.argument("job", type=click.Choice(["segment", "stream"]))
@click.option("--first", default=0, help="The first trial to run.")
@click.option("--last", default=len(MOMENTS), show_default=True, help="The last; the final one kills an executor.")
def main(job: str, first: int, last: int) -> None:
    spark = start_session("vws faults", QUICK_SESSION)
    with tempfile.TemporaryDirectory() as folder:
        trials = Trials(spark, Path(folder), job)
        for number, (event, delay) in list(enumerate(MOMENTS))[first : last + 1]:
            victim = "all" if event == "start" else ("all", "python", "all", "jvm")[number % 4]
            click.echo(f"{number:2} ok: {event} + {delay} s, {victim}: {trials.kill_driver(event, delay, victim)}")
        if last >= len(MOMENTS):
            click.echo(f"{len(MOMENTS)} ok: executor: {trials.kill_executor()} rows counted")


if __name__ == "__main__":
    main()
