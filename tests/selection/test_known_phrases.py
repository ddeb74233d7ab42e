"""`KnownPhrases` reads the classes that training gives, so these hold the two together."""

import pytest

from vws_core import Dictionary
from vws_core.selection.known_phrases import KnownPhrases
from vws_core.training.trainer import train

WORD, LONG_WORD, INSIDE_LONG_WORD = "học sinh", "hợp tác xã", "tác xã"
RARE, RECURRING, COMMON, UNMET = "đi chợ", "về nhà", "ăn cơm", "máy bay"


@pytest.fixture(scope="module")
def knowledge():
    uses = {"học_sinh": 5, "hợp_tác_xã": 5, RARE: 2, RECURRING: 10, COMMON: 100}
    return KnownPhrases(train([f"{phrase} , {n} ." for phrase, count in uses.items() for n in range(count)]))


@pytest.mark.parametrize(
    ("phrase", "is_met", "is_word", "has_no_opinion", "counts_against_a_list"),
    [
        (WORD, True, True, False, False),
        (LONG_WORD, True, True, False, False),
        (INSIDE_LONG_WORD, True, False, False, True),
        (COMMON, True, False, False, True),
        (RECURRING, True, False, True, True),
        (RARE, True, False, True, False),
        (UNMET, False, False, True, False),
    ],
)
def test_a_phrase_is_known_as_the_training_text_used_it(
    knowledge, phrase, is_met, is_word, has_no_opinion, counts_against_a_list
):
    words = Dictionary([phrase])
    assert knowledge.has_met(words.hashes)[0] == is_met
    assert knowledge.has_met_as_word(words.hashes)[0] == is_word
    assert knowledge.has_no_opinion(words.hashes)[0] == has_no_opinion
    assert (knowledge.trust(words, 0, 1) < 1) == counts_against_a_list
