import pickle
import re
import unicodedata

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.corpora import without_diacritics
from tests.texts import RAW
from vws_core import Dictionary, Segmenter


def syllables(segmenter, text, style="search"):
    return segmenter.segment(text, style).replace("_", " ")


def test_the_manuals_example(segmenter):
    text = "Ủy ban Hòa Bình, #hocsinhgioi!"
    assert segmenter.segment(text, "search") == "uỷ_ban hoà_bình hoc_sinh gioi"
    assert segmenter.segment(text, "search-ascii") == "uy_ban hoa_binh hoc_sinh gioi"


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("hocsinh", "hoc_sinh"),
        ("Chúc mừng #TetYeuThuong nhé", "chúc_mừng tet yeu_thuong nhé"),
        ("#TếtYêuThương2024", "tết yêu_thương 2024"),
        ("Xem dien-thoai-gia-re", "xem dien_thoai gia re"),
        ("https://thegioididong.vn/", "https the_gioi di_dong vn"),
        ("Kh&ocirc;ng&nbsp;kh&#237; &amp; x&#10;y", "không_khí x y"),
        ("học, sinh (học) sinh", "học sinh học sinh"),
        ("Học_sinh 😀\r\n\n...\nxong.", "học_sinh\r\n\n\nxong"),
    ],
)
def test_terms(segmenter, text, terms):
    assert segmenter.segment(text, "search") == terms


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("facebook camera banana Pokémon smartphone", "facebook camera banana pokémon smartphone"),
        ("muabanlaptop nghiêng quáaaa", "mua ban laptop nghiêng quáaaa"),
        ("sinhvienvn banhangtp minhkthich", "sinh vien vn ban hang tp minh k thich"),
        ("sekoan xanhla html vnexpress", "se ko an xanh la html vnexpress"),
        ("1.000,5 đ; H5N1, 50kg, COVID-19, iPhone15 don't", "1.000,5 đ h5n1 50kg covid 19 iphone 15 dont"),
        ("đaị hòan qùa gía cuả khỏe ngòai ngươì Ðà", "đại hoàn quà giá của khoẻ ngoài người đà"),
        ("𝐒𝐀𝐋𝐄 ｍ² Привет हिन्दी 한국", "sale m2 привет हिन्दी 한국"),
    ],
)
def test_spelling(segmenter, text, expected):
    assert syllables(segmenter, text) == expected


PIECES = [*RAW[0].split(), *" _-.,#'\n\t\u200b\u0301😀5", " ", " ", "hocsinh", "Hòa", "đường", "camera", "é", "ß"]
texts = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


@settings(derandomize=True, deadline=None)
@given(texts, st.sampled_from(["search", "search-ascii"]))
def test_terms_are_clean_and_do_not_depend_on_case_or_form(segmenter, text, style):
    terms = segmenter.segment(text, style)
    for same in (text.upper(), text.title(), unicodedata.normalize("NFD", text), unicodedata.normalize("NFC", text)):
        assert segmenter.segment(same, style) == terms
    assert terms == unicodedata.normalize("NFC", terms.lower())
    assert terms.count("\n") == text.count("\n")
    for line in filter(None, terms.split("\n")):
        assert all(re.fullmatch(r"(?:[^\W_]|\u0301|(?<=\d)[.,](?=\d))+", piece) for piece in re.split("[ _]", line))


@pytest.mark.parametrize("text", RAW)
def test_a_query_finds_the_same_terms_without_its_diacritics(segmenter, text):
    terms = segmenter.segment(text, "search-ascii")
    assert terms.isascii()
    assert segmenter.segment(without_diacritics(text), "search-ascii") == terms


@pytest.mark.parametrize("style", ["search", "search-ascii"])
def test_user_words_win_and_are_never_split(style):
    segmenter = pickle.loads(pickle.dumps(Segmenter(user_words=["TheGioiDiDong", "Trà sữa nướng", "Wi-Fi chùa"])))
    expected = "thegioididong vn trà_sữa_nướng wi_fi_chùa"
    terms = segmenter.segment("thegioididong.vn: trà sữa nướng, wi-fi chùa", style)
    assert terms == (expected if style == "search" else without_diacritics(expected))


def test_maximum_matching_finds_its_dictionary_without_diacritics():
    assert (
        Segmenter("rmm", Dictionary(["học sinh", "sinh học"])).segment("Học sinh học", "search-ascii") == "hoc sinh_hoc"
    )
    assert Segmenter("mm").segment("Học sinh", "search-ascii") == "hoc_sinh"


@pytest.mark.parametrize("style", ["phobert", "search", "search-ascii"])
@pytest.mark.parametrize("threads", [1, 2])
def test_every_container_gives_what_one_text_does(segmenter, style, threads):
    rows = [*RAW, None, "", "!", "#hocsinh hòa"] * 1000
    expected = [None if row is None else segmenter.segment(row, style) for row in rows[:12]] * 1000
    assert segmenter.segment_batch(rows, style, threads) == expected
    assert segmenter.segment_batch(pa.array(rows)[5:], style, threads).to_pylist() == expected[5:]
    assert segmenter.segment_batch(pl.Series(rows), style, threads).to_list() == expected
    assert segmenter.segment_batch(pd.Series(rows, dtype=object), style, threads).tolist() == expected
    assert segmenter.segment_batch([], style) == []


@pytest.mark.parametrize(
    ("unit", "term"), [("a.", "a"), ("\u0958 ", "\u0915\u093c"), ("\ufb03 ", "ffi"), ("#hocsinh", "hoc sinh")]
)
def test_text_that_grows_or_has_no_spaces_gets_its_room(segmenter, unit, term):
    assert syllables(segmenter, unit * 50_000) == " ".join([term] * 50_000)
