"""Tries each candidate on a corpus's sample, against its labels or failing those the model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..segmenter import Segmenter
from ..text.scores import Scores
from .count.passages import Passage, labelled, segmented
from .count.tables import Counted, sums
from .count.totals import CorpusTotals
from .overlap import EVERYTHING
from .request import Request

# Matching with the model's own lexicon agrees with the model by about this much more than it deserves.
SELF_AGREEMENT = 1.0
# Trying many candidates on a small corpus costs no more than this many passes over it, above a least sample.
_MOST_PASSES, _LEAST_BYTES, _BYTES_PER_SYLLABLE = 8, 1 << 14, 6


@dataclass(frozen=True)
class Trial:
    f1: float
    """Against the labels, or the model's words."""
    gain: float
    """The F1 points that it adds to using no dictionary: measured against labels, otherwise estimated."""


def lines_to_check(totals: CorpusTotals, request: Request) -> pa.Array:
    if totals.labelled_lines:
        return totals.labelled_lines
    corpus_bytes = _BYTES_PER_SYLLABLE * totals.overlaps[Counted.SYLLABLE, EVERYTHING].uses
    budget = max(_LEAST_BYTES, corpus_bytes * _MOST_PASSES // len(request.candidates))
    return totals.lines[: np.searchsorted(np.cumsum(pc.binary_length(totals.lines).to_numpy()), budget) + 1]


def check(lines: pa.Array, are_labelled: bool, request: Request) -> dict[str | None, Trial]:
    """A trial of each candidate, and of None."""
    corpus = np.zeros(1, np.int64)
    text = pa.array([b"\n".join(lines.to_pylist())], pa.large_binary())
    judge = request.segmenters[None] if request.uses_classifier else request.judge
    reference = next(labelled(text, corpus) if are_labelled else segmented(text, corpus, judge))

    joined = _segment_again(reference, list(request.segmenters.values()))
    f1 = np.array([100 * Scores.of(reference.tokens.joined, output).f1 for output in joined])
    if are_labelled:
        gains = f1[1:] - f1[0]
    elif request.uses_classifier:
        gains = (100 - f1[1:]) * _worth(reference, joined[1:], request)
    else:
        gains = f1[1:] - f1[0] + SELF_AGREEMENT
    return dict(zip(request.segmenters, map(Trial, f1.tolist(), [0.0, *(gains + 0.0).tolist()]), strict=True))


def _segment_again(passage: Passage, segmenters: Sequence[Segmenter]) -> np.ndarray:
    """By segmenter and token, whether the gap after it is joined.

    With one byte in each gap, the output shows that at known places, at half the cost of `analyze`.
    """
    tokens, everyone = passage.tokens, np.arange(len(passage.tokens))
    spaced = np.flatnonzero(tokens.starts[1:] > tokens.ends[:-1])
    separators = np.where(tokens.starts_line[spaced + 1], ord("\n"), ord(" "))
    ends = np.cumsum(tokens.ends - tokens.starts)[spaced]
    letters = np.frombuffer(passage.spellings(everyone, everyone).buffers()[2], np.uint8)
    text, places = np.insert(letters, ends, separators).tobytes(), ends + np.arange(len(ends))
    joined = np.tile(passage.tokens.joined, (len(segmenters), 1))
    for row, segmenter in zip(joined, segmenters, strict=True):
        row[spaced] = np.frombuffer(segmenter.segment_bytes(text), np.uint8)[places] == ord("_")
    return joined


def _worth(reference: Passage, outputs: np.ndarray, request: Request) -> np.ndarray:
    """From -1 to 1: the share of each dictionary's changes that are likely right, less the likely wrong.

    Agreement cannot tell, since the model objects to every change. Where the model knew the word and
    decided by context, each is taken to be right as often. A dictionary in doubt pays for every change.
    """
    word_ends = np.append(-1, np.flatnonzero(~outputs))
    changed = np.unique(np.searchsorted(word_ends, np.flatnonzero(outputs > reference.tokens.joined)))
    owners, lasts = np.divmod(word_ends[changed], outputs.shape[1])
    adopted = reference.tokens.hashes((word_ends[changed - 1] + 1) % outputs.shape[1], lasts)
    total, new, lacking = (
        sums(owners, weights, len(outputs))
        for weights in (
            None,
            ~request.known_phrases.has_met(adopted),
            ~request.known_phrases.has_met_as_word(adopted),
        )
    )
    words = request.vocabularies.words
    known = words.holds[:, words.places(reference.tokens.hashes(*reference.tokens.long_words))].sum(axis=1)
    trust = np.array(list(map(request.known_phrases.trust, request.candidates.values(), new.tolist(), known.tolist())))
    return np.where(trust > 0.5, (2 * trust - 1) * lacking / total.clip(1), -1.0)
