"""The jobs' command lines, shared by spark-submit and the vws command. Spark is imported only to run."""

import os
import signal
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from vws_core.errors import VwsError
from vws_core.formats.files import read_bytes
from vws_core.spark import status
from vws_core.spark.settings import BATCH_ONLY, FLAGS, NO_CONNECT, STREAM_ONLY, Settings, parse_config

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from vws_core.spark.segmenting.report import Report

Runner = Callable[["SparkSession", Settings], int]

_REQUIRED = ("input", "output", "checkpoint")
_CONNECT_VARIABLES = ("SPARK_REMOTE", "SPARK_CONNECT_MODE_ENABLED")


def submit(job: str, argv: Sequence[str]) -> int:
    """Run the job "segment" or "stream" with these arguments, and return its exit status."""
    if job == "segment":
        about = "Segment partitioned Parquet. Run it every night: it does only what is new or has changed."
        return run_command("vws job", about, [key for key in FLAGS if key not in STREAM_ONLY], _segment, argv)
    about = "Segment Parquet files as they arrive, each row exactly once. It may be stopped at any moment."
    return run_command("vws stream", about, [key for key in FLAGS if key not in BATCH_ONLY], _stream, argv)


def run_command(name: str, about: str, keys: Sequence[str], runner: Runner, argv: Sequence[str]) -> int:
    """Parse `argv` into settings, start Spark, and turn what `runner` raises into an exit status."""
    command = click.Command(
        name,
        params=[_option(key) for key in keys],
        callback=lambda **given: _run(name, runner, given),
        help=about,
        epilog=status.HELP,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    try:
        return int(command.main(list(argv), name, standalone_mode=False))
    except click.ClickException as error:
        error.show()
        return status.REFUSED
    except click.Abort:
        return status.INTERRUPTED
    except VwsError as error:
        click.echo(f"Error: {error}", err=True)
        return status.REFUSED


def _option(key: str) -> click.Option:
    """One that is not given has no value, so that it does not override the settings file."""
    flag = FLAGS[key]
    if key == "customize":
        return click.Option([f"{flag.name}/--no-customize"], default=None, help=flag.help)
    return flag.option(default=None)


def _run(name: str, runner: Runner, flags: dict[str, Any]) -> int:
    given = {key: value for key, value in flags.items() if value not in (None, ())}
    config = given.pop("config", "")
    conf = _spark_properties(given.pop("master", None), given.pop("conf", ()))
    config_uri = config if ":/" in config else ""
    if config and not config_uri:
        given = parse_config(read_bytes(config), config) | given
    if not config_uri:
        Settings(**given).require(*(key for key in _REQUIRED if key in flags))
    is_connect = "spark.remote" in conf or conf.get("spark.master", "").startswith("sc://")
    if is_connect or any(name in os.environ for name in _CONNECT_VARIABLES):
        raise VwsError(NO_CONNECT)
    try:
        from vws_core.spark.driver.running import run_in_spark
    except ModuleNotFoundError as error:
        raise VwsError(f"the Spark jobs need {error.name}: install vws with its extra `spark`") from None
    return run_in_spark(name, runner, conf, given, config_uri)


def _segment(spark: "SparkSession", settings: Settings) -> int:
    from vws_core.spark.segmenting.job import run_batch

    return _outcome(run_batch(spark, settings))


def _stream(spark: "SparkSession", settings: Settings) -> int:
    from vws_core.spark.driver.session import GATEWAY_PORT
    from vws_core.spark.segmenting.streaming import run_stream

    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    if GATEWAY_PORT not in os.environ:  # Ctrl-C takes spark-submit's JVM away at once.
        signal.signal(signal.SIGINT, lambda *_: stop.set())
    return _outcome(run_stream(spark, settings, stop))


def _outcome(report: "Report") -> int:
    click.echo(report.summary())
    return report.status


def _spark_properties(master: str | None, pairs: Sequence[str]) -> dict[str, str]:
    properties = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise VwsError(f"--conf {pair!r} must be KEY=VALUE; a settings file goes after --config")
        properties[key] = value
    if master:
        properties["spark.master"] = master
    return properties
