"""The one pass over a partition's text, which reduces it to counts and a sample before any shuffle."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ...batches import to_arrow
from ..request import Request
from .passages import Passage, labelled, segmented
from .sample import Sample
from .split_phrases import split_phrases, stands_alone
from .tables import Counted, RunningSum, corpus_id, group, merged

# What a table on its way between two steps holds.
COUNTS, OVERLAPS, SAMPLE, NAMES = range(4)
Part = tuple[int, pa.Table]
# Past this many distinct rows, counts are passed on and started again, so that junk cannot fill memory.
_MOST_ROWS = 1 << 19


@dataclass(frozen=True)
class CorpusRows:
    """Rows of text, which may be null or invalid UTF-8, each with the name of its corpus."""

    corpora: pa.Array
    texts: pa.Array | pa.ChunkedArray
    is_labelled: bool = False

    @classmethod
    def of(cls, corpus: str, texts: Any, is_labelled: bool = False) -> "CorpusRows":
        """From one corpus's texts, in any container that `segment_batch` takes."""
        rows = to_arrow(texts)
        return cls(pa.repeat(corpus, len(rows)), rows, is_labelled)


def count_partition(batches: Iterable[CorpusRows], request: Request) -> Iterator[Part]:
    total, sample, ids = RunningSum(), Sample(), dict[str, int]()
    for batch in batches:
        corpora = _ids_of(batch.corpora, ids)
        for passage in (
            labelled(batch.texts, corpora) if batch.is_labelled else segmented(batch.texts, corpora, request.judge)
        ):
            sample.draw_from(passage)
            for counts in _count(passage, request):
                total.add(counts)
            if total.merged_rows > _MOST_ROWS:
                yield from ((COUNTS, counts) for counts in total.drain())
    yield from ((COUNTS, counts) for counts in total.drain())
    if ids:
        yield SAMPLE, sample.lines()
        yield NAMES, pa.table({"corpus": list(ids.values()), "name": list(ids)})


def _ids_of(corpora: pa.Array, ids: dict[str, int]) -> np.ndarray:
    encoded = corpora.cast(pa.large_binary()).dictionary_encode()
    names = [name.decode(errors="replace") for name in encoded.dictionary.to_pylist()]
    ids |= {name: corpus_id(name) for name in names if name not in ids}
    return np.array([ids[name] for name in names], np.int64)[encoded.indices.to_numpy()]


def _count(passage: Passage, request: Request) -> Iterator[pa.Table]:
    firsts, lasts = passage.tokens.long_words
    if passage.is_labelled:
        yield _tally(passage, Counted.LABELLED_WORD, firsts, lasts, request)
        return
    syllables = np.flatnonzero(passage.tokens.is_syllable)
    alone = {"alone": stands_alone(passage)[syllables]} if request.customize else {}
    yield _tally(passage, Counted.SYLLABLE, syllables, syllables, request, **alone)
    yield _tally(passage, Counted.WORD, firsts, lasts, request)
    if request.customize:
        firsts, lasts, figures = split_phrases(passage, request.entries)
        yield _tally(passage, Counted.WORD, firsts, lasts, request, **figures)


def _tally(
    passage: Passage,
    kind: int,
    firsts: np.ndarray,
    lasts: np.ndarray,
    request: Request,
    **figures: np.ndarray,
) -> pa.Table:
    """Counts runs of tokens, and sums each of `figures`, which may replace the count."""
    keys = passage.tokens.keys[firsts] if kind == Counted.SYLLABLE else passage.tokens.hashes(firsts, lasts)
    corpora = passage.corpora[firsts]
    spellings = passage.spelling_hashes(firsts, lasts) if request.customize or request.saves_sets else 0
    groups, examples = group(corpora ^ keys ^ spellings)
    columns = {
        "corpus": corpora[examples],
        "kind": np.full(len(examples), kind, np.int8),
        "key": keys[examples],
    }
    if isinstance(spellings, np.ndarray):
        columns["spelling"] = spellings[examples]
        columns["text"] = passage.spellings(firsts[examples], lasts[examples])
    if request.customize:
        columns["split"] = columns["alone"] = columns["lines"] = np.zeros(len(examples), np.int64)
    for name, figure in {"count": None, **figures}.items():
        columns[name] = merged(name, groups, figure, len(examples))
    return pa.table(columns)
