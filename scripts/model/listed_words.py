"""Gives a model the words, and the pairs of lone words, that its training text lacks."""

from dataclasses import replace
from itertools import compress

import numpy as np

from vws_core import Dictionary, Model
from vws_core.model.classifier import Classifier
from vws_core.model.layout import BOND_SHIFT, CLASS_MASK, SURE, WORD, LongClass, PairClass
from vws_core.text.phrases import Phrases
from vws_core.training.tuning import extended

# A listed word looks like one that the text holds a few times, always joined, with a weak bond.
_PAIR = PairClass.A_RARE_WORD | WORD | 1 << BOND_SHIFT
_IDIOM = LongClass.A_WORD | WORD | SURE


def _with_phrases(classifier: Classifier, phrases: Phrases, pair_payload: int = _PAIR) -> Classifier:
    """A phrase that the classifier has already stays as it is."""
    larger = extended(classifier, classifier.syllable_keys, phrases.select(phrases.firsts()))
    is_new = ~np.isin(larger.phrases.hashes(), classifier.phrases.hashes())
    payloads = np.where(is_new, np.where(larger.phrases.lengths == 2, pair_payload, _IDIOM), larger.phrase_payloads)
    return replace(larger, phrase_payloads=payloads.astype(np.uint8))


def _as_words(classifier: Classifier, words: Dictionary) -> Classifier:
    """A listed pair such as `tâm thu` may be a word less often than it overlaps others, as in `trung_tâm thu`."""
    payloads = classifier.phrase_payloads
    is_listed_pair = np.isin(classifier.phrases.hashes(), words.hashes) & (classifier.phrases.lengths == 2)
    is_ever_a_word = payloads & CLASS_MASK >= PairClass.SELDOM_A_WORD
    return replace(classifier, phrase_payloads=np.where(is_listed_pair & is_ever_a_word, payloads | WORD, payloads))


def with_words(model: Model, words: Dictionary) -> Model:
    accented, bare = model.classifiers
    new = words.phrases.select(~np.isin(words.hashes, accented.phrases.hashes()))
    accented = _as_words(_with_phrases(accented, new), words)
    bare = _with_phrases(bare, new.without_diacritics())
    is_word = np.isin(words.hashes, accented.phrases.hashes()[accented.phrase_payloads & WORD != 0])
    lexicon = sorted([*model.lexicon, *compress(words, is_word & ~np.isin(words.hashes, model.lexicon.hashes))])
    return replace(model, classifiers=(accented, bare), lexicon_text="\n".join(lexicon).encode())


def with_pairs_apart(model: Model, pairs: Dictionary) -> Model:
    """Once the model knows that `sửa chưa` is two words, it does not take that for a misspelt `sửa chữa`."""
    accented, bare = model.classifiers
    return replace(model, classifiers=(_with_phrases(accented, pairs.phrases, PairClass.SPLIT), bare))
