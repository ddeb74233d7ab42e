"""Takes each row of a batch to its corpus's segmenter. The jobs and `CorpusSegmenterModel` share this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
from pyspark.sql import Column
from pyspark.sql import functions as F

from vws_core import Dictionary, Model, Segmenter
from vws_core.selection.count.tables import runs_of
from vws_core.spark.shipping import Shipped

ONLY_CORPUS = "all"
"""The corpus of a table that has no corpus column."""
UNNAMED_CORPUS = "__HIVE_DEFAULT_PARTITION__"
"""The corpus of a row whose corpus is null or empty. Spark gives its folder this name."""
_MOST_SEGMENTERS_KEPT = 32


@dataclass(frozen=True)
class Segmenters:
    """What the executors need. A worker unpickles only the dictionaries that its rows call for."""

    algorithm: str
    model: Shipped[Model] | Shipped[Model | None]
    user_words: Shipped[Dictionary]
    dictionaries: Mapping[str, Shipped[Dictionary] | None]
    """By corpus."""
    default_dictionary: Shipped[Dictionary] | None = None
    """For any other corpus."""

    def lookup(self) -> Callable[[str], Segmenter]:
        """A function that gives a corpus's segmenter, for use within one task."""

        @lru_cache(maxsize=_MOST_SEGMENTERS_KEPT)
        def build(dictionary: Shipped[Dictionary] | None) -> Segmenter:
            words = None if dictionary is None else dictionary.value
            return Segmenter(self.algorithm, words, self.user_words.value, self.model.value)

        return lambda corpus: build(self.dictionaries.get(corpus, self.default_dictionary))


def corpus_name(value: Column) -> Column:
    name = value.cast("string")
    return F.when(name != "", name).otherwise(UNNAMED_CORPUS)


def number_corpora(corpora: pa.Array) -> tuple[list[str], np.ndarray]:
    """The distinct names in a batch, and each row's index among them."""
    encoded = corpora.view(pa.large_binary()).dictionary_encode()
    return [name.decode(errors="replace") for name in encoded.dictionary.to_pylist()], encoded.indices.to_numpy()


def map_groups(texts: pa.Array, groups: np.ndarray, work: Callable[[int, pa.Array], pa.Array]) -> pa.Array:
    """Calls `work` once on the texts of each group, and gives the results in the rows' order. There must be a row."""
    runs = np.count_nonzero(np.diff(groups)) + 1
    if runs > 1 and runs > len(np.unique(groups)):
        order = np.argsort(groups, kind="stable")
        return map_groups(texts.take(order), groups[order], work).take(np.argsort(order))
    results = [work(int(groups[start]), texts[start:stop]) for start, stop in runs_of(groups)]
    return results[0] if len(results) == 1 else pa.concat_arrays(results)
