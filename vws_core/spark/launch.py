"""The jobs' command lines, shared by spark-submit and the vws command. Spark is imported only to run."""

import os
import signal
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from vws_core.errors import VwsError
from vws_core.formats.files import naming
from vws_core.spark.driver import status
from vws_core.spark.settings import BATCH_ONLY, CHOICES, STREAM_ONLY, Settings, flag_of, parse_config

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from vws_core.spark.segmenting.report import Report

# A flag for each setting: the name of its value (none for a switch), and its help.
_FLAGS = {
    "input": ("DIR", "Parquet to read, often partitioned as corpus=NAME/date=DAY/."),
    "output": ("DIR", "Where to publish: a new folder, or one that this job wrote."),
    "config": ("FILE", "Settings in TOML; flags override them."),
    "text_column": ("NAME", "The column to segment."),
    "corpus_column": ("NAME", "The column that names a row's corpus.  [default: corpus, if there is one]"),
    "output_column": ("NAME", "The column to add."),
    "algorithm": ("", "How to segment."),
    "style": ("", "inline keeps the spacing; tokens also spaces out punctuation."),
    "model": ("FILE", "A model from `vws train`.  [default: the bundled one]"),
    "user_words": ("FILE", "Words that always win."),
    "dictionaries": ("DIR", "Candidate word lists; each corpus gets the one that fits."),
    "select": ("", "How to choose among the candidates."),
    "customize": (None, "Fit the chosen dictionary to its corpus."),
    "gold": ("PATH", "Labelled text to choose by: files named after their corpora, or Parquet."),
    "save_sets": ("DIR", "Save the corpora's syllable and word sets as Parquet."),
    "partitions": ("COLUMN=VALUE", "Only these partitions. VALUE may be a glob or FIRST..LAST. Repeatable."),
    "force": (None, "Segment partitions again although nothing changed."),
    "choose_again": (None, "Choose dictionaries again; a corpus that changes is segmented anew."),
    "prune": (None, "Remove output partitions whose input is gone."),
    "dry_run": (None, "List what would be done, and write nothing."),
    "checkpoint": ("DIR", "Structured Streaming's checkpoint."),
    "trigger": ("WHEN", "available-now, to drain the input and stop, or an interval."),
    "master": ("URL", "Spark's master, where spark-submit does not give it.  [default: local[*]]"),
    "conf": ("KEY=VALUE", "A Spark property, likewise. Repeatable."),
}

Runner = Callable[["SparkSession", Settings], int]


def submit(job: str, argv: Sequence[str]) -> int:
    """Run the job "segment" or "stream" with these arguments, and return its exit status."""
    if job == "segment":
        about = "Segment partitioned Parquet. Run it every night: it does only what is new or has changed."
        return run_command("vws job", about, [key for key in _FLAGS if key not in STREAM_ONLY], _segment, argv)
    about = "Segment Parquet files as they arrive, each row exactly once. It may be stopped at any moment."
    return run_command("vws stream", about, [key for key in _FLAGS if key not in BATCH_ONLY], _stream, argv)


def run_command(name: str, about: str, flags: Sequence[str], runner: Runner, argv: Sequence[str]) -> int:
    """Parse `argv` into settings, start Spark, and turn what `runner` raises into an exit status."""
    command = click.Command(
        name,
        params=[_option(key) for key in flags],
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
        return status.fail(str(error), status.REFUSED)


def _option(key: str) -> click.Option:
    value_name, about = _FLAGS[key]
    flag, default = flag_of(key), getattr(Settings(), key, None)
    if value_name is None:
        return click.Option(
            [f"{flag}/--no-customize" if key == "customize" else flag], is_flag=True, default=None, help=about
        )
    return click.Option(
        [flag],
        type=click.Choice(CHOICES[key]) if key in CHOICES else str,
        metavar=value_name or None,
        multiple=key in ("partitions", "conf"),
        help=f"{about}  [default: {default}]" if default else about,
    )


def _run(name: str, runner: Runner, flags: dict[str, Any]) -> int:
    given = {key: value for key, value in flags.items() if value not in (None, ())}
    config = given.pop("config", None)
    conf = _spark_properties(given.pop("master", None), given.pop("conf", ()))
    is_remote = config is not None and ":/" in config
    if config is not None and not is_remote:
        given = parse_config(_read_local(config), config) | given
    if not is_remote:
        Settings(**given).require(*(key for key in ("input", "output", "checkpoint") if key in flags))
    try:
        from vws_core.spark.driver.running import run_job
    except ModuleNotFoundError as error:
        raise VwsError(f"the Spark jobs need {error.name}: install vws with its extra `spark`") from None
    return run_job(name, runner, conf, given, config if is_remote else None)


def _segment(spark: "SparkSession", settings: Settings) -> int:
    from vws_core.spark.segmenting.job import run_batch

    return _outcome(run_batch(spark, settings))


def _stream(spark: "SparkSession", settings: Settings) -> int:
    from vws_core.spark.segmenting.streaming import run_stream

    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    if "PYSPARK_GATEWAY_PORT" not in os.environ:  # Ctrl-C takes spark-submit's JVM away at once.
        signal.signal(signal.SIGINT, lambda *_: stop.set())
    return _outcome(run_stream(spark, settings, stop))


def _outcome(report: "Report") -> int:
    click.echo(report.summary())
    return status.SOME_FAILED if report.failures else status.SUCCESS


def _spark_properties(master: str | None, pairs: Sequence[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise VwsError(f"--conf {pair!r} must be KEY=VALUE; a settings file goes after --config")
    return dict(pair.split("=", 1) for pair in pairs) | ({"spark.master": master} if master else {})


def _read_local(path: str) -> bytes:
    with naming(path):
        return Path(path).read_bytes()
