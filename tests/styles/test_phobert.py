import re
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

OLD_PLACEMENT = re.compile(
    "([oO])([\u0300\u0301\u0303\u0309\u0323])([aeAE])|([uU])([\u0300\u0301\u0303\u0309\u0323])([yY])"
)


def respelt(text):
    """The style's definition, in plain Python."""
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    parts = unicodedata.normalize("NFD", visible)

    def move(found):
        following = parts[found.end() : found.end() + 1] or " "
        first, tone, second = found[0]
        return found[0] if unicodedata.category(following)[0] in "LM" else first + second + tone

    return unicodedata.normalize("NFC", OLD_PLACEMENT.sub(move, parts))


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ủy ban Hòa Bình, #hocsinhgioi!", "Uỷ_ban Hoà_Bình , #hocsinhgioi !"),
        ("SỨC KHỎE\r\n\ufeffthủy\u200b thủ", "SỨC_KHOẺ\r\nthuỷ_thủ"),
        ("hoàn, của, quý, mía", "hoàn , của , quý , mía"),
    ],
)
def test_examples(segmenter, form, text, expected):
    assert segmenter.segment(unicodedata.normalize(form, text), "phobert") == expected


def test_all_five_tones_move(segmenter):
    old = "òa óa ỏa õa ọa òe óe ỏe õe ọe ùy úy ủy ũy ụy".replace(" ", "\n")
    assert segmenter.segment(old, "phobert").split() == "oà oá oả oã oạ oè oé oẻ oẽ oẹ uỳ uý uỷ uỹ uỵ".split()


PIECES = [*"oOuUaeyn òỦọộ_.\n\t\u0300\u0323\u0302\u031b\u200b\u200d\xad\u1100\u1161\u11a8가\u0958\u212b", "học sinh"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join))
def test_it_is_the_tokens_style_respelt(segmenter, text):
    assert segmenter.segment(text, "phobert") == respelt(segmenter.segment(text, "tokens"))


def test_every_character_is_normalised_as_python_does(segmenter):
    assigned = [chr(code) for code in range(sys.maxunicode) if unicodedata.category(chr(code)) not in ("Cn", "Co")]
    for text in (" ".join(assigned), unicodedata.normalize("NFD", " ".join(assigned))):
        assert segmenter.segment(text, "phobert") == respelt(segmenter.segment(text, "tokens"))


def test_invalid_bytes_pass_through(segmenter):
    assert bytes(segmenter.segment_bytes(b"\xff h\xc3\xb2a \xe1\xba", "phobert")) == b"\xff ho\xc3\xa0 \xe1 \xba"
