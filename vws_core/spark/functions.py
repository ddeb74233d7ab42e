"""Column functions and SQL functions, for batch and streaming DataFrames alike."""

from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
from pyspark import SparkContext
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F

from vws_core import Segmenter
from vws_core.flags import STYLE
from vws_core.spark.udfs import Batches, as_argument, vectorized

Source = Callable[[], Segmenter]


def segment(text: Column | str, segmenter: Segmenter | None = None, *, style: str = "inline") -> Column:
    """The text with `_` between the syllables of each word. Null stays null."""
    return _applied(_segment_udf(_shipped(segmenter), style), text).alias("segmented")


def words(text: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The text's words, as an array of strings. Null stays null."""
    return _applied(_words_udf(_shipped(segmenter)), text).alias("words")


def register(
    spark: SparkSession, segmenter: Segmenter | None = None, *, style: str = "inline", prefix: str = "vws"
) -> None:
    """Define the SQL functions `vws_segment(text)` and `vws_words(text)`."""
    source = _shipped(segmenter)
    spark.udf.register(f"{prefix}_segment", _segment_udf(source, style))
    spark.udf.register(f"{prefix}_words", _words_udf(source))


def _applied(udf: Any, text: Column | str) -> Column:
    result: Column = udf(as_argument((F.col(text) if isinstance(text, str) else text).cast("string")))
    return result


def _segment_udf(source: Source, style: str) -> Any:
    STYLE.check(style)

    def vws_segment(batches: Batches) -> Iterator[pa.Array]:
        segmenter = source()
        return (segmenter.segment_batch(texts, style=style) for (texts,) in batches)

    return vectorized(vws_segment, "string")


def _words_udf(source: Source) -> Any:
    def vws_words(batches: Batches) -> Iterator[pa.Array]:
        segmenter = source()
        return (segmenter.words_batch(texts).cast(pa.list_(pa.string())) for (texts,) in batches)

    return vectorized(vws_words, "array<string>")


def _shipped(segmenter: Segmenter | None) -> Source:
    """A broadcast is unpickled once a worker, and a closure once a task. Spark Connect has only closures."""
    if segmenter is None:
        return Segmenter
    if (context := SparkContext._active_spark_context) is None:
        return lambda: segmenter
    broadcast = context.broadcast(segmenter)
    return lambda: broadcast.value
