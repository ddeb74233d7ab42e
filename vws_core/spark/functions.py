"""Column functions and SQL functions, for batch and streaming DataFrames alike."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa
from pyspark.errors import PySparkRuntimeError
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F

from vws_core import Segmenter
from vws_core.flags import STYLE
from vws_core.spark.routing import Segmenters, map_groups, number_corpora
from vws_core.spark.shipping import ship
from vws_core.spark.udfs import Batches, as_argument, vectorized


def segment(text: Column | str, segmenter: Segmenter | None = None, *, style: str = "inline") -> Column:
    """The text with `_` between the syllables of each word. Null stays null."""
    udf = _plain_udf(_Form(style), _source(_active_session(), segmenter))
    return _applied(udf, text).alias("segmented")


def words(text: Column | str, segmenter: Segmenter | None = None) -> Column:
    """The text's words, as an array of strings. Null stays null."""
    udf = _plain_udf(_Form(None), _source(_active_session(), segmenter))
    return _applied(udf, text).alias("words")


def register(
    spark: SparkSession, segmenter: Segmenter | None = None, *, style: str = "inline", prefix: str = "vws"
) -> None:
    """Define the SQL functions `vws_segment(text)` and `vws_words(text)`."""
    source = _source(spark, segmenter)
    spark.udf.register(f"{prefix}_segment", _plain_udf(_Form(style), source))
    spark.udf.register(f"{prefix}_words", _plain_udf(_Form(None), source))


def segment_by_corpus(text: Column | str, corpus: Column, segmenters: Segmenters, style: str | None) -> Column:
    """Each row as its own corpus's segmenter gives it. With no style, as an array of words."""
    form = _Form(style)

    def by_corpus(batches: Batches) -> Iterator[pa.Array]:
        segmenter_of = segmenters.lookup()

        def route(texts: pa.Array, corpora: pa.Array) -> pa.Array:
            if not len(texts):
                return form.of(segmenter_of(""), texts)
            names, numbers = number_corpora(corpora)
            return map_groups(texts, numbers, lambda number, rows: form.of(segmenter_of(names[number]), rows))

        return (route(*batch) for batch in batches)

    return _applied(form.udf(by_corpus), text, corpus)


class _Form:
    """What a UDF gives: a string in some style or, with None, an array of words."""

    def __init__(self, style: str | None) -> None:
        if style is not None:
            STYLE.check(style)
        self._style = style

    def of(self, segmenter: Segmenter, texts: pa.Array) -> pa.Array:
        if self._style is None:
            return segmenter.words_batch(texts).cast(pa.list_(pa.string()))
        return segmenter.segment_batch(texts, style=self._style)

    def udf(self, function: Callable[[Batches], Iterator[pa.Array]]) -> Any:
        function.__name__ = "vws_words" if self._style is None else "vws_segment"  # Plans and column titles show it.
        return vectorized(function, "array<string>" if self._style is None else "string")


def _plain_udf(form: _Form, source: Callable[[], Segmenter]) -> Any:
    def with_one_segmenter(batches: Batches) -> Iterator[pa.Array]:
        segmenter = source()
        return (form.of(segmenter, texts) for (texts,) in batches)

    return form.udf(with_one_segmenter)


def _applied(udf: Any, *columns: Column | str) -> Column:
    named = (F.col(column) if isinstance(column, str) else column for column in columns)
    result: Column = udf(*(as_argument(column.cast("string")) for column in named))
    return result


def _source(spark: SparkSession | None, segmenter: Segmenter | None) -> Callable[[], Segmenter]:
    if segmenter is None:
        return Segmenter
    shipped = ship(spark, segmenter)
    return lambda: shipped.value


def _active_session() -> SparkSession | None:
    with suppress(PySparkRuntimeError):
        return SparkSession.active()
    return None
