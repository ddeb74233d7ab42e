"""The files of the pyspark.ml stages: reading those that parameters name, and saving copies with a stage.

All goes through local files or DataFrames, which is all that Spark Connect has.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from pyspark.errors import AnalysisException
from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from vws_core import VwsError
from vws_core.formats.files import MAX_FILE_BYTES, MIB, decompress, plain_stem, read_bytes
from vws_core.formats.folders import files_by_stem, names_by_stem
from vws_core.spark.shipping import context_of

_SAVED_FILES = "files"
_HAS_TABLE = "vwsFilesAreInTable"
_SAVED_SCHEMA = "name string, start long, content binary"
_PIECE_BYTES = MIB
_GLOB_SIGN = re.compile(r"[\\*?\[\]{}]")


def read_file(spark: SparkSession, path: str) -> bytes:
    """A path that exists on this machine is read here. Spark reads any other."""
    if Path(path).exists():
        return read_bytes(path)
    name = PurePosixPath(path).name
    files = _read_with_spark(spark, path)
    if name not in files:
        raise VwsError(f"{path} is empty, a folder, or has a name that Spark skips, which starts with _ or a dot")
    return files[name]


def read_folder(spark: SparkSession, path: str, what: str) -> dict[str, bytes]:
    """One file, or those in a folder, by their stems."""
    if Path(path).exists():
        return {stem: read_bytes(file) for stem, file in files_by_stem(Path(path), what).items()}
    files = _read_with_spark(spark, path)
    if list(files) == [PurePosixPath(path).name]:
        return {plain_stem(name): data for name, data in files.items()}
    return {stem: files[name] for stem, name in names_by_stem(files, path, what).items()}


def _read_with_spark(spark: SparkSession, path: str) -> dict[str, bytes]:
    literal_path = _GLOB_SIGN.sub(r"\\\g<0>", path)
    content = F.when(F.col("length") <= MAX_FILE_BYTES, F.col("content"))
    try:
        rows = spark.read.format("binaryFile").load(literal_path).select("path", content).collect()
    except AnalysisException as error:
        raise VwsError(f"cannot read {path}: {str(error).splitlines()[0]}") from None
    files = {}
    for uri, data in rows:
        if data is None:
            raise VwsError(f"{uri} is larger than {MAX_FILE_BYTES // MIB} MiB")
        files[unquote(PurePosixPath(uri).name)] = decompress(bytes(data), uri)
    return files


class StageWriter(DefaultParamsWriter):
    """Saves a stage's parameters, and its files as a Parquet table of pieces."""

    instance: Any

    def save(self, path: str) -> None:
        files = self.instance.files(self.sparkSession)  # First, since overwriting may delete the originals.
        if self.shouldOverwrite:
            # Writing an empty table in its place is the one way to clear a folder that Spark Connect has too.
            nothing = self.sparkSession.createDataFrame([], _SAVED_SCHEMA)
            nothing.write.option("partitionOverwriteMode", "static").parquet(path, "overwrite", partitionBy="name")
        self.saveMetadata(self.instance, path, _session_or_context(self.sparkSession), {_HAS_TABLE: True})
        table = self.sparkSession.createDataFrame(_pieces(files), _SAVED_SCHEMA)
        table.coalesce(1).write.parquet(f"{path}/{_SAVED_FILES}")


class StageReader(DefaultParamsReader[Any]):
    def load(self, path: str) -> Any:
        stage = super().load(path)
        if not issubclass(type(stage), self.cls):
            raise VwsError(f"{path} holds a {type(stage).__name__}, not a {self.cls.__name__}")
        stage.restore(self._saved_files(path, stage))
        return stage

    def _saved_files(self, path: str, stage: Any) -> dict[str, bytes]:
        if _HAS_TABLE not in self.loadMetadata(path, _session_or_context(self.sparkSession)):
            # Up to 0.2.0, a stage kept each file as it was.
            names = [name for name in ("dictionary", "model") if stage.getOrDefault(name)]
            return {name: _read_with_spark(self.sparkSession, f"{path}/{name}")[name] for name in names}
        pieces = defaultdict(list)
        for name, _, content in sorted(self.sparkSession.read.parquet(f"{path}/{_SAVED_FILES}").collect()):
            pieces[name].append(content)
        return {name: b"".join(contents) for name, contents in pieces.items()}


def _session_or_context(spark: SparkSession) -> Any:
    """Spark 3.5 reads and writes metadata through a context, and later versions through either."""
    return context_of(spark) or spark


def _pieces(files: Mapping[str, bytes]) -> list[tuple[str, int, bytes]]:
    return [
        (name, start, data[start : start + _PIECE_BYTES])
        for name, data in files.items()
        for start in range(0, max(1, len(data)), _PIECE_BYTES)
    ]
