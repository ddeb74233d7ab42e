"""Adapts a trained model to more labelled text. Its weights are the prior, so what the text lacks is kept."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from ..dictionary import Dictionary
from ..errors import VwsError
from ..model.classifier import Classifier
from ..model.file import FORMAT_VERSION, Model
from ..model.layout import SURE, WORD
from ..text.phrases import Phrases, places_in
from .corpus import Corpus
from .counting import Counts, Vocabulary
from .fitting import FeatureScales, FeatureSpace, Lesson, regression, solve
from .lessons import hard_examples, in_both_cases
from .lexicon import is_mostly_a_word
from .templates import FULL
from .trainer import Progress, read_corpus

# Chosen by cross-validation on UD-VTB.
SCALES = FeatureScales(syllable=0.4, pair=2.5, neighbouring_pair=0.5, template=0.2)
# Without diacritics, `yeu thuong` is both `yêu thương` and `yếu thường`, so one label says less about a pair.
_BARE_SCALES = replace(SCALES, pair=1.0)
STRENGTH = 1.0
_PASSES = 50
_ANCHORS = 500
_ANCHOR_SCORE = 1.0
_ANCHOR_IMPORTANCE = 100.0
_PRIOR_SCALE = 0.25
_CASES = 2  # Each gap is read as written and in lower case, and counts once in all.


def extended(base: Classifier, syllables: np.ndarray, phrases: Phrases) -> Classifier:
    """The classifier with blank entries for the syllables and phrases that it lacks."""
    syllables = np.setdiff1d(syllables, base.syllable_keys)
    new = phrases.select(places_in(base.phrases.hashes(), phrases.hashes()) < 0)
    pairs = new.select(new.lengths == 2)
    longer = new.select(new.lengths > 2)
    # A new syllable starts from the weights of an unknown one.
    unknown = np.repeat(base.syllable_weights[:1], len(syllables), axis=0)
    return Classifier(
        np.append(base.syllable_keys, syllables),
        np.pad(base.syllable_payloads, (0, len(syllables))),
        np.concatenate([base.syllable_weights, unknown]),
        Phrases.concatenate([pairs, base.phrases, longer]),
        np.pad(base.phrase_payloads, (len(pairs), len(longer))),
        np.pad(base.pair_weights, ((len(pairs), 0), (0, 0))),
        base.template_weights,
    )


def _with_labelled_words(classifier: Classifier, counts: Counts) -> np.ndarray:
    """Phrase payloads in which the labelled text overrules the dictionary flags. The old flag has half a vote."""
    total, as_word, _, as_name, as_several_words = counts.phrases
    payloads = classifier.phrase_payloads
    was_word = payloads & WORD != 0
    was_sure = payloads & SURE != 0
    is_long = classifier.phrases.lengths > 2
    is_word = as_word + 0.5 * was_word > as_several_words + 0.5 * ~was_word
    is_sure = is_word & is_long & (as_word == total) & (was_sure | (as_word > 2 * as_name))
    without_flags = payloads & ~(WORD | SURE * is_long)  # In a pair, the bit of SURE belongs to the bond.
    return np.asarray(without_flags | WORD * is_word | SURE * is_sure, np.uint8)


def _tune(
    base: Classifier, corpus: Corpus, vocabulary: Vocabulary, made_up: Sequence[Corpus], scales: FeatureScales
) -> Classifier:
    classifier = extended(base, vocabulary.syllables, vocabulary.phrases)
    lessons = list(in_both_cases(classifier, Lesson.knowing_all(corpus, classifier)))
    lessons += [Lesson.knowing_all(text, classifier) for text in made_up]
    examples = hard_examples(classifier, lessons, adapts=True)
    space = FeatureSpace(classifier, FULL, scales)

    # scikit-learn has no offsets, so the old score is a feature. Made-up gaps that have only that feature, and
    # are joined as often as it predicts, hold its weight near 1 however little text there is.
    chance = 1 / (1 + np.exp(-_ANCHOR_SCORE))
    anchors = np.arange(_ANCHORS) < chance * _ANCHORS
    features = space.matrix(examples.traits)
    features.resize(features.shape[0] + _ANCHORS, features.shape[1])
    old_scores = np.append(examples.scores, np.full(_ANCHORS, _ANCHOR_SCORE)) * _PRIOR_SCALE
    coefficients = solve(
        regression(STRENGTH, _PASSES),
        sparse.hstack([features, sparse.csr_matrix(old_scores[:, None])], format="csr"),
        np.append(examples.joined, anchors),
        np.append(examples.importance / _CASES, np.full(_ANCHORS, _ANCHOR_IMPORTANCE)),
    )
    tuned = space.with_weights(coefficients[:-1], keep=coefficients[-1] * _PRIOR_SCALE)
    counts = Counts.of(corpus, classifier.syllable_keys, classifier.phrases)
    return replace(tuned, phrase_payloads=_with_labelled_words(classifier, counts))


def _lexicon(base: Model, corpus: Corpus, vocabulary: Vocabulary, tuned: Classifier) -> bytes:
    is_new = is_mostly_a_word(Counts.of(corpus, vocabulary.syllables, vocabulary.phrases))
    candidates = Dictionary([*base.lexicon, *vocabulary.spellings(corpus, is_new)])
    is_word = np.isin(candidates.hashes, tuned.phrases.hashes()[tuned.phrase_payloads & WORD != 0])
    return "\n".join(sorted(word for word, kept in zip(candidates, is_word, strict=True) if kept)).encode()


def tune(
    base: Model, sentences: Sequence[str], progress: Progress = lambda step: None, made_up: Sequence[str] = ()
) -> Model:
    """The base model, adapted to lines of underscore text. The words of `made_up` lines stay out of the lexicon."""
    if not base.adapts_to_spelling:
        raise VwsError("a model with the poster's features alone cannot be a starting point")
    progress("scanning")
    corpus = read_corpus(sentences)
    progress("with diacritics: fitting")
    vocabulary = Vocabulary.of(corpus)
    extra = [Corpus.of(made_up)] if made_up else []
    accented = _tune(base.classifiers[0], corpus, vocabulary, extra, SCALES)
    progress("without diacritics: fitting")
    bare_extra = [text.without_diacritics() for text in extra]
    stripped = corpus.without_diacritics()
    bare = _tune(base.classifiers[1], stripped, Vocabulary.of(stripped), bare_extra, _BARE_SCALES)
    about = {"features": "full", "sentences": len(sentences), "started_from": dict(base.about)}
    lexicon = _lexicon(base, corpus, vocabulary, accented)
    return replace(base, classifiers=(accented, bare), lexicon_text=lexicon, about=about, version=FORMAT_VERSION)
