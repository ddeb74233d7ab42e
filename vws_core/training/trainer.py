"""Trains a model from labelled sentences, from nothing or from another model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from ..errors import VwsError
from ..formats.gold import require_joins
from ..model import Model
from ..model.classifier import Classifier
from ..model.features import PAIR_TRAITS, SYLLABLE_TRAITS
from ..model.layout import CLASS_MASK, LOWER, UPPER, VIETNAMESE, WORD, bare_keys
from ..text.phrases import Phrases
from .corpus import Corpus
from .counting import Counts, Vocabulary
from .fitting import Examples, FeatureScales, FeatureSpace, Lesson, read_gaps, regression, solve
from .lexicon import (
    COMMON_NAME,
    MOSTLY_CAPITAL,
    english_words,
    family_names,
    phrase_payloads,
    poster_payloads,
    syllable_payloads,
    word_share,
)
from .templates import FULL, POSTER

Progress = Callable[[str], None]
_UNSURE = float(np.log(0.83 / 0.17))
POSTER_LOW_CONFIDENCE = (-_UNSURE, _UNSURE)
# With a lexicon among its features, the classifier is mostly right to join a pair that the lexicon lacks.
LOW_CONFIDENCE = (-_UNSURE, 0.0)
_FOLDS = 5
_RARE, _HIDDEN_SHARE, _CARELESS_SHARE = 20, 0.3, 0.3
# Beyond this many gaps, the ones that a first fit finds easy are sampled, and weighted to make up for it.
_GAPS_IN_FULL = 600_000
_MOST_EXAMPLES = 2_000_000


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


def in_both_cases(classifier: Classifier, lesson: Lesson) -> Iterator[Lesson]:
    """Without capitals a foreign name looks like English, which must not be glued. Only well-known ones stay joined."""
    yield lesson
    corpus = lesson.corpus.lower_cased()
    is_foreign = corpus.kinds & VIETNAMESE == 0
    gaps = np.flatnonzero(corpus.joined & (is_foreign | np.roll(is_foreign, -1)))
    pairs = corpus.phrases_at(gaps, 2)
    name_syllables = classifier.syllable_keys[lesson.syllable_payloads & CLASS_MASK >= MOSTLY_CAPITAL]
    names = classifier.phrases.hashes()[lesson.phrase_payloads & CLASS_MASK == COMMON_NAME]
    is_loanword = (lesson.corpus.types == LOWER) | (np.roll(lesson.corpus.types, -1) == LOWER)
    joined = corpus.joined.copy()
    joined[gaps] = np.isin(pairs.hashes(), names) & np.isin(pairs.keys, name_syllables).reshape(-1, 2).all(axis=1)
    yield replace(lesson, corpus=replace(corpus, joined=joined | (corpus.joined & is_loanword)))


def _with_careless_names(lesson: Lesson, family: np.ndarray, random: np.random.Generator) -> Lesson:
    """Some lines with full names, typed as `Trần văn nam` or `trần văn nam` among other capitals."""
    corpus = lesson.corpus
    is_name = np.isin(corpus.keys, family) & (corpus.word_lengths >= 3) & (np.roll(corpus.types, -2) == UPPER)
    is_name &= random.random(len(corpus)) < _CARELESS_SHARE
    word_of_token = np.cumsum(corpus.word_lengths > 0) - 1
    is_lowered = is_name[corpus.word_lengths > 0][word_of_token] & ~(is_name & (random.random(len(corpus)) < 0.5))
    careless = replace(corpus, kinds=np.where(is_lowered, corpus.lower_cased().kinds, corpus.kinds))
    return replace(lesson, corpus=careless.select(np.logical_or.reduceat(is_name, corpus.lines[:-1])))


def hard_examples(classifier: Classifier, lessons: Sequence[Lesson], adapts: bool) -> Examples:
    """Every gap of a small corpus. Of a large one, mostly those that the classifier is not yet sure of."""
    total = sum(int(lesson.corpus.is_gap.sum()) for lesson in lessons)
    random, parts = np.random.default_rng(0), []
    for lesson in lessons:
        for part in read_gaps(classifier, lesson, np.flatnonzero(lesson.corpus.is_gap), adapts):
            if total > _GAPS_IN_FULL:
                doubt = 1 / (1 + np.exp(np.where(part.joined, part.scores, -part.scores).clip(-30, 30)))
                chance = (30 * doubt).clip(0.02, 1)
                chance *= min(1, _MOST_EXAMPLES / total / chance.mean())
                part = replace(part, importance=1 / chance).select(random.random(len(chance)) < chance)
            parts.append(part)
    return Examples.concatenate(parts)


def _fit(space: FeatureSpace, examples: Examples, strength: float, passes: int) -> Classifier:
    matrix = space.matrix(examples.traits)
    return space.with_weights(solve(regression(strength, passes), matrix, examples.joined, examples.importance))


def _fit_lessons(
    classifier: Classifier, lessons: Sequence[Lesson], is_poster: bool, progress: Progress, label: str
) -> Classifier:
    space = FeatureSpace(classifier, POSTER if is_poster else FULL, FeatureScales())
    strength = 1.0 if is_poster else 0.3
    share = _GAPS_IN_FULL / sum(int(lesson.corpus.is_gap.sum()) for lesson in lessons)
    progress(f"{label}: reading gaps")
    if share < 1:
        random = np.random.default_rng(0)
        sample: list[Examples] = []
        for lesson in lessons:
            gaps = np.flatnonzero(lesson.corpus.is_gap & (random.random(len(lesson.corpus)) < share))
            sample += read_gaps(classifier, lesson, gaps, not is_poster)
        classifier = _fit(space, Examples.concatenate(sample), strength, passes=6)
    examples = hard_examples(classifier, lessons, not is_poster)
    progress(f"{label}: fitting {len(examples.joined):,} gaps")
    return _fit(space, examples, strength, passes=20)


def _with_plain_spellings(syllables: np.ndarray) -> np.ndarray:
    """Spellings that the corpus never has are the best evidence of lost diacritics, so they need entries too."""
    known = np.union1d(syllables, np.append(family_names(), english_words()))
    return np.union1d(known, bare_keys(known))


def _forgetting_rare_words(counts: Counts, random: np.random.Generator) -> Counts:
    """New text has more unknown words than a held-out fold, so some more are hidden while training."""
    total, as_word, _, as_name = counts.phrases
    is_hidden = (as_word > 2 * as_name) & (total <= _RARE) & (random.random(len(total)) < _HIDDEN_SHARE)
    return replace(counts, phrases=counts.phrases * ~is_hidden)


def _train_full(corpus: Corpus, is_bare: bool, progress: Progress) -> tuple[Classifier, list[str]]:
    label = "without diacritics" if is_bare else "with diacritics"
    progress(f"{label}: counting words")
    vocabulary = Vocabulary.of(corpus)
    syllables = vocabulary.syllables if is_bare else _with_plain_spellings(vocabulary.syllables)
    phrases = vocabulary.phrases
    blank = blank_classifier(syllables, phrases)
    # Runs of lines stay together, since neighbours share their rare words.
    line_count = len(corpus.lines) - 1
    fold_of_line = np.arange(line_count) // max(1, min(50, line_count // _FOLDS)) % _FOLDS
    folds = [corpus.select(fold_of_line == fold) for fold in np.unique(fold_of_line)]
    fold_counts = [Counts.of(fold, syllables, phrases) for fold in folds]
    counts = reduce(add, fold_counts)

    # Each fold is read with the lexicon of the others, so that the classifier learns how far to trust a lexicon.
    lessons: list[Lesson] = []
    random = np.random.default_rng(0)
    for fold, own in zip(folds, fold_counts, strict=True):
        others = _forgetting_rare_words(counts - own, random)
        knows_pair = others.phrases[0, : len(blank.pair_weights)] > 0
        payloads = syllable_payloads(syllables, others, is_bare), phrase_payloads(syllables, phrases, others)
        lesson = Lesson(fold, *payloads, knows_pair)
        careless = _with_careless_names(lesson, bare_keys(family_names()) if is_bare else family_names(), random)
        lessons += [*in_both_cases(blank, lesson), *[careless] * bool(len(careless.corpus))]
    classifier = replace(
        _fit_lessons(blank, lessons, False, progress, label),
        syllable_payloads=syllable_payloads(syllables, counts, is_bare),
        phrase_payloads=phrase_payloads(syllables, phrases, counts),
    )
    return classifier, spell(corpus, vocabulary, word_share(counts) >= 0.5)


def _train_poster(corpus: Corpus, progress: Progress) -> tuple[Classifier, list[str]]:
    progress("counting words")
    vocabulary = Vocabulary.of(corpus, across_symbols=True)
    syllables, phrases = np.union1d(vocabulary.syllables, family_names()), vocabulary.phrases
    counts = Counts.of(corpus, syllables, phrases)
    payloads = syllable_payloads(syllables, counts, False), poster_payloads(phrases.lengths, counts)
    blank = replace(blank_classifier(syllables, phrases), syllable_payloads=payloads[0], phrase_payloads=payloads[1])
    lesson = Lesson(corpus, *payloads, np.ones(len(blank.pair_weights), bool))
    classifier = _fit_lessons(blank, [lesson], True, progress, "the poster's features")
    return classifier, spell(corpus, vocabulary, payloads[1] & WORD != 0)


def spell(corpus: Corpus, vocabulary: Vocabulary, chosen: np.ndarray) -> list[str]:
    return list(map(corpus.spelling, vocabulary.examples[chosen], vocabulary.phrases.lengths[chosen].tolist()))


def train(sentences: Sequence[str], poster_features: bool = False, progress: Progress = lambda step: None) -> Model:
    """Trains on lines of underscore text. `poster_features` leaves out everything that Nguyen & Le do not have."""
    progress("scanning")
    corpus = read_corpus(sentences)
    classifiers: tuple[Classifier, ...]
    if poster_features:
        classifier, words = _train_poster(corpus, progress)
        classifiers, low_confidence = (classifier,), POSTER_LOW_CONFIDENCE
    else:
        classifier, words = _train_full(corpus, False, progress)
        classifiers = (classifier, _train_full(corpus.without_diacritics(), True, progress)[0])
        low_confidence = LOW_CONFIDENCE
    about = {"features": "poster" if poster_features else "full", "sentences": len(sentences)}
    return Model(classifiers, "\n".join(sorted(words)).encode(), low_confidence, about)
