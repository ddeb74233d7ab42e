"""Small Parquet tables, written and read without Spark."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from vws_core.spark.segmenting.job import run_batch
from vws_core.spark.segmenting.streaming import run_stream
from vws_core.spark.settings import Settings

TEXT = "Học sinh đến trường bằng xe đạp."


def write(path, texts=(TEXT,), **columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    texts = texts if isinstance(texts, pa.Array) else pa.array(texts, pa.string())
    pq.write_table(pa.table({"text": texts, **columns}), path)
    return path


def write_words(path, *words):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(words) + "\n", encoding="utf-8")
    return str(path)


def data_files(root):
    return sorted(Path(root).rglob("*.parquet"))


def read(root, column="segmented"):
    """One column's sorted values, by partition folder."""
    values = {}
    for file in data_files(root):
        partition = "/".join(file.relative_to(root).parts[:-1])
        values.setdefault(partition, []).extend(pq.ParquetFile(file).read()[column].to_pylist())
    return {partition: sorted(found, key=str) for partition, found in values.items()}


def stamps(root):
    return {file: file.stat().st_mtime_ns for file in Path(root).rglob("*") if file.is_file()}


class Site:
    """An input, an output and a folder of dictionaries."""

    def __init__(self, spark, folder):
        self.spark, self.folder = spark, folder
        self.input, self.output, self.dictionaries = folder / "in", folder / "out", folder / "dictionaries"

    def settings(self, **changes):
        return Settings(**{"input": str(self.input), "output": str(self.output)} | changes)

    def run(self, **changes):
        return run_batch(self.spark, self.settings(**changes))

    def drain(self, checkpoint="checkpoint", **changes):
        settings = self.settings(checkpoint=str(self.folder / checkpoint), trigger="available-now", **changes)
        return run_stream(self.spark, settings)

    @property
    def report(self):
        return json.loads((self.output / "_vws/report.json").read_text(encoding="utf-8"))
