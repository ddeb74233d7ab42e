"""Applies this project's own lists of words and readings to the model-labelled text."""

from collections.abc import Sequence

import numpy as np

from scripts.model.relabel import ahead, behind, rewritten
from vws_core.model.layout import LOWER
from vws_core.text.phrases import places_in
from vws_core.training.corpus import Corpus


def correct(sentences: Sequence[str], corrections: Sequence[str]) -> list[str]:
    """Gives a run of syllables the reading that a correction has, wherever the run is whole words.

    A correction in lower case leaves names alone. Longer corrections overrule shorter ones.
    """
    corpus = Corpus.of(sentences)
    right = Corpus.of(corrections)
    lengths = np.diff(right.lines)
    has_capital = np.logical_or.reduceat(right.types != LOWER, right.lines[:-1])
    joined = corpus.joined.copy()
    is_lower = np.ones(len(corpus), bool)  # After the run's first syllable, which may open a sentence.
    for length, hashes, is_whole in corpus.runs(longest=lengths.max()):
        if length == 1:
            continue
        is_lower &= ahead(corpus.types, length - 1) == LOWER
        firsts = right.lines[:-1][lengths == length]
        which = places_in(right.phrases_at(firsts, length).hashes(), hashes)
        starts = np.flatnonzero((which >= 0) & is_whole & ~behind(joined) & ~ahead(joined, length - 1))
        starts = starts[is_lower[starts] | has_capital[lengths == length][which[starts]]]
        starts = starts[np.diff(starts, prepend=-length) >= length]  # Of two that overlap, the first wins.
        for gap in range(length - 1):
            joined[starts + gap] = right.joined[firsts[which[starts]] + gap]
    return rewritten(corpus, joined)


def without_ambiguous(sentences: Sequence[str], runs: Sequence[str]) -> list[str]:
    """The sentences that hold none of some runs of three syllables. Neither the tool nor a list can label those."""
    corpus = Corpus.of(sentences)
    ambiguous = Corpus.of(runs)
    *_, (length, hashes, is_whole) = corpus.runs(longest=3)
    is_ambiguous = is_whole & np.isin(hashes, ambiguous.phrases_at(ambiguous.lines[:-1], length).hashes())
    is_ambiguous &= corpus.opens_word & ~ahead(corpus.joined, length - 1)
    line_ends = np.flatnonzero(corpus.text == ord("\n"))
    dropped = set(np.searchsorted(line_ends, corpus.starts[is_ambiguous]).tolist())
    return [sentence for number, sentence in enumerate(sentences) if number not in dropped]
