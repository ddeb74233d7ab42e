"""Liu & Wang's measures, and clear errors. The task is to class each space of the labelled text.

A space that is labelled `~` may go either way.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from itertools import accumulate, compress, pairwise

import numpy as np

from .dictionary import Dictionary
from .errors import VwsError
from .formats.gold import unlabelled
from .segmenter import Segmenter
from .text.scores import Scores

_MOST_RESPELT_SHARE = 1 / 3


@dataclass
class Evaluation:
    scores: Scores = field(default_factory=Scores)
    unknown_words: int = 0
    """Labelled words of two or more syllables that are outside the dictionary."""
    unknown_found: int = 0
    errors: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each stretch of labelled text came out as each wrong one."""
    spaces: int = 0
    wrong_spaces: int = 0
    """Those decided against a firm label."""

    def __add__(self, other: "Evaluation") -> "Evaluation":
        return Evaluation(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))

    @property
    def clear_errors(self) -> float:
        """Wrong spaces in every 1,000."""
        return 1000 * self.wrong_spaces / max(1, self.spaces)


def _word_ends(line: str) -> list[int]:
    """Counted in letters, which respacing, respelling and moving a tone leave alone."""
    return list(accumulate(map(_letter_count, line.split())))


def _letter_count(word: str) -> int:
    return len(word) - word.count("_")


def _is_same_text(expected: str, actual: str) -> bool:
    """Tools respell a few letters, as in `hoà` or `quí`, but keep their number."""
    letters = ["".join(line.replace("_", "").split()) for line in (expected, actual)]
    if letters[0] == letters[1]:
        return True
    if len(letters[0]) != len(letters[1]):
        return False
    plain = ([unicodedata.normalize("NFD", letter.lower())[0] for letter in side] for side in letters)
    return sum(map(str.__ne__, *plain)) <= _MOST_RESPELT_SHARE * len(letters[0])


def _splits(gold: str, predicted: str) -> tuple[list[str], list[int], list[int]]:
    """The labelled syllables, and after how many of them each side ends a word."""
    raw = unlabelled(gold)
    syllables = raw.split()
    marks = [mark for mark, letter in zip(gold, raw, strict=True) if letter == " "]
    predicted_ends = set(_word_ends(predicted))
    gold_cuts = [0]
    cuts = [0]
    for count, (mark, end) in enumerate(zip([*marks, " "], _word_ends(raw), strict=False), 1):
        is_cut = end in predicted_ends or not end
        if is_cut:
            cuts.append(count)
        if mark == " " or (mark == "~" and is_cut):
            gold_cuts.append(count)
    return syllables, gold_cuts, cuts


def _spell(syllables: list[str], cuts: list[int], start: int, end: int) -> str:
    return " ".join("_".join(syllables[a:b]) for a, b in pairwise(cut for cut in cuts if start <= cut <= end))


def _joins(cuts: list[int], syllables: int) -> list[bool]:
    """Whether each syllable is joined to the next."""
    word_ends = {*cuts, syllables}
    return [count not in word_ends for count in range(1, syllables + 1)]


def _errors(syllables: list[str], gold_cuts: list[int], cuts: list[int]) -> Iterator[tuple[str, str]]:
    """Each stretch on which the two sides differ, as labelled and as predicted."""
    right = set(pairwise(cuts)) & set(pairwise(gold_cuts))
    shared_cuts = sorted(set(cuts) & set(gold_cuts))
    for stretch in pairwise(shared_cuts):
        if stretch not in right:
            yield _spell(syllables, gold_cuts, *stretch), _spell(syllables, cuts, *stretch)


def compare(gold: Sequence[str], predicted: Sequence[str], dictionary: Dictionary | None = None) -> Evaluation:
    """Scores lines of underscore text. The other side may have spaced out punctuation, or moved tones."""
    if len(gold) != len(predicted):
        raise VwsError(f"the labelled text has {len(gold)} sentences, but the output has {len(predicted)}")
    result = Evaluation()
    long_words: Counter[str] = Counter()
    long_words_found: Counter[str] = Counter()
    gold_joins: list[bool] = []
    joins: list[bool] = []
    for number, lines in enumerate(zip(gold, predicted, strict=True), 1):
        expected, actual = (" ".join(unicodedata.normalize("NFC", line).split()) for line in lines)
        if not _is_same_text(unlabelled(expected), actual):
            raise VwsError(f"sentence {number} of the output is not the labelled one: '{actual[:60]}'")
        syllables, gold_cuts, cuts = _splits(expected, actual)
        result.spaces += max(0, len(syllables) - 1)
        result.wrong_spaces += len(set(cuts) ^ set(gold_cuts))
        gold_joins += _joins(gold_cuts, len(syllables))
        joins += _joins(cuts, len(syllables))
        found = set(pairwise(cuts))
        for start, end in pairwise(gold_cuts):
            if end - start > 1:
                word = " ".join(syllables[start:end])
                long_words[word] += 1
                long_words_found[word] += (start, end) in found
        if cuts != gold_cuts:
            result.errors.update(_errors(syllables, gold_cuts, cuts))
    result.scores = Scores.of(np.array(gold_joins, bool), np.array(joins, bool))
    if dictionary is not None:
        unknown = list(compress(long_words, ~dictionary.holds(list(long_words))))
        result.unknown_words = sum(long_words[word] for word in unknown)
        result.unknown_found = sum(long_words_found[word] for word in unknown)
    return result


def evaluate(segmenter: Segmenter, gold: Sequence[str], dictionary: Dictionary | None = None) -> Evaluation:
    """Segments the labelled lines afresh and scores the result."""
    return compare(gold, segmenter.segment_batch([unlabelled(line) for line in gold]), dictionary)


def folds_of(sentences: Sequence[str], count: int) -> Iterator[tuple[list[str], list[str]]]:
    """Training and held-out sentences for each fold. Folds are runs of the text, and repeats count once."""
    distinct = list({unlabelled(sentence): sentence for sentence in sentences}.values())
    if len(distinct) < count:
        raise VwsError(f"{count} folds need at least {count} different sentences, not {len(distinct)}")
    for start, end in pairwise(len(distinct) * fold // count for fold in range(count + 1)):
        yield distinct[:start] + distinct[end:], distinct[start:end]
