"""The one pass over a partition's text, which reduces it to counts and a sample before any shuffle."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import pyarrow as pa

from ...batches import to_arrow
from ..request import Request
from .passages import Passage, labelled, segmented
from .sample import Sample
from .tables import Counted, RunningSum, corpus_id, group, sums

# Past these sizes, what is held is passed on and started again, so that no input can fill memory.
_MOST_ROWS = 1 << 19
_MOST_SAMPLED_BYTES = 64 << 20


class Content(IntEnum):
    """What a table on its way between two steps holds."""

    COUNTS = 0
    OVERLAPS = 1
    SAMPLE = 2
    CORPORA = 3


Part = tuple[Content, pa.Table]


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
    total = RunningSum()
    sample = Sample.for_request(request)
    rows: Counter[str] = Counter()
    for batch in batches:
        encoded = batch.corpora.cast(pa.large_binary()).dictionary_encode()
        names = [name.decode(errors="replace") for name in encoded.dictionary.to_pylist()]
        name_of_row = encoded.indices.to_numpy()
        corpora = np.array(list(map(corpus_id, names)), np.int64)[name_of_row]
        if batch.is_labelled:
            passages = labelled(batch.texts, corpora)
        else:
            passages = segmented(batch.texts, corpora, request.judge)
            for name, count in zip(names, np.bincount(name_of_row).tolist(), strict=True):
                rows[name] += count
        for passage in passages:
            sample.draw_from(passage)
            for counts in _count(passage, request.saves_sets):
                total.add(counts)
            if total.merged_rows > _MOST_ROWS:
                yield from ((Content.COUNTS, counts) for counts in total.drain())
            if sample.kept_bytes > _MOST_SAMPLED_BYTES:
                yield Content.SAMPLE, sample.drain()
    yield from ((Content.COUNTS, counts) for counts in total.drain())
    yield Content.SAMPLE, sample.drain()
    if rows:
        ids = list(map(corpus_id, rows))
        yield Content.CORPORA, pa.table({"corpus": ids, "name": list(rows), "rows": list(rows.values())})


def sample_only(batches: Iterable[Any], request: Request) -> tuple[pa.Table, int]:
    """From one corpus's texts, its sample and its number of syllables. Nothing is segmented, so this is quicker."""
    sample = Sample.for_request(request)
    syllables = 0
    for texts in batches:
        for passage in segmented(texts, np.zeros(len(texts), np.int64), None):
            sample.draw_from(passage)
            syllables += int(np.count_nonzero(passage.tokens.is_syllable))
    return sample.drain(), syllables


def _count(passage: Passage, with_spellings: bool) -> Iterator[pa.Table]:
    tokens = passage.tokens
    words = tokens.long_words
    kind = Counted.LABELLED_WORD if passage.is_labelled else Counted.WORD
    yield _tally(passage, kind, tokens.hashes(*words), words, with_spellings)
    if not passage.is_labelled:
        syllables = np.flatnonzero(tokens.is_syllable)
        yield _tally(passage, Counted.SYLLABLE, tokens.keys[syllables], (syllables, syllables), with_spellings)


def _tally(
    passage: Passage, kind: Counted, keys: np.ndarray, runs: tuple[np.ndarray, np.ndarray], with_spellings: bool
) -> pa.Table:
    """Counts runs of tokens, given by their first and last tokens."""
    firsts, lasts = runs
    identities = keys if passage.is_one_corpus else keys ^ passage.corpora[firsts]
    if with_spellings:
        spellings = passage.spelling_hashes(firsts, lasts)
        identities = identities ^ spellings
    groups, examples = group(identities)
    columns = {
        "corpus": passage.corpora[firsts[examples]],
        "kind": np.full(len(examples), kind, np.int8),
        "key": keys[examples],
        "count": sums(groups, None, len(examples)),
    }
    if with_spellings:
        columns["spelling"] = spellings[examples]
        columns["text"] = passage.tokens.slices(firsts[examples], lasts[examples])
    return pa.table(columns)
