"""Clues from the grammatical words that a phrase and its parts keep company with.

They show how this corpus uses a word, be it slang or misspelt: one that follows `rất` is a quality, and one that
follows `các` is a noun. A part that often stands at the edge of a clause is free, and needs no other part.
"""

from functools import cache

import numpy as np

from ...text.phrases import places_in
from ...text.word_classes import WordClass, keys_of
from .candidates import Candidates, Clues
from .uses import SampleText, Uses

_MARKERS = {
    "degree": "rất khá hơi quá lắm cực siêu hơn nhất thật",
    "auxiliary": "đã đang sẽ chưa không ko k chẳng cũng vẫn đều hãy nên cần muốn phải để",
    "determiner": "các những mọi mỗi một cái của về từng",
    "having": "có bị được là",
    "pointer": "này đó nào kia ấy thì",
}
_KINDS = ("content", "edge", "other grammar", *_MARKERS)
_CONTENT = _KINDS.index("content")
_EDGE = _KINDS.index("edge")
# So many imagined uses among content words keep a rare part's shares low.
_IMAGINED_USES = 2


def company_clues(candidates: Candidates, own: Uses, every_use: Uses) -> Clues:
    """The share of each kind of neighbour, for the phrase and for its first and last words.

    Both kinds of uses must be aligned. A word's outer neighbours count only where it stands outside the phrase.
    """
    text = own.text
    kinds = _kinds_of_neighbour(text)
    before = np.where(text.opens_clause, np.int8(_EDGE), np.roll(kinds, 1))
    after = np.where(text.tokens.is_gap, np.roll(kinds, -1), np.int8(_EDGE))
    lone = np.flatnonzero(text.stands_alone)
    lone_ids = text.syllable_ids[lone]
    first_word = _rows_of(candidates.first, candidates.second_word - 1, every_use)
    last_word = _rows_of(candidates.last_word, candidates.last, every_use)

    def of_words(of_lone: np.ndarray, of_longer: np.ndarray) -> np.ndarray:
        syllables = _tally(lone_ids, of_lone, len(text.syllable_keys))
        return np.concatenate([syllables, _tally(every_use.phrase, of_longer, len(every_use.phrases))])

    before_it = _tally(own.phrase, before[own.first], len(candidates))
    after_it = _tally(own.phrase, after[own.last], len(candidates))
    before_words = of_words(before[lone], before[every_use.first])
    after_words = of_words(after[lone], after[every_use.last])
    return {
        **_shares(before_it, "before it"),
        **_shares(after_it, "after it"),
        **_shares((before_words[first_word] - before_it).clip(0), "before its first word"),
        **_shares(after_words[first_word], "after its first word"),
        **_shares(before_words[last_word], "before its last word"),
        **_shares((after_words[last_word] - after_it).clip(0), "after its last word"),
    }


def _rows_of(firsts: np.ndarray, lasts: np.ndarray, every_use: Uses) -> np.ndarray:
    """Each word's row in a table of the text's syllables, followed by the phrases."""
    text = every_use.text
    as_phrase = len(text.syllable_keys) + places_in(every_use.phrases.hashes(), text.tokens.hashes(firsts, lasts))
    return np.where(firsts == lasts, text.syllable_ids[firsts], as_phrase)


def _kinds_of_neighbour(text: SampleText) -> np.ndarray:
    """For each token, its place in `_KINDS`."""
    kinds = np.full(len(text.syllable_keys), _CONTENT, np.int8)
    kinds[text.syllable_classes == WordClass.GRAMMAR] = _KINDS.index("other grammar")
    for name, keys in _marker_keys().items():
        kinds[np.isin(text.syllable_keys, keys)] = _KINDS.index(name)
    return np.where(text.stands_alone, kinds[text.syllable_ids], np.int8(_CONTENT))


def _tally(owners: np.ndarray, kinds: np.ndarray, size: int) -> np.ndarray:
    """A row for each owner, and a column for each kind of neighbour."""
    return np.bincount(owners * len(_KINDS) + kinds, minlength=size * len(_KINDS)).reshape(size, len(_KINDS))


def _shares(tally: np.ndarray, where: str) -> Clues:
    # The root makes the step from never to seldom count for more than that from often to always.
    shares = np.sqrt(tally.T / (tally.sum(axis=1) + _IMAGINED_USES))
    return {f"{name} {where}": shares[kind] for kind, name in enumerate(_KINDS) if kind != _CONTENT}


@cache
def _marker_keys() -> dict[str, np.ndarray]:
    return {name: keys_of(syllables) for name, syllables in _MARKERS.items()}
