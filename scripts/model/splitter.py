"""Trains the tables that split unspaced text: python -m scripts.model.splitter"""

import random
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

from scripts.corpora import KINDS_OF_TEXT, fields, model_labelled, own_labels, ud_vtb, without_diacritics
from scripts.model.careless import in_shorthand
from scripts.model.text import spoken_lines
from vws_core.kernel.respelling.calls import (
    COST_OF_A_NAT,
    EDGE,
    FIRST_SYLLABLE,
    FOREIGN,
    LETTER_CONTEXT,
    MAX_UNITS,
    SYMBOLS,
    build_trie,
)
from vws_core.styles.splitter import BUNDLED, Splitter

_WORD = re.compile(r"[^\W\d]+|\S")
_PLAIN_LETTERS = re.compile("[a-z]{1,30}")
SYLLABLE = re.compile("(?:ngh?|[cgknpt]h|gi|qu|tr|[bcdghklmnprstvx])?[aeiouy]{1,3}(?:ch|ng|nh|[cmnpt])?")
_VOWEL = re.compile("[aeiouy]")
_EVERYDAY_FIELDS = ("fields/civic", "fields/conversation", "fields/news", "fields/questions")
_EVERYDAY_WEIGHT = 4  # They are few, and most like what people search for.
_CHAT_WEIGHT = 2
_LEAST_ACCENTED_USES = 5
_LEAST_PLAIN_USES = 20  # For a syllable that never has a diacritic, such as `xanh`.
_LEAST_FOREIGN_USES = 2
_SHORT_FORMS = 200
_LONGEST_SHORT_FORM = 4
_DISCOUNT = 0.9
_COMMONER = 5  # `vietnam` is no foreign word, since `việt nam` is over so many times as common.
_CONTEXT_FREE_SHARE = 0.15  # A run is a fragment, so its syllables follow each other less surely than in prose.
# What is added to a count, so that nothing is impossible.
_UNSEEN_CONTEXTS = 0.1
_UNSEEN_FINAL_USES = 0.5
# In nats. `scripts.styles` says which text tuned them.
_PIECE_PENALTY = 1.0
_SHORT_FORM_PENALTY = 1.0
_TWO_FOREIGN_WORDS_PENALTY = 2.0
_UNKNOWN_LETTER_PENALTY = 0.3


@cache
def _bare(piece: str) -> str:
    letters = without_diacritics(piece)
    return letters if _PLAIN_LETTERS.fullmatch(letters) else ""


@dataclass
class Counts:
    """Of spellings in lower case and without diacritics. "" stands for a sign, a number or the edge of a line."""

    words: Counter[tuple[str, ...]] = field(default_factory=Counter)
    pieces: Counter[str] = field(default_factory=Counter)
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    accented: Counter[str] = field(default_factory=Counter)
    shorthand: set[str] = field(default_factory=set)
    """The pieces that are used mostly in chat."""

    def add(self, lines: Iterable[str], weight: int) -> None:
        words: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        for line in dict.fromkeys(lines):
            found = _WORD.findall(line.lower())
            words.update(found)
            pieces = "_".join(found).split("_")
            pairs.update(pairwise(map(_bare, pieces)))
        for pair, uses in pairs.items():
            self.pairs[pair] += weight * uses
        for word, uses in words.items():
            pieces = word.split("_")
            self.words[tuple(map(_bare, pieces))] += weight * uses
            for piece in pieces:
                self.pieces[_bare(piece)] += weight * uses
                if not piece.isascii():
                    self.accented[_bare(piece)] += uses


def _chat(lines: list[str]) -> list[str]:
    """The spoken lines among these, and our own everyday ones, retyped in shorthand."""
    draw = random.Random(0)
    spoken = [*spoken_lines(lines), *own_labels("everyday"), *own_labels("contexts")]
    return [in_shorthand(line, draw) for line in spoken]


def count() -> Counts:
    counts = Counts()
    counts.add(ud_vtb("train"), _EVERYDAY_WEIGHT)
    counts.add((word.replace(" ", "_") for word in own_labels("words")), _EVERYDAY_WEIGHT)
    all_lines = []
    for kind in (*KINDS_OF_TEXT, *fields()):
        lines = model_labelled(kind)
        counts.add(lines, _EVERYDAY_WEIGHT if kind in _EVERYDAY_FIELDS else 1)
        all_lines += lines
    without_chat = counts.pieces.copy()
    counts.add(_chat(all_lines), _CHAT_WEIGHT)
    counts.shorthand = {piece for piece, uses in counts.pieces.items() if without_chat[piece] < uses / 2}
    return counts


def _costs(probabilities: np.ndarray, penalties: np.ndarray | float = 0.0) -> np.ndarray:
    nats = penalties - np.log(probabilities)
    return np.rint(nats * COST_OF_A_NAT).clip(0, np.iinfo(np.uint8).max).astype(np.uint8)


