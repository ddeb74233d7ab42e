"""Trains the tables that split unspaced text: python -m scripts.model.splitter"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path

import click
import numpy as np

from scripts.corpora import KINDS_OF_TEXT, data_path, model_labelled, ud_vtb, without_diacritics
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
_EVERYDAY_FIELDS = ("civic", "conversation", "news", "questions")
_EVERYDAY_WEIGHT = 4  # They are few, and most like what people search for.
_LEAST_ACCENTED_USES = 5
_LEAST_FOREIGN_USES = 2
_DISCOUNT = 0.9
_COMMONER = 5  # `vietnam` is no foreign word, since `việt nam` is over so many times as common.
_CONTEXT_FREE_SHARE = 0.15  # A run is a fragment, so its syllables follow each other less surely than in prose.
# In nats, tuned on the treebank's dev split.
_PIECE_PENALTY = 1.0
_UNKNOWN_LETTER_PENALTY = 0.3


@dataclass
class Counts:
    """Of spellings in lower case and without diacritics. "" stands for a sign, a number or the edge of a line."""

    words: Counter[tuple[str, ...]] = field(default_factory=Counter)
    pairs: Counter[tuple[str, str]] = field(default_factory=Counter)
    accented: Counter[str] = field(default_factory=Counter)


def _weighted_texts() -> Iterator[tuple[list[str], int]]:
    yield ud_vtb("train"), _EVERYDAY_WEIGHT
    for kind in KINDS_OF_TEXT:
        yield model_labelled(kind), 1
    for file in sorted(data_path("model-labelled/fields").glob("*.txt.xz")):
        name = file.name.removesuffix(".txt.xz")
        yield model_labelled(f"fields/{name}"), _EVERYDAY_WEIGHT if name in _EVERYDAY_FIELDS else 1


@cache
def _bare(piece: str) -> str:
    letters = without_diacritics(piece)
    return letters if _PLAIN_LETTERS.fullmatch(letters) else ""


def count() -> Counts:
    counts = Counts()
    for lines, weight in _weighted_texts():
        words: Counter[str] = Counter()
        pairs: Counter[tuple[str, str]] = Counter()
        for line in dict.fromkeys(lines):
            found = _WORD.findall(line.lower())
            words.update(found)
            pairs.update(pairwise(map(_bare, "_".join(found).split("_"))))
        for pair, uses in pairs.items():
            counts.pairs[pair] += weight * uses
        for word, uses in words.items():
            pieces = word.split("_")
            counts.words[tuple(map(_bare, pieces))] += weight * uses
            counts.accented.update({_bare(piece): uses for piece in pieces if not piece.isascii()})
    return counts


def _costs(probabilities: np.ndarray, penalties: np.ndarray | float = 0.0) -> np.ndarray:
    nats = penalties - np.log(probabilities)
    return np.rint(nats * COST_OF_A_NAT).clip(0, np.iinfo(np.uint8).max).astype(np.uint8)


def _smoothed(counts: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    """Each row's probabilities, by absolute discounting: what is taken from its counts is shared as `fallback` is."""
    kept = np.maximum(counts - _DISCOUNT, 0)
    totals = counts.sum(-1, keepdims=True) + 1
    return (kept + (totals - kept.sum(-1, keepdims=True)) * fallback) / totals


def _pair_costs(counts: Counts, units: dict[str, int]) -> np.ndarray:
    """A run begins and ends where a word may."""
    pairs = np.zeros((MAX_UNITS, MAX_UNITS))
    for (first, second), uses in counts.pairs.items():
        if first and second:
            pairs[units.get(first, FOREIGN), units.get(second, FOREIGN)] += uses
    all_uses = np.ones(MAX_UNITS)
    final_uses = np.full(MAX_UNITS, 0.5)
    for word, uses in counts.words.items():
        if all(word):
            word_units = [units.get(piece, FOREIGN) for piece in word]
            pairs[EDGE, word_units[0]] += uses
            final_uses[word_units[-1]] += uses
            np.add.at(all_uses, word_units, uses)
    # As in Kneser-Ney smoothing, an unseen pair is likelier if its second unit follows many others.
    contexts = np.count_nonzero(pairs, axis=0) + 0.1
    probabilities = (1 - _CONTEXT_FREE_SHARE) * _smoothed(pairs, contexts / contexts.sum())
    probabilities += _CONTEXT_FREE_SHARE * all_uses / all_uses.sum()
    probabilities[:, EDGE] = final_uses / all_uses
    return _costs(probabilities, _PIECE_PENALTY)


def _letter_costs(words: list[str]) -> np.ndarray:
    """Each word counts once, since it is the rare ones that need this."""
    sequences = []
    for word in words:
        symbols = [0] * LETTER_CONTEXT + [ord(letter) - ord("a") + 1 for letter in word] + [0]
        sequences += [symbols[start : start + LETTER_CONTEXT + 1] for start in range(len(word) + 1)]
    counts = np.zeros((SYMBOLS,) * (LETTER_CONTEXT + 1))
    np.add.at(counts, tuple(np.array(sequences).T), 1)
    probabilities = np.full(SYMBOLS, 1 / SYMBOLS)
    for forgotten in range(LETTER_CONTEXT, -1, -1):
        probabilities = _smoothed(counts.sum(tuple(range(forgotten))), probabilities)
    return _costs(probabilities, _UNKNOWN_LETTER_PENALTY * (np.arange(SYMBOLS) > 0))


def _foreign_words(counts: Counts, syllables: dict[str, int]) -> Counter[str]:
    uses_alone: Counter[str] = Counter()
    uses_spaced: Counter[str] = Counter()
    for word, uses in counts.words.items():
        for piece in word:
            if piece and piece not in syllables:
                uses_alone[piece] += uses
        if len(word) > 1 and all(piece in syllables for piece in word):
            uses_spaced["".join(word)] += uses
    # A word with diacritics is a slip, such as a lost space.
    return Counter(
        {
            word: uses
            for word, uses in uses_alone.items()
            if uses_spaced[word] < _COMMONER * uses and counts.accented[word] < uses / 2
        }
    )


def train(counts: Counts) -> Splitter:
    accented = (piece for piece, uses in counts.accented.most_common() if uses >= _LEAST_ACCENTED_USES)
    syllables = sorted(list(filter(SYLLABLE.fullmatch, accented))[: MAX_UNITS - FIRST_SYLLABLE])
    units = {syllable: unit for unit, syllable in enumerate(syllables, FIRST_SYLLABLE)}
    foreign = _foreign_words(counts, units)
    entries = {syllable: (unit, 0) for syllable, unit in units.items()}
    word_costs = _costs(np.array(list(foreign.values())) / foreign.total())
    for (word, uses), cost in zip(foreign.items(), word_costs, strict=True):
        if uses >= _LEAST_FOREIGN_USES:
            entries[word] = (FOREIGN, int(cost))
    costs = np.concatenate([_pair_costs(counts, units).ravel(), _letter_costs(list(foreign)).ravel()])
    return Splitter(build_trie(entries), costs)


@click.command(help=__doc__)
@click.option("-o", "--output", default=BUNDLED, type=click.Path(dir_okay=False, path_type=Path))
def main(output: Path) -> None:
    train(count()).save(output)


if __name__ == "__main__":
    main()
