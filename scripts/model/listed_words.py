"""Gives a model words that its training text lacks."""

from dataclasses import replace

import numpy as np

from vws_core import Dictionary, Model
from vws_core.model.classifier import Classifier
from vws_core.model.layout import BOND_SHIFT, SURE, WORD
from vws_core.text.phrases import Phrases
from vws_core.training.lexicon import LONG_WORD, RARE_WORD
from vws_core.training.tuning import extended

# A listed word looks like one that the text holds a few times, always joined, with a weak bond.
_PAIR, _IDIOM = RARE_WORD | WORD | 1 << BOND_SHIFT, LONG_WORD | WORD | SURE


def _with_phrases(classifier: Classifier, phrases: Phrases) -> Classifier:
    """What the text says of a phrase stands."""
    larger = extended(classifier, classifier.syllable_keys, phrases.select(phrases.firsts()))
    is_new = ~np.isin(larger.phrases.hashes(), classifier.phrases.hashes())
    payloads = np.where(is_new, np.where(larger.phrases.lengths == 2, _PAIR, _IDIOM), larger.phrase_payloads)
    return replace(larger, phrase_payloads=payloads.astype(np.uint8))


def with_words(model: Model, words: Dictionary) -> Model:
    accented, bare = model.classifiers
    is_new = ~np.isin(words.hashes, accented.phrases.hashes())
    new = words.phrases.select(is_new)
    classifiers = _with_phrases(accented, new), _with_phrases(bare, new.without_diacritics())
    lexicon = sorted([*model.lexicon, *(word for word, kept in zip(words, is_new, strict=True) if kept)])
    return replace(model, classifiers=classifiers, lexicon_text="\n".join(lexicon).encode())
