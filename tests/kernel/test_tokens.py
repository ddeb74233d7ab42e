import unicodedata

import pytest

from tests.texts import generated
from vws_core.kernel.calls import Rows, scan
from vws_core.model.layout import TYPE_NAMES


def tokens_of(text):
    return scan(Rows.of_one(text.encode("utf-8", "surrogatepass")))


def spelt(text):
    tokens = tokens_of(text)
    return [tokens.spelling(index) for index in range(len(tokens))]


WHOLE = """
    https://example.com/a_b?x=1&y=(2)#z ftp://example.org/tệp.txt www.example.vn example.com.vn example.net/a/b-c
    a.b+c@mail.example.com ten_ho@example.vn @nguoi_dung #hashtag báo-cáo.pdf main.py
    7.350.000 1,5 1,234.56 -5°C +84912345678 37% 5%-10% 10h30 06:45:10 17/9/2025 2026-01-19 1.2.3 192.168.0.1
    90km/h 5.000đ/kg m² 45/2019/QH14 12/2020/TT-BGDĐT 123/QĐ-UBND 29A-123.45 Covid-19 H5N1 C++ C# AT&T TCP/IP
    TP.HCM TP. tp. PGS.TS. ThS. Q.1 U.S.A. v.v. Mr. M'Nông H’Hen don't ki-lô-mét Lê-nin ma_khach_hang __init__
    ... !!! :)) :-( :D =)) ;) <3 ^_^ ^^ 👩‍👩‍👦 👏🏽 🇻🇳 ❤️ 1️⃣ 🏳️‍🌈 🏴󠁧󠁢󠁥󠁮󠁧󠁿 हिन्दी 中文
""".split()


@pytest.mark.parametrize("token", WHOLE)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_token_stays_whole(token, form):
    token = unicodedata.normalize(form, token)
    assert spelt(f"xem {token} nhé") == ["xem", token, "nhé"]
    assert spelt(f"“{token}”, nhé") == ["“", token, "”", ",", "nhé"]


@pytest.mark.parametrize(
    "expected",
    [
        "trương|.|Khách",
        "TRƯƠNG|.|KHÁCH",
        "hoc|.|toi",
        "1998|.|Công",
        "TP.|Hồ",
        "TP.HCM|.",
        "vitamin |C|.",
        "tế|-|xã",
        "Nội|-|Hải",
        "và|/|hoặc",
        "50.000|/|người",
        "lạc|,|mít",
        "nói|:|Dân",
        "sau|:|(|xem|)",
        "(|https://example.com/a|)|.",
        "a@example.com|.",
        "<|p|>|Chính",
        "👏|👏|tốt|🇻🇳|🇺🇸",
        "x|<|30",
        "học|...|sinh",
    ],
)
def test_punctuation_stands_alone(expected):
    assert spelt(expected.replace("|", "")) == [token.strip() for token in expected.split("|")]


@pytest.mark.parametrize(
    "spellings",
    [
        ["hòa", "hoà", "HÒA", "Hoà", "ho\u0300a", "h\u200bòa", "hò\xada"],
        ["đại", "đaị", "Ðại", "ðại", "ĐẠI"],
        ["việt", "vie\u0323\u0302t", "vie\u0302\u0323t", "viê\u0323t", "vịêt"],
        ["kĩ", "kỹ", "KỸ"],
        ["Müller", "mu\u0308ller", "MÜLLER"],
        ["ki-lô-mét", unicodedata.normalize("NFD", "KI-LÔ-MÉT")],
    ],
)
def test_spellings_of_one_syllable_share_a_key(spellings):
    assert len(set(tokens_of(" ".join(spellings)).key)) == 1


def test_different_syllables_have_different_keys():
    syllables = "ma má mà mả mã mạ mâ mă da đa tai tay thui thuy to tô tơ mơn môn 12 21 abcdefghi abcdefghj".split()
    assert len(set(tokens_of(" ".join(syllables)).key)) == len(syllables)


def test_tokens_have_the_posters_types():
    types = [TYPE_NAMES[number] for number in tokens_of("học Học Á UBND 1,5 B52 ?").type]
    assert types == ["LOWER", "UPPER", "UPPER", "ALLUPPER", "NUMBER", "OTHER", "SYMBOL"]


def test_remembered_tokens_equal_freshly_read_ones():
    # The last bytes of a buffer are always read afresh, so padding switches the scanner's memory on.
    for text in generated(2, 4000, longest=12):
        fresh = tokens_of(text).records
        for _ in range(2):
            assert tokens_of(text + "\n" * 100).records[["key", "start", "end", "stage_and_kind"]].tolist() == (
                fresh[["key", "start", "end", "stage_and_kind"]].tolist()
            ), repr(text)
