"""What customisation counts over a whole corpus, beside the model's words.

For a phrase, `count` is how often the model made it a word. Where the model did not:
    split       it crossed a boundary of the model's, and a matcher that was right so far could have taken it
    free        of those, it was whole words of the model's, side by side
    odds        the sum, where it was free, of the model's score for its weakest gap
For a syllable, `free` is how often it was a word alone.
"""

import numpy as np
import pyarrow as pa

from ..kernel.tables import extend_all
from .overlap import Vocabularies, places_in
from .passages import Passage

Figures = dict[str, np.ndarray]
_LONGEST_NEW_TERM = 4


def syllable_evidence(passage: Passage, syllables: np.ndarray) -> Figures:
    return {"free": ~(passage.joined | np.roll(passage.joined, 1))[syllables]}


def word_evidence(passage: Passage, firsts: np.ndarray, lasts: np.ndarray) -> Figures:
    return {}


def split_phrases(passage: Passage, vocabularies: Vocabularies) -> tuple[np.ndarray, np.ndarray, Figures]:
    """The first and last tokens of the split phrases that matter: pairs, neighbouring words, and entries."""
    joined, scores = passage.joined, passage.tokens.score
    is_gap = passage.is_syllable & np.roll(passage.is_syllable & ~passage.tokens.records["starts_line"], -1)
    opens_word = ~np.roll(joined, 1)
    firsts = np.flatnonzero(is_gap)
    hashes = extend_all(0, passage.keys[firsts])
    splits, weakest = np.zeros(len(firsts), int), np.full(len(firsts), np.iinfo(np.int32).max)
    found: list[tuple[np.ndarray, ...]] = []
    length = 1
    while len(firsts) or not found:
        length += 1
        lasts = firsts + length - 1
        hashes = extend_all(hashes, passage.keys[lasts])
        splits, weakest = splits + ~joined[lasts - 1], np.minimum(weakest, scores[lasts - 1])
        opens, closes = opens_word[firsts], ~joined[lasts]
        matters = (splits > 0) & (opens | closes)
        if length > 2:
            is_two_words = opens & closes & (splits == 1) & (length <= _LONGEST_NEW_TERM)
            matters &= is_two_words | (places_in(vocabularies.words.union, hashes) >= 0)
        found.append((firsts[matters], lasts[matters], (opens & closes)[matters], weakest[matters]))
        may_be_two_words = opens & (splits <= 1) & (length < _LONGEST_NEW_TERM)
        grows = is_gap[lasts] & (may_be_two_words | (places_in(vocabularies.prefixes, hashes) >= 0))
        firsts, hashes, splits, weakest = (column[grows] for column in (firsts, hashes, splits, weakest))
    firsts, lasts, free, weakest = map(np.concatenate, zip(*found, strict=True))
    ones = np.ones(len(firsts))
    return firsts, lasts, {"count": 0 * ones, "split": ones, "free": free, "odds": free * weakest}


def worth_keeping(counts: pa.Table) -> pa.Table:
    return counts
