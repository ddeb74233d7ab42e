"""The one pass over a partition's text. It reduces the text to counts and a sample before anything is shuffled."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from .counts import LABELLED_WORD, SYLLABLE, WORD, Total, corpus_id
from .evidence import split_phrases, syllable_evidence, word_evidence
from .passages import Passage, labelled, segmented
from .request import Request
from .sample import Sample

# What a table on its way between two steps holds.
COUNTS, OVERLAPS, SAMPLE, NAMES = range(4)
Part = tuple[int, pa.Table]
# Past this many distinct rows, counts are passed on and started again, so that junk cannot fill memory.
_MOST_ROWS = 1 << 20


@dataclass(frozen=True)
class Batch:
    """Rows of text, which may be null or invalid UTF-8, each with the name of its corpus."""

    corpora: pa.Array
    texts: pa.Array
    is_labelled: bool = False


def survey(batches: Iterable[Batch], request: Request) -> Iterator[Part]:
    total, sample, ids = Total(), Sample(), dict[str, int]()
    for batch in batches:
        corpora = _ids_of(batch.corpora, ids)
        for passage in (
            labelled(batch.texts, corpora)
            if batch.is_labelled
            else segmented(batch.texts, corpora, request.judge)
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
    spells = request.customize or request.saves_sets
    firsts, lasts = passage.long_words
    if passage.is_labelled:
        yield _tally(passage, LABELLED_WORD, firsts, lasts, spells, {})
        return
    syllables = np.flatnonzero(passage.is_syllable)
    if not request.customize:
        yield _tally(passage, SYLLABLE, syllables, syllables, spells, {})
        yield _tally(passage, WORD, firsts, lasts, spells, {})
        return
    yield _tally(passage, SYLLABLE, syllables, syllables, spells, syllable_evidence(passage, syllables))
    yield _tally(passage, WORD, firsts, lasts, spells, word_evidence(passage, firsts, lasts))
    firsts, lasts, evidence = split_phrases(passage, request.vocabularies)
    yield _tally(passage, WORD, firsts, lasts, spells, evidence)


def _tally(
    passage: Passage,
    kind: int,
    firsts: np.ndarray,
    lasts: np.ndarray,
    spells: bool,
    figures: dict[str, np.ndarray],
) -> pa.Table:
    """Counts runs of tokens, and sums each of `figures`, which may replace the count."""
    keys = passage.keys[firsts] if kind == SYLLABLE else passage.hashes(firsts, lasts)
    corpora, texts = passage.corpora[firsts], passage.spellings(firsts, lasts) if spells else None
    # Grouping by one integer is several times faster than by two columns.
    identity = corpora ^ (keys if texts is None else texts.dictionary_encode().indices.to_numpy())
    groups = pa.array(identity).dictionary_encode()
    group_of, size = groups.indices.to_numpy().astype(np.intp), len(groups.dictionary)
    example = np.empty(size, np.intp)
    example[group_of] = np.arange(len(group_of))
    columns = {"corpus": corpora[example], "kind": np.full(size, kind, np.int8), "key": keys[example]}
    if texts is not None:
        columns["text"] = texts.take(example)
    for name, figure in {"count": None, **figures}.items():
        columns[name] = np.bincount(group_of, figure, size).astype(np.int64)
    return pa.table(columns)
