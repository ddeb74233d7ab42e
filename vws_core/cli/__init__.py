"""The vws command. Each subcommand imports what it needs only when it runs, so that start-up stays short."""

import os
import signal
import sys
from typing import Any

import click

from .. import __version__
from ..errors import VwsError
from .dictionaries import customize, rank
from .evaluate import evaluate
from .explain import explain
from .segment import segment
from .train import train

_KILLED_BY_SIGNAL = 128  # Shells add the signal's number to this.
_EXTRAS = {"sklearn": "train", "scipy": "train", "pyspark": "spark", "pandas": "spark"}


class _Commands(click.Group):
    """Turns a user's mistakes into one line, and a closed pipe into none."""

    def invoke(self, context: click.Context) -> Any:
        try:
            result = super().invoke(context)
            sys.stdout.flush()
            return result
        except VwsError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again at exit.
            context.exit(0)
        except ModuleNotFoundError as error:
            package = (error.name or "").partition(".")[0]
            extra = _EXTRAS.get(package)
            if extra is None:
                raise
            raise click.ClickException(f"this needs the {extra} extra: pip install '.[{extra}]'") from error


@click.group(
    cls=_Commands,
    commands=[segment, explain, evaluate, train, rank, customize],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__)
def vws() -> None:
    """Vietnamese word segmentation.

    \b
      echo 'Sinh viên đang nghiên cứu lịch sử.' | vws segment
      Sinh_viên đang nghiên_cứu lịch_sử.
    """


def _add_spark_job(name: str, job: str, summary: str) -> None:
    @vws.command(name, help=summary, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def run(arguments: tuple[str, ...]) -> None:
        from ..spark.launch import submit

        sys.exit(submit(job, arguments))


_add_spark_job("job", "segment", "Segment partitioned Parquet with Spark.")
_add_spark_job("stream", "stream", "Segment Parquet files with Spark as they arrive.")


def main() -> None:
    # Exiting by an exception lets a half-written output be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(_KILLED_BY_SIGNAL + number))
    vws(prog_name="vws")
