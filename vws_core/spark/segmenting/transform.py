"""The transform that the batch and streaming jobs share: each row through its corpus's segmenter."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
from pyspark import AccumulatorParam, Broadcast, TaskContext
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from vws_core import Dictionary, Model, Segmenter
from vws_core.spark.input.reading import CORPUS, FILE, MAX_ROW_BYTES, column
from vws_core.spark.output.state import Counts
from vws_core.spark.settings import Settings
from vws_core.spark.udfs import Batches, as_argument, vectorized

INVALID_TEXT = "invalid UTF-8"
TOO_LONG = f"longer than {MAX_ROW_BYTES >> 20} MiB"

Tally = dict[tuple[int, str], Counts]  # by file number and corpus


@dataclass(frozen=True)
class Segmenters:
    """What the executors need. A worker unpickles only the dictionaries that its rows call for."""

    algorithm: str
    model: "Broadcast[Model]"
    user_words: "Broadcast[Dictionary]"
    dictionaries: "Mapping[str, Broadcast[Dictionary]]"  # by corpus

    def lookup(self) -> Callable[[str], Segmenter]:
        @lru_cache(maxsize=32)
        def build(dictionary: "Broadcast[Dictionary] | None") -> Segmenter:
            words = None if dictionary is None else dictionary.value
            return Segmenter(self.algorithm, words, self.user_words.value, self.model.value)

        return lambda corpus: build(self.dictionaries.get(corpus))


class _LatestByTask(AccumulatorParam[dict[int, Tally]]):
    """A task that runs twice replaces its own tally, where a plain accumulator would count it twice."""

    def zero(self, value: dict[int, Tally]) -> dict[int, Tally]:
        return {}

    def addInPlace(self, tallies: dict[int, Tally], more: dict[int, Tally]) -> dict[int, Tally]:
        tallies.update(more)
        return tallies


def with_segments(
    rows: DataFrame, bounded_text: Column, segmenters: Segmenters, settings: Settings
) -> tuple[DataFrame, Callable[[], Tally]]:
    """Add the result and error columns. The function returned gives exact counts after one action."""
    tallies = rows.sparkSession.sparkContext.accumulator({}, _LatestByTask())
    style = settings.style

    def segment(batches: Batches) -> Iterator[pa.Array]:
        tally: Tally = defaultdict(Counts)
        segmenter_of = segmenters.lookup()
        for batch in batches:
            yield _segment_batch(batch, segmenter_of, style, tally)
        task = TaskContext.get()
        assert task is not None
        tallies.add({task.partitionId(): dict(tally)})

    def total() -> Tally:
        merged: Tally = defaultdict(Counts)
        for tally in tallies.value.values():
            for key, counts in tally.items():
                merged[key] += counts
        return merged

    text, result = column(settings.text_column).cast("string"), column(settings.output_column)
    is_too_long = F.coalesce(F.octet_length(text) > MAX_ROW_BYTES, F.lit(False))
    udf = vectorized(segment, "string").asNondeterministic()  # Or Spark may call it once for each use.
    segmented = udf(as_argument(bounded_text), F.col(FILE), as_argument(F.col(CORPUS)), is_too_long)
    error = F.when(is_too_long, TOO_LONG).when(text.isNotNull() & result.isNull(), INVALID_TEXT)
    rows = rows.select("*", segmented.alias(settings.output_column))
    return rows.select("*", error.alias(settings.error_column)), total


def _segment_batch(
    batch: tuple[pa.Array, ...], segmenter_of: Callable[[str], Segmenter], style: str, tally: Tally
) -> pa.Array:
    texts, files, corpora, too_long = batch
    if not len(texts):
        return texts
    valid = _without_invalid(texts)
    is_bad = _numpy(too_long) | (_numpy(texts.is_valid()) & _numpy(valid.is_null()))
    corpora = corpora.view(pa.large_binary()).dictionary_encode()
    names = [name.decode(errors="replace") for name in corpora.dictionary.to_pylist()]
    keys = _numpy(files).astype(np.int64) * len(names) + _numpy(corpora.indices)
    is_mixed = np.count_nonzero(np.diff(keys)) >= len(np.unique(keys))
    if is_mixed:
        order = np.argsort(keys, kind="stable")
        valid, keys, is_bad = valid.take(order), keys[order], is_bad[order]
    results = []
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(keys)) + 1), len(keys)]):
        file, name = divmod(int(keys[start]), len(names))
        run, began = valid[start:end], time.perf_counter()
        results.append(segmenter_of(names[name]).segment_batch(run, style=style))
        seconds = time.perf_counter() - began
        tally[file, names[name]] += Counts(len(run), _syllables(run), int(is_bad[start:end].sum()), seconds)
    result = pa.concat_arrays(results) if len(results) > 1 else results[0]
    return result.take(np.argsort(order)) if is_mixed else result


def _without_invalid(texts: pa.Array) -> pa.Array:
    try:
        texts.validate(full=True)
    except pa.ArrowInvalid:
        if len(texts) == 1:
            return pa.nulls(1, texts.type)
        half = len(texts) // 2
        return pa.concat_arrays([_without_invalid(texts[:half]), _without_invalid(texts[half:])])
    return texts


def _syllables(texts: pa.Array) -> int:
    """The runs of bytes between ASCII spaces and control characters, much as `wc -w` counts."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    if offsets[0] == offsets[-1]:
        return 0
    is_ink = np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]] > ord(" ")
    row_starts = np.unique(offsets - offsets[0])[1:-1]
    starts_hidden_by_last_row = np.count_nonzero(is_ink[row_starts] & is_ink[row_starts - 1])
    return int(is_ink[0] + np.count_nonzero(is_ink[1:] > is_ink[:-1]) + starts_hidden_by_last_row)


def _numpy(array: pa.Array) -> np.ndarray:
    return np.asarray(array.to_numpy(zero_copy_only=False))
