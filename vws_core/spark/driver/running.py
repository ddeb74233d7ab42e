"""Running a job from the command line: a session for it, and a message for each way that it can fail."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import click
from pyspark.sql import SparkSession

from vws_core.spark import status
from vws_core.spark.driver.relaunching import can_relaunch, relaunch
from vws_core.spark.driver.session import start_session
from vws_core.spark.segmenting.failing import EXPECTED_ERRORS, is_out_of_memory, message_of, status_of
from vws_core.spark.settings import Settings, parse_config
from vws_core.spark.storage import locate
from vws_core.spark.table.reading import LocaleError

log = logging.getLogger("vws")

Runner = Callable[[SparkSession, Settings], int]


def run_in_spark(name: str, runner: Runner, conf: Mapping[str, str], given: dict[str, Any], config_uri: str) -> int:
    _log_to_stderr()
    is_own_session = SparkSession.getActiveSession() is None
    try:
        spark = start_session(name, conf)
        _stop_on_interrupt()
        if config_uri:
            given = parse_config(locate(spark, config_uri).read_named(), config_uri) | given
        try:
            return runner(spark, Settings(**given))
        except EXPECTED_ERRORS as error:
            if not (is_own_session and _new_jvm_would_help(spark, error)):
                raise
        log.info("Starting again, in a JVM with a larger heap and a UTF-8 locale")
        return relaunch(spark, partial(run_in_spark, name, runner, given=given, config_uri=""))
    except EXPECTED_ERRORS as error:
        click.echo(f"Error: {message_of(error)}", err=True)
        return status_of(error)


def _stop_on_interrupt() -> None:
    """A job survives a kill, so Ctrl-C need not unwind. PySpark's own handler ends in tracebacks."""

    def stop(*_: object) -> None:
        log.info("Interrupted. Published partitions are intact, and the next run does the rest.")
        os._exit(status.INTERRUPTED)

    signal.signal(signal.SIGINT, stop)


def _new_jvm_would_help(spark: SparkSession, error: Exception) -> bool:
    if isinstance(error, LocaleError):
        return can_relaunch(spark)
    if not is_out_of_memory(error):
        return False
    return can_relaunch(spark) and not spark.sparkContext.getConf().contains("spark.driver.memory")


def _log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.handlers = [handler]
    log.propagate = False
    log.setLevel(logging.INFO)
    logging.getLogger().addHandler(logging.NullHandler())  # Py4J logs a traceback for each lost call.
