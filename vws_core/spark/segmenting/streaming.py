"""Structured Streaming over arriving Parquet files.

The query's source lists files and reads none. Each micro-batch names the partitions that have grown, and
the batch job's code segments their new files. Exactly-once delivery rests on the output's state, which
records each input file in the same commit as its rows, so a replayed batch or a new checkpoint adds nothing.
"""

import logging
import re
import threading
import time
from collections.abc import Sequence

from pyspark.errors import StreamingQueryException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.streaming.query import StreamingQuery

from vws_core import VwsError
from vws_core.spark.segmenting.job import Job, started
from vws_core.spark.segmenting.report import Report, ReportedFailure
from vws_core.spark.settings import BATCH_ONLY, Settings
from vws_core.spark.storage import locate
from vws_core.spark.storage.location import Location
from vws_core.spark.table.listing import file_at, partition_values
from vws_core.spark.table.update import possible_origins

log = logging.getLogger("vws")

AVAILABLE_NOW = "available-now"
# Spark offers a path once. A full listing finds files that were then half-written, or have since changed.
SWEEP_SECONDS = 60.0
_FILE_SCHEMA = "path string, modificationTime timestamp, length long, content binary"
_UNITS = {"ms": 0.001, "millisecond": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60}
_UNITS |= {"h": 3600, "hour": 3600, "d": 86400, "day": 86400}


def run_stream(spark: SparkSession, settings: Settings, stop: threading.Event | None = None) -> Report:
    """Run until the input is drained, under the trigger available-now, or else until `stop` is set."""
    settings.require("checkpoint")
    for key in BATCH_ONLY:
        if getattr(settings, key):
            raise VwsError(f"{key} is for the batch job; stop the stream and run that on the same output")
    interval = None if settings.trigger == AVAILABLE_NOW else _seconds(settings.trigger)
    with started(spark, settings, is_streaming=True) as job:
        if job.input.is_one_file:
            raise VwsError(f"the input {job.input.place} must be a folder")
        if not job.output.is_established:
            job.output.save()
        _Stream(spark, job).run(locate(spark, settings.checkpoint), interval, stop or threading.Event())
    return job.report


class _Stream:
    def __init__(self, spark: SparkSession, job: Job) -> None:
        self._spark = spark
        self._job = job
        self._busy = threading.Lock()
        self._is_stopping = False
        self._error: Exception | None = None
        self._told: set[ReportedFailure] = set()

    def run(self, checkpoint: Location, interval: float | None, stop: threading.Event) -> None:
        query = self._start(checkpoint, interval)
        next_sweep = time.monotonic()
        try:
            while not query.awaitTermination(1) and not stop.is_set():
                if interval is not None and query.lastProgress and time.monotonic() >= next_sweep:
                    self._sweep()
                    next_sweep = time.monotonic() + max(interval, SWEEP_SECONDS)
        except StreamingQueryException as error:
            raise self._error or error from None
        finally:
            with self._busy:  # Lets a micro-batch finish.
                self._is_stopping = True
            query.stop()
        if not stop.is_set():
            self._sweep()

    def _start(self, checkpoint: Location, interval: float | None) -> StreamingQuery:
        options = {
            "recursiveFileLookup": "true",
            "ignoreMissingFiles": "true",
            "maxFileAge": "36500d",  # By default a file a week older than the newest is skipped.
        }
        literal_path = re.sub(r"([\\*?\[\]{}])", r"\\\1", self._job.input.root.uri)
        files = self._spark.readStream.load(literal_path, "binaryFile", _FILE_SCHEMA, **options)
        writer = files.select("path").writeStream.foreachBatch(self._on_arrival)
        if interval is None:
            writer = writer.trigger(availableNow=True)
        else:
            writer = writer.trigger(processingTime=f"{round(interval * 1000)} milliseconds")
            log.info("Watching %s", self._job.input.root)
        return writer.start(checkpointLocation=checkpoint.uri)

    def _on_arrival(self, files: DataFrame, batch_id: int) -> None:
        prefix = f"{self._job.input.root.uri}/"
        paths = [row.path.removeprefix(prefix) for row in files.collect() if row.path.startswith(prefix)]
        partitions = {file_at(path).partition for path in paths}
        layout = self._job.output.state.layout
        is_regular = layout and all(list(partition_values(partition)) == layout for partition in partitions)
        try:
            with self._busy:
                if not self._is_stopping:  # Else the next start's sweep finds these files.
                    self._process(sorted(partitions) if is_regular else [""])
        except Exception as error:
            self._error = error  # Spark hands back only its text.
            raise

    def _sweep(self) -> None:
        with self._busy:
            self._process([""])

    def _process(self, partitions: Sequence[str]) -> None:
        job = self._job
        state = job.output.state
        listing = job.input.list(partitions, state.layout)
        if origins := possible_origins(listing, state.partitions):
            listing = job.input.list([*partitions, *sorted(origins)], state.layout)
        had_work = job.process(listing)
        failures = set(job.report.failures)
        for failure in failures - self._told:
            log.warning("Skipping %s for now: %s", failure.file, failure.reason)
        if had_work or failures != self._told:
            job.write_report()
        self._told = failures


def _seconds(interval: str) -> float:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) *([a-z]+)", interval.strip().lower())
    unit = match and (_UNITS.get(match[2]) or _UNITS.get(match[2].removesuffix("s")))
    if not match or not unit:
        raise VwsError(f"trigger is {interval!r}, but must be {AVAILABLE_NOW} or an interval such as '30 seconds'")
    return float(match[1]) * unit
