"""The Spark job against an identity pandas UDF: whole processes under spark-submit, on local[2]."""

import shutil
import tempfile
from pathlib import Path

import click

from scripts.corpora import data_path
from scripts.spark_jobs import Submitted, write_real_table
from vws_core.kernel import warm_up

IDENTITY = "identity pandas UDF"
PLAIN = "job, no candidates"
CHOOSING = "job, seven candidates"
CUSTOMIZING = "job, seven candidates and `--customize`"
JOBS = (PLAIN, CHOOSING, CUSTOMIZING)


def measure(gigabytes: float = 1.0, repeats: int = 1) -> dict[str, float]:
    """The best time in seconds of IDENTITY and of the JOBS, which take turns."""
    warm_up()
    best: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in")
        target = Path(folder, "out")
        write_real_table(source, gigabytes)
        job = ("jobs/segment.py", "--input", str(source), "--output", str(target))
        choosing = (*job, "--dictionaries", str(data_path("dictionaries")))
        commands = {
            IDENTITY: ("scripts/benchmarks/identity_job.py", str(source), str(target)),
            PLAIN: job,
            CHOOSING: choosing,
            CUSTOMIZING: (*choosing, "--customize"),
        }
        for name, command in list(commands.items()) * repeats:
            seconds = Submitted(*command).finish().seconds
            best[name] = min(seconds, best.get(name, seconds))
            shutil.rmtree(target)
    return best


@click.command(help=__doc__)
@click.option("--gigabytes", default=1.0, show_default=True)
@click.option("--repeats", default=1, show_default=True)
def main(gigabytes: float, repeats: int) -> None:
    times = measure(gigabytes, repeats)
    for name, seconds in times.items():
        click.echo(f"{name:40} {seconds:6.1f} s  {seconds / times[IDENTITY]:.2f} x")


if __name__ == "__main__":
    main()
