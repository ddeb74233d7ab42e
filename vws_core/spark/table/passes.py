"""Running a Spark job over files so that every row is accounted for, and telling damage from a passing error."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import functions as F

from vws_core.spark.storage.hadoop import cause_of
from vws_core.spark.storage.location import RETRY_PAUSES
from vws_core.spark.table.reading import FILE, HASH, Reader, hashes
from vws_core.spark.table.records import File

log = logging.getLogger("vws")

T = TypeVar("T")

# Neither the files nor the moment are to blame for these.
_OTHER_CAUSES = ("OutOfMemoryError", "PythonException", "Traceback (most recent call last)")


class MiscountError(Exception):
    """A pass saw more or fewer rows than the footers of its files promise."""


def run_pass(reader: Reader, files: Sequence[File], action: Callable[[], T]) -> T:
    """Run `action`, which reads these files, until it succeeds or files are found to be at fault."""
    files = list(dict.fromkeys(files))  # One that has moved is read for two partitions.
    for pause in RETRY_PAUSES:
        try:
            return action()
        except (PySparkException, Py4JJavaError, MiscountError) as error:
            if any(cause in str(error) for cause in _OTHER_CAUSES):
                raise
            reader.fail(_faults_among(reader, files))
            log.warning("Trying again after an error: %s", cause_of(error))
            time.sleep(pause)
    return action()


def require_rows(reader: Reader, counted: Mapping[File, int]) -> None:
    for file, rows in counted.items():
        if rows != reader.footers[file].rows:
            raise MiscountError(_miscount(reader, file, rows))


def _faults_among(reader: Reader, files: Sequence[File]) -> dict[File, str]:
    try:
        counted = _count(reader, files, skips_errors=True)
        suspects = [file for file in files if counted[file] != reader.footers[file].rows]
    except (PySparkException, Py4JJavaError):  # Spark does not skip a forbidden file or a lost block.
        half = len(files) // 2
        if half:
            return _faults_among(reader, files[:half]) | _faults_among(reader, files[half:])
        suspects = list(files)
    faults = {file: _fault_of(reader, file) for file in suspects}
    return {file: fault for file, fault in faults.items() if fault}


def _fault_of(reader: Reader, file: File) -> str | None:
    """A file is damaged only if Spark fails on it alone, both before and after the storage has served all of it."""
    fault = None
    for _ in range(2):
        try:
            rows = _count(reader, [file], skips_errors=False)[file]
        except (PySparkException, Py4JJavaError) as error:
            if any(cause in str(error) for cause in _OTHER_CAUSES):
                raise
            fault = reader.fault_of(file, cause_of(error))
        else:
            return None if rows == reader.footers[file].rows else _miscount(reader, file, rows)
    return fault


def _count(reader: Reader, files: Sequence[File], skips_errors: bool) -> dict[File, int]:
    rows = reader.scan({file: {FILE: number} for number, file in enumerate(files)}, hashes, skips_errors)
    # Using the hash makes Spark decode every column.
    counts = rows.groupBy(FILE).agg(F.count("*"), F.max(HASH)).collect()
    return dict.fromkeys(files, 0) | {files[number]: count for number, count, _ in counts}


def _miscount(reader: Reader, file: File, rows: int) -> str:
    promised = reader.footers[file].rows
    return f"it gave {rows:,} rows where its footer said {promised:,}: it is damaged, or it changed during the run"
