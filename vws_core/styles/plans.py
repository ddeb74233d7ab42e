"""What a segmenter needs in order to write each of these styles."""

import re
from functools import cache

import numpy as np

from ..dictionary import Dictionary
from ..kernel.respelling.calls import ASCII_TERMS, FOREIGN, PHOBERT, TERMS, Respeller, build_trie
from ..segmenter import Segmenter
from .splitter import bundled_splitter

_TERM_STYLES = {"search": TERMS, "search-ascii": ASCII_TERMS}


def respelling_for(style: str, segmenter: Segmenter, user_words: Dictionary | None) -> tuple[Respeller, Segmenter]:
    """The style's respeller, and a segmenter whose word lists are spelt like the text that it will be given."""
    if style == "phobert":
        return _shared_respeller(PHOBERT), segmenter
    kind = _TERM_STYLES[style]
    respeller = _shared_respeller(kind)
    dictionary = segmenter.dictionary
    # The classifier knows words without their diacritics, but maximum matching knows only what is written.
    needs_bare_dictionary = kind == ASCII_TERMS and not segmenter.uses_classifier
    if not user_words and not needs_bare_dictionary:
        return respeller, segmenter
    if needs_bare_dictionary:
        dictionary = Dictionary(_as_terms(segmenter.model.lexicon if dictionary is None else dictionary, kind))
    if user_words:
        respeller = _respeller_keeping(user_words, kind)
        user_words = Dictionary(_as_terms(user_words, kind))
    return respeller, Segmenter(segmenter.algorithm, dictionary, user_words, segmenter.model)


@cache
def _shared_respeller(kind: int) -> Respeller:
    if kind == PHOBERT:
        return Respeller(kind)
    splitter = bundled_splitter()
    return Respeller(kind, splitter.trie, splitter.costs)


def _respeller_keeping(words: Dictionary, kind: int) -> Respeller:
    """It splits no syllable of these words, such as a brand's name."""
    pieces = re.findall("[a-z]+", " ".join(_as_terms(words, ASCII_TERMS)))
    splitter = bundled_splitter()
    return Respeller(kind, splitter.trie, splitter.costs, kept=build_trie(dict.fromkeys(pieces, (FOREIGN, 0))))


def _as_terms(words: Dictionary, kind: int) -> list[str]:
    """The words as the segmenter would meet them, with nothing split, and a comma for punctuation inside."""
    knows_nothing = Respeller(kind, build_trie({}), bundled_splitter().costs)
    data = "\n".join(words).encode("utf-8", "surrogatepass")
    respelt, offsets = knows_nothing.respell(data, np.array([0, len(data)], np.int64))
    return [line.strip(" ,\t") for line in respelt[: offsets[-1]].tobytes().decode().split("\n")]