def _smoothed(counts: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    """Each row's probabilities, by absolute discounting: what is taken from its counts is shared as `fallback` is."""
    kept = np.maximum(counts - _DISCOUNT, 0)
    totals = counts.sum(-1, keepdims=True) + 1
    return (kept + (totals - kept.sum(-1, keepdims=True)) * fallback) / totals


def _pair_costs(counts: Counts, units: dict[str, int], short_forms: list[str]) -> np.ndarray:
    """A run begins and ends where a word may."""
    pairs = np.zeros((MAX_UNITS, MAX_UNITS))
    for (first, second), uses in counts.pairs.items():
        if first and second:
            pairs[units.get(first, FOREIGN), units.get(second, FOREIGN)] += uses
    all_uses = np.ones(MAX_UNITS)
    final_uses = np.full(MAX_UNITS, _UNSEEN_FINAL_USES)
    for word, uses in counts.words.items():
        if all(word):
            word_units = [units.get(piece, FOREIGN) for piece in word]
            pairs[EDGE, word_units[0]] += uses
            final_uses[word_units[-1]] += uses
            np.add.at(all_uses, word_units, uses)
    # As in Kneser-Ney smoothing, an unseen pair is likelier if its second unit follows many others.
    contexts = np.count_nonzero(pairs, axis=0) + _UNSEEN_CONTEXTS
    probabilities = (1 - _CONTEXT_FREE_SHARE) * _smoothed(pairs, contexts / contexts.sum())
    probabilities += _CONTEXT_FREE_SHARE * all_uses / all_uses.sum()
    probabilities[:, EDGE] = final_uses / all_uses
    penalties = np.full_like(probabilities, _PIECE_PENALTY)
    penalties[:, [units[piece] for piece in short_forms]] += _SHORT_FORM_PENALTY
    penalties[FOREIGN, FOREIGN] += _TWO_FOREIGN_WORDS_PENALTY
    return _costs(probabilities, penalties)


def _letter_costs(words: list[str]) -> np.ndarray:
    """Each word counts once, since it is the rare ones that need this."""
    sequences = []
    for word in words:
        symbols = [0] * LETTER_CONTEXT + [ord(letter) - ord("a") + 1 for letter in word] + [0]
        sequences += [symbols[start : start + LETTER_CONTEXT + 1] for start in range(len(word) + 1)]
    counts = np.zeros((SYMBOLS,) * (LETTER_CONTEXT + 1))
    np.add.at(counts, tuple(np.array(sequences).T), 1)
    # As in Kneser-Ney smoothing, a shorter sequence counts once for each letter that comes before it.
    by_length = [counts]
    while by_length[0].ndim > 1:
        by_length.insert(0, np.count_nonzero(by_length[0], axis=0))
    probabilities = np.full(SYMBOLS, 1 / SYMBOLS)
    for sequence_counts in by_length:
        probabilities = _smoothed(sequence_counts, probabilities)
    is_letter = np.arange(SYMBOLS) > 0
    return _costs(probabilities, _UNKNOWN_LETTER_PENALTY * is_letter)


def _syllables(counts: Counts) -> set[str]:
    return {
        piece
        for piece in filter(SYLLABLE.fullmatch, counts.pieces)
        if counts.accented[piece] >= _LEAST_ACCENTED_USES or counts.pieces[piece] >= _LEAST_PLAIN_USES
    }


def _short_forms(counts: Counts, syllables: set[str]) -> list[str]:
    """The commonest abbreviations and shorthand, such as `tp` and `zoi`. Like syllables, each has its own pairs."""
    found = []
    for piece, _ in counts.pieces.most_common():
        is_short = 0 < len(piece) <= _LONGEST_SHORT_FORM
        is_no_word = piece in counts.shorthand or not _VOWEL.search(piece)
        if is_short and is_no_word and piece not in syllables:
            found.append(piece)
    return found[:_SHORT_FORMS]


def _foreign_words(counts: Counts, units: dict[str, int]) -> Counter[str]:
    uses_spaced: Counter[str] = Counter()
    for word, uses in counts.words.items():
        if len(word) > 1 and all(piece in units for piece in word):
            uses_spaced["".join(word)] += uses
    foreign: Counter[str] = Counter()
    for piece, uses in counts.pieces.items():
        lost_a_space = uses_spaced[piece] >= _COMMONER * uses or counts.accented[piece] >= uses / 2
        if piece and piece not in units and not lost_a_space:
            foreign[piece] = uses
    return foreign


def train(counts: Counts) -> Splitter:
    syllables = _syllables(counts)
    short_forms = _short_forms(counts, syllables)
    units = {piece: unit for unit, piece in enumerate(sorted([*syllables, *short_forms]), FIRST_SYLLABLE)}
    if FIRST_SYLLABLE + len(units) > MAX_UNITS:
        raise click.ClickException(f"{len(units)} syllables and short forms are more than MAX_UNITS has room for")
    foreign = _foreign_words(counts, units)
    entries = {piece: (unit, 0) for piece, unit in units.items()}
    word_costs = _costs(np.array(list(foreign.values())) / foreign.total())
    for (word, uses), cost in zip(foreign.items(), word_costs, strict=True):
        if uses >= _LEAST_FOREIGN_USES:
            entries[word] = (FOREIGN, int(cost))
    pair_costs = _pair_costs(counts, units, short_forms)
    letter_costs = _letter_costs(list(foreign))
    return Splitter(build_trie(entries), np.concatenate([pair_costs.ravel(), letter_costs.ravel()]))


@click.command(help=__doc__)
@click.option("-o", "--output", default=BUNDLED, type=click.Path(dir_okay=False, path_type=Path))
def main(output: Path) -> None:
    train(count()).save(output)


if __name__ == "__main__":
    main()
