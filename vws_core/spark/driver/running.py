"""Running a job from the command line: a session for it, and a message for each way that it can fail."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Mapping
from typing import Any

from py4j.protocol import Py4JError, Py4JNetworkError
from pyspark.errors import PySparkException, PythonException
from pyspark.sql import SparkSession

from vws_core.spark.driver import status
from vws_core.spark.driver.session import is_one_process, restart_roomier, start_session
from vws_core.spark.files import LocaleError, Location, StorageError, cause_of
from vws_core.spark.output.lease import OutputBusyError
from vws_core.spark.settings import Settings, parse_config

log = logging.getLogger("vws")

_JVM_GONE = "the JVM has stopped"


def run_job(
    name: str,
    runner: Callable[[SparkSession, Settings], int],
    conf: Mapping[str, str],
    given: dict[str, Any],
    config_uri: str | None,
) -> int:
    _log_to_stderr()
    try:
        spark = _interruptible(start_session(name, conf))
        if config_uri:
            given = parse_config(Location.of(spark, config_uri).read_named(), config_uri) | given
        try:
            return runner(spark, Settings(**given))
        except (LocaleError, PySparkException, Py4JError) as error:
            if not _new_jvm_would_help(spark, error):
                raise
            log.info("Starting again in a JVM that suits this input (%s)", _cause(error))
        return runner(_interruptible(restart_roomier(spark)), Settings(**given))
    except OutputBusyError as error:
        return status.fail(str(error), status.BUSY)
    except StorageError as error:
        return status.fail(str(error), status.CRASHED)
    except (PySparkException, Py4JError, ConnectionError) as error:
        hint = "For Spark's log, add --conf spark.log.level=WARN"
        if _is_out_of_memory(error):
            hint = "Raise --executor-memory, or in local mode --driver-memory"
        return status.fail(f"Spark failed: {_cause(error)}\nPublished partitions are intact. {hint}.", status.CRASHED)


def _interruptible(spark: SparkSession) -> SparkSession:
    """A job survives a kill, so Ctrl-C need not unwind. PySpark's own handler ends in tracebacks."""

    def stop(*_: object) -> None:
        log.info("Interrupted. Published partitions are intact, and the next run does the rest.")
        os._exit(status.INTERRUPTED)

    signal.signal(signal.SIGINT, stop)
    return spark


def _new_jvm_would_help(spark: SparkSession, error: Exception) -> bool:
    conf = spark.sparkContext.getConf()
    heap_may_grow = _is_out_of_memory(error) and not conf.contains("spark.driver.memory")
    return is_one_process(str(spark.sparkContext.master)) and (isinstance(error, LocaleError) or heap_may_grow)


def _is_out_of_memory(error: Exception) -> bool:
    return "OutOfMemoryError" in _text(error)


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionError | Py4JNetworkError):
        return _JVM_GONE
    try:
        return _text(error).strip() if isinstance(error, PythonException) else cause_of(error)
    except (Py4JError, OSError):
        return _JVM_GONE


def _text(error: Exception) -> str:
    try:
        return str(error)
    except (Py4JError, OSError):  # Only the JVM could tell.
        return ""


def _log_to_stderr() -> None:
    log.handlers, log.propagate = [logging.StreamHandler(sys.stderr)], False
    log.handlers[0].setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())  # Py4J logs a traceback for each lost call.
