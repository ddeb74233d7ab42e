"""Trains a model from labelled sentences, from nothing or from another model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from ..errors import VwsError
from ..formats.gold import require_joins
from ..model import Model
from ..model.classifier import Classifier
from ..model.features import PAIR_TRAITS, SYLLABLE_TRAITS
from ..model.layout import bare_keys
from ..text.phrases import Phrases
from .corpus import Corpus
from .counting import Counts, Vocabulary
from .fitting import Examples, FeatureScales, FeatureSpace, Lesson, regression, solve
from .lessons import GAPS_IN_FULL, count_gaps, hard_examples, in_both_cases, sampled_examples, with_careless_names
from .lexicon import (
    english_words,
    family_names,
    is_mostly_a_word,
    phrase_payloads,
    poster_payloads,
    syllable_payloads,
)
from .templates import FULL, POSTER

Progress = Callable[[str], None]
# The log-odds of 0.83, within which Nguyen & Le check a gap against the dictionary.
_UNSURE = float(np.log(0.83 / 0.17))
POSTER_LOW_CONFIDENCE = (-_UNSURE, _UNSURE)
# With a lexicon among its features, the classifier is mostly right to join a pair that the lexicon lacks.
LOW_CONFIDENCE = (-_UNSURE, 0.0)
_POSTER_STRENGTH = 1.0
_FULL_STRENGTH = 0.3
# A corpus of so many gaps was labelled by a tool, and weaker weights learn less of its noise.
_VAST_GAPS = 10_000_000
_VAST_STRENGTH = 0.08
_FIRST_PASSES = 6
_PASSES = 20
_FOLDS = 5
# Runs of so many lines stay in one fold, since neighbours share their rare words.
_LINES_TOGETHER = 50
_RARE_WORD = 20
_HIDDEN_SHARE = 0.3


def read_corpus(sentences: Sequence[str]) -> Corpus:
    corpus = Corpus.of(sentences)
    require_joins(int(corpus.joined.sum()))
    if corpus.joined[corpus.is_gap].all():
        raise VwsError("the labelled text has no two words side by side, so there is nothing to tell apart")
    return corpus


def blank_classifier(syllables: np.ndarray, phrases: Phrases) -> Classifier:
    return Classifier(
        syllables,
        np.zeros(len(syllables), np.uint8),
        np.zeros((len(syllables) + 1, 2, len(SYLLABLE_TRAITS)), np.int16),
        phrases,
        np.zeros(len(phrases), np.uint8),
        np.zeros((np.count_nonzero(phrases.lengths == 2), len(PAIR_TRAITS)), np.int16),
        {},
    )


def _fit(space: FeatureSpace, examples: Examples, strength: float, passes: int) -> Classifier:
    matrix = space.matrix(examples.traits)
    return space.with_weights(solve(regression(strength, passes), matrix, examples.joined, examples.importance))


def _fit_lessons(classifier: Classifier, lessons: Sequence[Lesson], is_poster: bool, progress: Progress) -> Classifier:
    space = FeatureSpace(classifier, POSTER if is_poster else FULL, FeatureScales())
    full_strength = _VAST_STRENGTH if count_gaps(lessons) > _VAST_GAPS else _FULL_STRENGTH
    strength = _POSTER_STRENGTH if is_poster else full_strength
    progress("reading gaps")
    if count_gaps(lessons) > GAPS_IN_FULL:
        classifier = _fit(space, sampled_examples(classifier, lessons, adapts=not is_poster), strength, _FIRST_PASSES)
    examples = hard_examples(classifier, lessons, adapts=not is_poster)
    progress(f"fitting {len(examples.joined):,} gaps")
    return _fit(space, examples, strength, _PASSES)


def _with_plain_spellings(syllables: np.ndarray) -> np.ndarray:
    """Spellings that the corpus never has are the best evidence of lost diacritics, so they need entries too."""
    known = np.union1d(syllables, np.append(family_names(), english_words()))
    return np.union1d(known, bare_keys(known))


def _forgetting_rare_words(counts: Counts, random: np.random.Generator) -> Counts:
    """New text has more unknown words than a held-out fold, so some more are hidden while training."""
    phrases = counts.phrases
    is_rare_word = (phrases.as_word > 2 * phrases.as_name) & (phrases.total <= _RARE_WORD)
    return counts.without_phrases(is_rare_word & (random.random(len(is_rare_word)) < _HIDDEN_SHARE))


def _folds(corpus: Corpus) -> list[Corpus]:
    line_count = len(corpus.lines) - 1
    lines_together = max(1, min(_LINES_TOGETHER, line_count // _FOLDS))
    fold_of_line = np.arange(line_count) // lines_together % _FOLDS
    return [corpus.select(fold_of_line == fold) for fold in np.unique(fold_of_line)]


def _train_full(
    corpus: Corpus, made_up: Corpus | None, is_bare: bool, progress: Progress
) -> tuple[Classifier, list[str]]:
    progress("counting words")
    vocabulary = Vocabulary.of(corpus)
    syllables = vocabulary.syllables if is_bare else _with_plain_spellings(vocabulary.syllables)
    phrases = vocabulary.phrases
    blank = blank_classifier(syllables, phrases)
    folds = _folds(corpus)
    fold_counts = [Counts.of(fold, syllables, phrases) for fold in folds]
    counts = reduce(add, fold_counts)
    families = family_names(is_bare)
    made_up_folds = [] if made_up is None else _folds(made_up)

    # Each fold is read with the lexicon of the others, so that the classifier learns how far to trust a lexicon.
    lessons: list[Lesson] = []
    random = np.random.default_rng(0)
    for number, (fold, own) in enumerate(zip(folds, fold_counts, strict=True)):
        others = _forgetting_rare_words(counts - own, random)
        syllable_classes = syllable_payloads(syllables, others, is_bare)
        phrase_classes = phrase_payloads(syllables, phrases, others)
        knows_pair = others.phrases.total[: len(blank.pair_weights)] > 0
        lesson = Lesson(fold, syllable_classes, phrase_classes, knows_pair)
        as_made_up = [replace(lesson, corpus=text) for text in made_up_folds[number :: len(folds)]]
        lessons += [*in_both_cases(blank, lesson), *as_made_up]
        for as_written in (lesson, *as_made_up):
            lessons += with_careless_names(as_written, families, random)
    classifier = replace(
        _fit_lessons(blank, lessons, is_poster=False, progress=progress),
        syllable_payloads=syllable_payloads(syllables, counts, is_bare),
        phrase_payloads=phrase_payloads(syllables, phrases, counts),
    )
    return classifier, vocabulary.spellings(corpus, is_mostly_a_word(counts))


def _train_poster(corpus: Corpus, progress: Progress) -> tuple[Classifier, list[str]]:
    progress("counting words")
    vocabulary = Vocabulary.of(corpus, across_symbols=True)
    syllables = np.union1d(vocabulary.syllables, family_names())
    counts = Counts.of(corpus, syllables, vocabulary.phrases)
    blank = replace(
        blank_classifier(syllables, vocabulary.phrases),
        syllable_payloads=syllable_payloads(syllables, counts, is_bare=False),
        phrase_payloads=poster_payloads(vocabulary.phrases.lengths, counts),
    )
    classifier = _fit_lessons(blank, [Lesson.knowing_all(corpus, blank)], is_poster=True, progress=progress)
    return classifier, vocabulary.spellings(corpus, counts.phrases.as_word > 0)


def train(
    sentences: Sequence[str],
    poster_features: bool = False,
    progress: Progress = lambda step: None,
    made_up: Sequence[str] = (),
) -> Model:
    """Trains on lines of underscore text. `poster_features` leaves out everything that Nguyen & Le do not have.

    The full features also learn from the `made_up` lines, in their own case only. Their words stay out of the lexicon.
    """
    progress("scanning")
    corpus = read_corpus(sentences)
    classifiers: tuple[Classifier, ...]
    if poster_features:
        classifier, words = _train_poster(corpus, progress)
        classifiers = (classifier,)
    else:
        extra = Corpus.of(made_up) if made_up else None
        accented, words = _train_full(corpus, extra, False, lambda step: progress(f"with diacritics: {step}"))
        corpus = corpus.without_diacritics()
        extra = extra.without_diacritics() if extra else None
        bare, _ = _train_full(corpus, extra, True, lambda step: progress(f"without diacritics: {step}"))
        classifiers = (accented, bare)
    low_confidence = POSTER_LOW_CONFIDENCE if poster_features else LOW_CONFIDENCE
    about = {"features": "poster" if poster_features else "full", "sentences": len(sentences)}
    return Model(classifiers, "\n".join(sorted(words)).encode(), low_confidence, about)
