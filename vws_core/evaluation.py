"""Liu & Wang's measures. As in their paper, the task is to class each space of the labelled text."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from .dictionary import Dictionary
from .errors import VwsError
from .formats.gold import unlabelled
from .segmenter import Segmenter


@dataclass(frozen=True)
class Scores:
    """The paper's N, C and M. Scores add up."""

    gold: int = 0
    correct: int = 0
    mistaken: int = 0

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(self.gold + other.gold, self.correct + other.correct, self.mistaken + other.mistaken)

    @property
    def precision(self) -> float:
        return self.correct / max(1, self.correct + self.mistaken)

    @property
    def recall(self) -> float:
        return self.correct / max(1, self.gold)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(1, self.gold + self.correct + self.mistaken)

    @property
    def error_rate(self) -> float:
        return self.mistaken / max(1, self.gold)


@dataclass
class Evaluation:
    scores: Scores = Scores()
    unknown_words: int = 0
    """Labelled words of two or more syllables that are outside the dictionary."""
    unknown_found: int = 0
    errors: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each stretch of labelled text came out as each wrong one."""

    def __add__(self, other: "Evaluation") -> "Evaluation":
        unknown = self.unknown_words + other.unknown_words, self.unknown_found + other.unknown_found
        return Evaluation(self.scores + other.scores, *unknown, self.errors + other.errors)


def _word_ends(line: str) -> list[int]:
    """Counted in letters, which respacing, respelling and moving a tone leave alone."""
    return list(accumulate(map(_letter_count, line.split())))


def _letter_count(word: str) -> int:
    return len(word) - word.count("_")


def _is_same_text(expected: str, actual: str) -> bool:
    """Tools respell a few letters, as in `hoà` or `quí`, but keep their number."""
    letters = ["".join(line.replace("_", "").split()) for line in (expected, actual)]
    if letters[0] == letters[1] or len(letters[0]) != len(letters[1]):
        return letters[0] == letters[1]
    plain = ([unicodedata.normalize("NFD", letter.lower())[0] for letter in side] for side in letters)
    return sum(map(str.__ne__, *plain)) <= len(letters[0]) / 3


def _splits(gold: str, predicted: str) -> tuple[list[str], list[int], list[int]]:
    """The labelled syllables, and after how many of them each side ends a word."""
    raw = unlabelled(gold)
    syllables = raw.split()
    gold_cuts = [0, *accumulate(word.count(" ") + 1 for word in _raw_words(gold, raw))]
    predicted_ends = set(_word_ends(predicted))
    cuts = [0, *(count for count, end in enumerate(_word_ends(raw), 1) if end in predicted_ends or not end)]
    return syllables, gold_cuts, cuts


def _raw_words(gold: str, raw: str) -> Iterator[str]:
    start = 0
    for word in gold.split(" "):
        yield raw[start : start + len(word)]
        start += len(word) + 1


def _spell(syllables: list[str], cuts: list[int], start: int, end: int) -> str:
    return " ".join("_".join(syllables[a:b]) for a, b in pairwise(cut for cut in cuts if start <= cut <= end))


def compare(gold: Sequence[str], predicted: Sequence[str], dictionary: Dictionary | None = None) -> Evaluation:
    """Scores lines of underscore text. The other side may have spaced out punctuation, or moved tones."""
    if len(gold) != len(predicted):
        raise VwsError(f"the labelled text has {len(gold)} sentences, but the output has {len(predicted)}")
    result = Evaluation()
    long_words: Counter[tuple[str, bool]] = Counter()
    for number, lines in enumerate(zip(gold, predicted, strict=True), 1):
        expected, actual = (" ".join(unicodedata.normalize("NFC", line).split()) for line in lines)
        if not _is_same_text(expected, actual):
            raise VwsError(f"sentence {number} of the output is not the labelled one: '{actual[:60]}'")
        syllables, gold_cuts, cuts = _splits(expected, actual)
        found = set(pairwise(cuts))
        correct = len(found.intersection(pairwise(gold_cuts)))
        result.scores += Scores(len(gold_cuts) - 1, correct, len(found) - correct)
        long_words.update((" ".join(syllables[a:b]), (a, b) in found) for a, b in pairwise(gold_cuts) if b - a > 1)
        if cuts != gold_cuts:
            right = found.intersection(pairwise(gold_cuts))
            for span in set(pairwise(sorted(set(cuts) & set(gold_cuts)))) - right:
                result.errors[_spell(syllables, gold_cuts, *span), _spell(syllables, cuts, *span)] += 1
    if dictionary is not None:
        for ((_, was_found), count), is_known in zip(
            long_words.items(), dictionary.holds([word for word, _ in long_words]), strict=True
        ):
            result.unknown_words += count * (not is_known)
            result.unknown_found += count * (was_found and not is_known)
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
