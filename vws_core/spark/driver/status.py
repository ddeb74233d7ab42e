"""The jobs' exit statuses."""

import click

SUCCESS, CRASHED, REFUSED, SOME_FAILED, BUSY, INTERRUPTED = 0, 1, 2, 3, 4, 130

HELP = """\b
Exit status:
  0  done; rows marked as bad do not count as failures
  1  Spark or the storage failed; run again
  2  refused: a mistake in the flags, the settings or the input
  3  some files could not be read; all else was published
  4  another run is writing the output"""


def fail(message: str, status: int) -> int:
    click.echo(f"Error: {message}", err=True)
    return status
