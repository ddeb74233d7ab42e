"""`KnownPhrases` reads the classes that training gives, so these hold the two together."""

import pytest

from vws_core import Dictionary
from vws_core.model.known_phrases import KnownPhrases, Met
from vws_core.training.trainer import train

WORD, LONG_WORD, INSIDE_LONG_WORD = "học sinh", "hợp tác xã", "tác xã"
RARE, RECURRING, COMMON, UNMET = "đi chợ", "về nhà", "ăn cơm", "máy bay"


@pytest.fixture(scope="module")
def known():
    uses = {"Hà_Nội": 5, "học_sinh": 5, "hợp_tác_xã": 5, RARE: 2, RECURRING: 10, COMMON: 100}
    return KnownPhrases(train([f"{phrase} , {n} ." for phrase, count in uses.items() for n in range(count)]))


@pytest.mark.parametrize(
    ("phrase", "met"),
    [
        (WORD, Met.AS_WORD),
        (LONG_WORD, Met.AS_WORD),
        (INSIDE_LONG_WORD, Met.INSIDE_WORDS),
        (COMMON, Met.SPLIT_OFTEN),
        (RECURRING, Met.SPLIT_REPEATEDLY),
        (RARE, Met.SPLIT_RARELY),
        (UNMET, Met.NEVER),
    ],
)
def test_a_phrase_is_known_as_the_training_text_used_it(known, phrase, met):
    assert known.how_met(Dictionary([phrase]).hashes)[0] == met


def test_names_are_told_from_other_words(known):
    assert known.is_name(Dictionary(["hà nội", WORD, LONG_WORD, UNMET]).hashes).tolist() == [True, False, False, False]
