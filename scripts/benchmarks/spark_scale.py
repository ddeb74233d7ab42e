"""How the batch job scales, on real text and local[2]. Each command is one measurement."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import pyarrow as pa
import pyarrow.parquet as pq

from scripts.corpora import data_path
from scripts.spark_jobs import Submitted, real_text, write_real_table
from vws_core.kernel import warm_up


@click.group(help=__doc__)
def main() -> None:
    warm_up()


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def _run(label: str, folder: Path, *flags: object) -> str:
    job = Submitted("jobs/segment.py", "--input", folder / "in", "--output", folder / "out", *flags)
    usage = job.finish()
    click.echo(
        f"{label}: {usage.seconds:.1f} s, {usage.cores:.2f} cores busy, "
        f"{len(list(folder.glob('out/**/*.parquet')))} files; peak MB: JVM {usage.jvm_bytes >> 20}, "
        f"Python driver {usage.driver_bytes >> 20}, largest worker {usage.worker_bytes >> 20}"
    )
    return job.log


def _write(file: Path, texts: pa.Array) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table({"text": texts}), file, row_group_size=len(texts))


@main.command()
@click.argument("gigabytes", type=float, nargs=-1, required=True)
def size(gigabytes: tuple[float, ...]) -> None:
    """Time and peak memory at each of these sizes of text."""
    for wanted in gigabytes:
        with _scratch() as folder:
            _run(f"{write_real_table(folder / 'in', wanted) / 1e9:.2f} GB", folder)


@main.command()
def skew() -> None:
    """One corpus holds 99% of the bytes, all in a single row group."""
    with _scratch() as folder:
        texts = real_text("wikipedia")
        _write(folder / "in/corpus=huge/text.parquet", pa.concat_arrays([texts] * 5))
        for number in range(5):
            _write(folder / f"in/corpus=small{number}/text.parquet", texts[: len(texts) // 100])
        _run("skewed", folder)
        shares = [pq.read_metadata(file).num_rows for file in folder.glob("out/corpus=huge/*.parquet")]
        click.echo(f"rows of the huge corpus by task: {shares}")


@main.command()
def nights() -> None:
    """1,000 partitions, then a night with nothing new, then a night with one more."""
    with _scratch() as folder:
        texts = real_text("legal")
        for number in range(1000):
            _write(folder / f"in/corpus={number % 10}/date={number // 10}/text.parquet", texts[number::1000])
        _run("1,000 partitions", folder)
        published = {file: file.stat().st_mtime_ns for file in folder.glob("out/**/*.parquet")}
        for file in folder.glob("in/**/*.parquet"):  # Reading any of these now fails the job.
            status = file.stat()
            file.write_bytes(bytes(status.st_size))
            os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        _run("nothing new", folder)
        _write(folder / "in/corpus=0/date=100/text.parquet", texts[:100])
        _run("one new partition", folder)
        done = json.loads((folder / "out/_vws/report.json").read_bytes())["partitions"]["processed"]
        rewritten = sum(file.stat().st_mtime_ns != stamp for file, stamp in published.items())
        click.echo(f"processed {list(done)}; {rewritten} earlier files rewritten")


@main.command()
def real() -> None:
    """The three corpora once, with the public word lists as candidates."""
    with _scratch() as folder:
        label = f"{write_real_table(folder / 'in', 0) / 1e6:.0f} MB"
        click.echo(_run(label, folder, "--dictionaries", data_path("dictionaries")))
        for name, corpus in json.loads((folder / "out/_vws/report.json").read_bytes())["corpora"].items():
            click.echo(f"{name}: {corpus['reason']}")


if __name__ == "__main__":
    main()
