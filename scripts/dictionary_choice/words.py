"""Counts the words of labelled text, and hides words from a model."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np

from vws_core import Dictionary, Model
from vws_core.model.classifier import Classifier
from vws_core.text.phrases import Phrases

_MOST_SYLLABLES = 8


def words_in(lines: Iterable[str]) -> Counter[str]:
    """The uses of each word of two or more syllables, in lower case."""
    counts = Counter(re.findall(r"\w+", "\n".join(lines).lower()))
    return Counter({word: uses for word, uses in counts.items() if 0 < word.count("_") < _MOST_SYLLABLES})


def outside(dictionary: Dictionary, words: Iterable[str]) -> list[str]:
    words = list(words)
    return list(compress(words, ~dictionary.holds(words)))


def without_words(model: Model, words: Dictionary) -> Model:
    """As if the model had never met them: no lexicon entry, and no weights for them as bigrams."""

    def forgetting(classifier: Classifier, phrases: Phrases) -> Classifier:
        kept = ~np.isin(classifier.phrases.hashes(), phrases.hashes())
        return replace(
            classifier,
            phrases=classifier.phrases.select(kept),
            phrase_payloads=classifier.phrase_payloads[kept],
            pair_weights=classifier.pair_weights[kept[: len(classifier.pair_weights)]],
        )

    spellings = (words.phrases, words.phrases.without_diacritics())
    lexicon = outside(words, model.lexicon)
    classifiers = tuple(map(forgetting, model.classifiers, spellings))
    return replace(model, classifiers=classifiers, lexicon_text="\n".join(lexicon).encode())
