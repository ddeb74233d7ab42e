"""SQL functions for DuckDB. They take and give Arrow arrays, so no row becomes a Python object."""

import pyarrow as pa
from duckdb import DuckDBPyConnection
from duckdb.func import PythonUDFType

from .. import flags
from ..segmenter import Segmenter


def register(
    connection: DuckDBPyConnection,
    segmenter: Segmenter | None = None,
    style: str = flags.STYLE.default,
    prefix: str = "vws",
) -> None:
    """Adds `vws_segment(text)`, which writes in `style`, and `vws_words(text)`. Another prefix adds a second set."""
    flags.STYLE.check(style)
    chosen = segmenter or Segmenter()

    def segment(texts: pa.ChunkedArray) -> pa.ChunkedArray:
        return chosen.segment_batch(texts, style)

    def words(texts: pa.ChunkedArray) -> pa.ChunkedArray:
        return chosen.words_batch(texts)

    for function, result_type in ((segment, "VARCHAR"), (words, "VARCHAR[]")):
        name = f"{prefix}_{function.__name__}"
        connection.create_function(name, function, ["VARCHAR"], result_type, type=PythonUDFType.ARROW)
