"""Turns labelled text into the gaps to fit: in other cases too, and of a large corpus mostly the hard ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from ..model.classifier import Classifier
from ..model.layout import CLASS_MASK, FIRST_NAME_CLASS, LOWER, UPPER, VIETNAMESE, PairClass
from .fitting import Examples, Lesson, read_gaps

# Beyond this many gaps, the ones that a first fit finds easy are sampled, and weighted to make up for it.
GAPS_IN_FULL = 600_000
_MOST_EXAMPLES = 4_500_000
# A gap is always kept if the classifier gives its label's opposite this probability.
_ENOUGH_DOUBT = 1 / 30
_LEAST_CHANCE = 0.012
_SHARE_OF_CARELESS_NAMES = 0.3


def in_both_cases(classifier: Classifier, lesson: Lesson) -> Iterator[Lesson]:
    """Without capitals a foreign name looks like English, which must not be glued. Only well-known ones stay joined."""
    yield lesson
    corpus = lesson.corpus.lower_cased()
    is_foreign = corpus.kinds & VIETNAMESE == 0
    gaps = np.flatnonzero(corpus.joined & (is_foreign | np.roll(is_foreign, -1)))
    pairs = corpus.phrases_at(gaps, 2)
    name_syllables = classifier.syllable_keys[lesson.syllable_payloads & CLASS_MASK >= FIRST_NAME_CLASS]
    names = classifier.phrases.hashes()[lesson.phrase_payloads & CLASS_MASK == PairClass.A_NAME]
    joined = corpus.joined.copy()
    joined[gaps] = np.isin(pairs.hashes(), names) & np.isin(pairs.keys, name_syllables).reshape(-1, 2).all(axis=1)
    is_loanword = (lesson.corpus.types == LOWER) | (np.roll(lesson.corpus.types, -1) == LOWER)
    joined |= corpus.joined & is_loanword
    yield replace(lesson, corpus=replace(corpus, joined=joined))


def with_careless_names(lesson: Lesson, family_names: np.ndarray, random: np.random.Generator) -> Iterator[Lesson]:
    """Some lines with full names, typed as `Trần văn nam` or `trần văn nam` among other capitals."""
    corpus = lesson.corpus
    opens_name = np.isin(corpus.keys, family_names) & (corpus.word_lengths >= 3) & (np.roll(corpus.types, -2) == UPPER)
    opens_name &= random.random(len(corpus)) < _SHARE_OF_CARELESS_NAMES
    if not opens_name.any():
        return
    word_of_token = np.cumsum(corpus.opens_word) - 1
    is_in_name = opens_name[corpus.opens_word][word_of_token]
    keeps_capital = opens_name & (random.random(len(corpus)) < 0.5)
    kinds = np.where(is_in_name & ~keeps_capital, corpus.lower_cased().kinds, corpus.kinds)
    has_name = np.logical_or.reduceat(opens_name, corpus.lines[:-1])
    yield replace(lesson, corpus=replace(corpus, kinds=kinds).select(has_name))


def count_gaps(lessons: Sequence[Lesson]) -> int:
    return sum(int(lesson.corpus.is_labelled.sum()) for lesson in lessons)


def sampled_examples(classifier: Classifier, lessons: Sequence[Lesson], adapts: bool) -> Examples:
    """About GAPS_IN_FULL gaps, drawn evenly."""
    share = GAPS_IN_FULL / count_gaps(lessons)
    random = np.random.default_rng(0)
    parts: list[Examples] = []
    for lesson in lessons:
        is_drawn = random.random(len(lesson.corpus)) < share
        parts += read_gaps(classifier, lesson, np.flatnonzero(lesson.corpus.is_labelled & is_drawn), adapts)
    return Examples.concatenate(parts)


def _mostly_doubtful(examples: Examples, share: float, random: np.random.Generator) -> Examples:
    """At most about that share of the examples."""
    doubt = expit(np.where(examples.joined, -examples.scores, examples.scores))
    chance = (doubt / _ENOUGH_DOUBT).clip(_LEAST_CHANCE, 1)
    chance *= min(1, share / chance.mean())
    return replace(examples, importance=1 / chance).select(random.random(len(chance)) < chance)


def hard_examples(classifier: Classifier, lessons: Sequence[Lesson], adapts: bool) -> Examples:
    """Every gap of a small corpus. Of a large one, mostly those that the classifier is not yet sure of."""
    total = count_gaps(lessons)
    random = np.random.default_rng(0)
    parts = []
    for lesson in lessons:
        for part in read_gaps(classifier, lesson, np.flatnonzero(lesson.corpus.is_labelled), adapts):
            parts.append(_mostly_doubtful(part, _MOST_EXAMPLES / total, random) if total > GAPS_IN_FULL else part)
    return Examples.concatenate(parts)
