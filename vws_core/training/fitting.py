"""Logistic regression over the traits that the kernel reports, and its weights back into a classifier."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from ..kernel.calls import Plan, describe
from ..model.classifier import Classifier, quantise
from ..model.features import PAIR_TRAITS, SYLLABLE_TRAITS, TRAITS
from ..model.layout import ACCENTED, SCALE
from .corpus import Corpus
from .templates import Template

_SYLLABLES = len(SYLLABLE_TRAITS)
_PAIRS = len(PAIR_TRAITS)
# The kernel reports a gap's syllables, then its pairs, then the traits of templates. Features keep that order.
_SYLLABLE_COLUMNS = slice(0, _SYLLABLES)
_PAIR_COLUMNS = slice(_SYLLABLES, _SYLLABLES + _PAIRS)
_COLUMN = {name: column for column, name in enumerate(TRAITS)}
_GAPS_AT_ONCE = 500_000
_ROWS_IN_CACHE = 1 << 14
_NO_FEATURE = -1


@dataclass(frozen=True)
class Lesson:
    """Some labelled text, and what the classifier may know while it reads that text."""

    corpus: Corpus
    syllable_payloads: np.ndarray
    phrase_payloads: np.ndarray
    knows_pair: np.ndarray

    @classmethod
    def knowing_all(cls, corpus: Corpus, classifier: Classifier) -> "Lesson":
        knows_pair = np.ones(len(classifier.pair_weights), bool)
        return cls(corpus, classifier.syllable_payloads, classifier.phrase_payloads, knows_pair)


@dataclass(frozen=True)
class Examples:
    """Gaps. Syllable and pair traits count a classifier's own rows, from 1; 0 is unknown."""

    traits: np.ndarray
    scores: np.ndarray
    joined: np.ndarray
    importance: np.ndarray

    def select(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.traits[chosen], self.scores[chosen], self.joined[chosen], self.importance[chosen])

    @classmethod
    def concatenate(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__dataclass_fields__))


def read_gaps(classifier: Classifier, lesson: Lesson, gaps: np.ndarray, adapts: bool) -> Iterator[Examples]:
    known = replace(classifier, syllable_payloads=lesson.syllable_payloads, phrase_payloads=lesson.phrase_payloads)
    compiled = replace(known, pair_weights=known.pair_weights * lesson.knows_pair[:, None]).compiled
    plan = Plan(adapts_to_spelling=adapts)
    compiled.install(plan, ACCENTED)

    # The kernel reports slots of its tables, which differ from one lesson to the next.
    syllable_rows = np.zeros(len(compiled.syllables), np.int32)
    pair_rows = np.zeros(len(compiled.phrases), np.int32)
    syllable_rows[compiled.syllable_numbers] = np.arange(len(compiled.syllable_numbers))
    pair_rows[compiled.pair_slots] = np.arange(1, len(compiled.pair_slots) + 1) * lesson.knows_pair
    corpus = lesson.corpus
    for some in np.array_split(gaps, len(gaps) // _GAPS_AT_ONCE + 1):
        traits, scores = describe(plan, ACCENTED, corpus.keys, corpus.kinds, corpus.lines, some)
        slots, is_caseless = np.divmod(traits[:, _SYLLABLE_COLUMNS], 2)
        traits[:, _SYLLABLE_COLUMNS] = 2 * syllable_rows[slots] + is_caseless
        traits[:, _PAIR_COLUMNS] = pair_rows[traits[:, _PAIR_COLUMNS]]
        yield Examples(traits, scores / SCALE, corpus.joined[some], np.ones(len(some)))


@dataclass(frozen=True)
class FeatureScales:
    """Each kind of feature's value when it fires. The larger, the less its weights are held back."""

    syllable: float = 1.0
    pair: float = 1.0
    neighbouring_pair: float = 1.0
    template: float = 1.0


class FeatureSpace:
    """Numbers every weight of a classifier: syllable rows, pair rows, then each template's features."""

    def __init__(self, classifier: Classifier, templates: Sequence[Template], scales: FeatureScales) -> None:
        self._classifier = classifier
        self._templates = templates
        sizes = [
            classifier.syllable_weights.size,
            classifier.pair_weights.size,
            *(t.features.size for t in templates),
        ]
        self._starts = np.cumsum([0, *sizes])
        pair_scales = [scales.pair if name == "f0_f1" else scales.neighbouring_pair for name in PAIR_TRAITS]
        self._scales = np.concatenate(
            [
                np.full(sizes[0], scales.syllable),
                np.tile(pair_scales, len(classifier.pair_weights)),
                np.full(sum(sizes[2:]), scales.template),
            ]
        )

    def matrix(self, traits: np.ndarray) -> sparse.csr_matrix:
        columns = np.empty((len(traits), _SYLLABLES + _PAIRS + len(self._templates)), np.int32)
        for first in range(0, len(traits), _ROWS_IN_CACHE):
            block = slice(first, first + _ROWS_IN_CACHE)
            self._fill(columns[block], traits[block])
        fires = columns != _NO_FEATURE
        indexes = columns[fires]
        row_starts = np.append(0, np.cumsum(fires.sum(axis=1))).astype(np.int32)
        return sparse.csr_matrix((self._scales[indexes], indexes, row_starts), (len(traits), self._starts[-1]))

    def _fill(self, columns: np.ndarray, traits: np.ndarray) -> None:
        """Writes the number of the feature that each syllable, pair and template fires."""
        _, pairs_start, *template_starts, _ = self._starts
        columns[:, _SYLLABLE_COLUMNS] = traits[:, _SYLLABLE_COLUMNS] * _SYLLABLES + np.arange(_SYLLABLES)
        pairs = traits[:, _PAIR_COLUMNS]
        pair_features = pairs_start + (pairs - 1) * _PAIRS + np.arange(_PAIRS)
        columns[:, _PAIR_COLUMNS] = np.where(pairs > 0, pair_features, _NO_FEATURE)
        for place, (template, start) in enumerate(zip(self._templates, template_starts, strict=True)):
            features = template.features[tuple(traits[:, _COLUMN[axis]] for axis in template.axes)]
            columns[:, _PAIR_COLUMNS.stop + place] = np.where(features >= 0, start + features, _NO_FEATURE)

    def with_weights(self, coefficients: np.ndarray, keep: float = 0.0) -> Classifier:
        """The classifier with these weights added to `keep` times its own."""
        old = self._classifier
        syllables, pairs, *rest = np.split(coefficients * self._scales * SCALE, self._starts[1:-1])
        templates = {axes: keep * weights for axes, weights in old.template_weights.items() if keep}
        for template, weights in zip(self._templates, rest, strict=True):
            added = np.where(template.features >= 0, weights[template.features], 0)
            templates[template.axes] = templates.get(template.axes, 0) + added
        return replace(
            old,
            syllable_weights=quantise(keep * old.syllable_weights + syllables.reshape(old.syllable_weights.shape)),
            pair_weights=quantise(keep * old.pair_weights + pairs.reshape(old.pair_weights.shape)),
            template_weights={axes: quantise(weights) for axes, weights in templates.items()},
        )


def regression(strength: float, passes: int) -> LogisticRegression:
    """L2-regularised, by LIBLINEAR's dual solver, which is the quick one for many sparse features."""
    return LogisticRegression(
        C=strength, solver="liblinear", dual=True, fit_intercept=False, max_iter=passes, random_state=0
    )


def solve(
    model: LogisticRegression, matrix: sparse.csr_matrix, joined: np.ndarray, importance: np.ndarray
) -> np.ndarray:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # The passes are limited on purpose.
        return model.fit(matrix, joined, importance).coef_[0]
