"""How the batch job scales, on real text and local[2]. Each command is one measurement."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import functions as F

from scripts.corpora import data_path
from scripts.spark_jobs import QUICK_SESSION, Submitted, read_properties, real_text, write_real_table
from vws_core.kernel import warm_up
from vws_core.spark.driver.session import start_session
from vws_core.spark.storage import locate


@click.group(help=__doc__)
def main() -> None:
    warm_up()


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def _run(label: str, folder: Path, *flags: object, script: str = "jobs/segment.py") -> None:
    job = Submitted(script, "--input", folder / "in", "--output", folder / "out", *flags)
    usage = job.finish()
    click.echo(
        f"{label}: {usage.seconds:.1f} s, {usage.cores:.2f} cores busy, "
        f"{len(list(folder.glob('out/**/*.parquet')))} files; peak MB: JVM {usage.jvm_bytes >> 20}, "
        f"Python driver {usage.driver_bytes >> 20}, largest worker {usage.worker_bytes >> 20}"
    )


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
@click.option("--files", default=50_000, show_default=True)
def stream(files: int) -> None:
    """A stream takes many small files in 50 partitions, and then one more."""
    with _scratch() as folder:
        texts = real_text("legal")
        for number in range(files):
            _write(folder / f"in/date={number % 50}/{number}.parquet", texts[number % 20_000 :][:2])
        flags = ("--checkpoint", folder / "checkpoint", "--trigger", "available-now")
        _run(f"{files:,} files", folder, *flags, script="jobs/stream.py")
        _write(folder / "in/date=0/late.parquet", texts[-2:])
        _run("one more", folder, *flags, script="jobs/stream.py")


@main.command()
@click.option("--under", multiple=True, help="Also run in this folder of HDFS or S3. Repeatable.")
@click.option("--properties-file", help="Spark properties, as for spark-submit.")
def real(under: tuple[str, ...], properties_file: str | None) -> None:
    """The three corpora once, with the public word lists as candidates. Every storage must give the same rows."""
    spark = start_session("vws real", QUICK_SESSION | read_properties(properties_file))
    submit_flags = ["--master", "local[2]", *(["--properties-file", properties_file] if properties_file else [])]
    checksums = set()
    with _scratch() as folder:
        megabytes = write_real_table(folder / "in", 0) / 1e6
        shutil.copytree(data_path("dictionaries"), folder / "lists")
        files = [file for file in folder.rglob("*") if file.is_file()]
        for uri in (str(folder), *under):
            place = locate(spark, uri) / f"vws-real-{time.time_ns()}"
            for file in files:
                (place / str(file.relative_to(folder))).write(file.read_bytes())
            paths = {"input": "in", "output": "out", "dictionaries": "lists"}
            flags = [f"--{flag}={(place / name).uri}" for flag, name in paths.items()]
            usage = Submitted("jobs/segment.py", *flags, spark=submit_flags).finish()
            rows = spark.read.parquet((place / "out").uri)
            count, checksum = rows.select(F.count("*"), F.bit_xor(F.xxhash64(*rows.columns))).collect()[0]
            corpora = json.loads((place / "out/_vws/report.json").read())["corpora"]
            chosen = {name: corpus["dictionary"] for name, corpus in corpora.items()}
            click.echo(f"{uri}: {megabytes:.0f} MB in {usage.seconds:.1f} s; {count:,} rows, hash {checksum}; {chosen}")
            checksums.add((count, checksum))
            place.delete()
    if len(checksums) > 1:
        raise click.ClickException("the rows differ between the kinds of storage")


if __name__ == "__main__":
    main()
