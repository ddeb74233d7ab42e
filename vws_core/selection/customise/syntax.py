"""Rules that keep syntax out of the terms, however well its parts keep together.

Reviews and questions repeat a few clauses, such as `pin trâu` and `xem phim`, as faithfully as any term. The classifier
was fitted on calmer text, so in colloquial text it is not left to judge them.
"""

import numpy as np

from ...text.word_classes import WordClass
from .candidates import Clues
from .uses import SampleText, Uses

# Everyday verbs and opinions are 1 to 3.6% of the tokens of news, law and manuals, and 6% or more in chat.
_SHARE_OF_COLLOQUIAL_TEXT = 0.04
# A phrase is loose if other words come inside so large a share of its uses, or if it turns around in so many.
_SHARE_OF_LOOSE_PHRASE = 0.1
_SHARE_OF_LOOSE_CLAUSE = 0.01
_LEAST_USES_APART = 3
# A noun is bound, as `tai` is in `tai nghe`, if so large a share of its uses stand in the phrase.
_SHARE_OF_BOUND_NOUN = 0.3
# A noun is something that the corpus talks about if so large a share of its uses stand before `rất`, `không` and such.
_SHARE_OF_SUBJECT = 0.15
# A phrase is part of something longer if one lone syllable stands beside so large a share of its uses.
_SHARE_OF_FRAGMENT = 0.9
# A word is a name if so large a share of its uses have a capital.
_SHARE_OF_NAME = 0.8


def is_syntax(clues: Clues, uses: Uses, is_new_word: np.ndarray) -> np.ndarray:
    """Word classes mislead, as in `bán đảo`, so they do not count against what is a word on other grounds."""
    reads_as_syntax = _is_noun_phrase(clues)
    if _is_colloquial(uses.text):
        is_clause = _is_activity(clues) | _is_opinion(clues) | _is_subject_and_predicate(clues)
        reads_as_syntax |= is_clause & ~clues["met as a word"]
    is_surely_syntax = _is_loose(clues, uses.aligned.count()) | _is_fragment(clues) | _is_noun_and_name(clues)
    return np.asarray(is_surely_syntax | (reads_as_syntax & ~is_new_word))


def _is_colloquial(text: SampleText) -> bool:
    everyday_words = np.count_nonzero(text.is_lone(WordClass.ACT, WordClass.OPINION))
    return bool(everyday_words >= _SHARE_OF_COLLOQUIAL_TEXT * len(text.tokens))


def _is_noun_phrase(clues: Clues) -> np.ndarray:
    """As `cuốn sách` and `màu xanh` are."""
    is_noun = clues["last is any noun"] | clues["last is classifier"] | clues["last is unlisted"]
    return np.asarray(clues["first is classifier"] & (is_noun | clues["last is quality"]))


def _is_noun_and_name(clues: Clues) -> np.ndarray:
    """As `sông Hồng` and `đảng Cộng hòa` are, whether or not the noun has a capital."""
    ends_in_name = clues["ends in a capital"] + clues["capitals at both ends"] > _SHARE_OF_NAME
    return np.asarray(ends_in_name & (clues["first is any noun"] | (clues["ends in a capital"] > 0)))


def _is_activity(clues: Clues) -> np.ndarray:
    """As `xem phim` and `tắt cái` are."""
    return np.asarray(clues["first is act"] | (clues["first is verb"] & clues["last is classifier"]))


def _is_opinion(clues: Clues) -> np.ndarray:
    """As `chạy êm` and `chắc tay` are, but not `độ bền`."""
    return np.asarray(clues["first is opinion"] | (clues["last is opinion"] & ~clues["first is maker"]))


def _is_subject_and_predicate(clues: Clues) -> np.ndarray:
    """As `máy chạy` and `loa nghe` are."""
    share_as_subject = sum(clues[f"{kind} after its first word"] ** 2 for kind in ("degree", "auxiliary", "having"))
    is_subject = (share_as_subject >= _SHARE_OF_SUBJECT) | clues["first is person"]
    return np.asarray(is_subject & _is_free_before_predicate(clues))


def _is_free_before_predicate(clues: Clues) -> np.ndarray:
    ends_in_predicate = clues["last is act"] | clues["last is verb"] | clues["last is quality"]
    return np.asarray(ends_in_predicate & (clues["share of its first word"] < _SHARE_OF_BOUND_NOUN))


def _is_loose(clues: Clues, uses: np.ndarray) -> np.ndarray:
    """Whether its words come apart or turn around. One that reads as a clause, like `máy nóng`, need do so seldom."""
    share_apart = clues["apart"] ** 2
    uses_apart = np.round(uses * share_apart / (1 - share_apart))
    most_apart = np.where(_is_free_before_predicate(clues), _SHARE_OF_LOOSE_CLAUSE, _SHARE_OF_LOOSE_PHRASE)
    comes_apart = (share_apart > most_apart) & (uses_apart >= _LEAST_USES_APART)
    turns_around = clues["reads as a clause"] & (clues["reversed"] ** 2 > _SHARE_OF_LOOSE_PHRASE)
    return np.asarray(comes_apart | turns_around)


def _is_fragment(clues: Clues) -> np.ndarray:
    share_beside_one = np.maximum(clues["one lone neighbour before"], clues["one lone neighbour after"])
    return np.asarray((share_beside_one >= _SHARE_OF_FRAGMENT) & ~clues["inseparable"])
