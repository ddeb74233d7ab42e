import unicodedata

import pytest

from tests.texts import generated
from vws_core import Segmenter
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
    −5 -> --> => ==> <=> >= <= -&gt; :'( &amp;nbsp; &amp;amp; c&amp;ocirc;ng &amp;amp;#7879;
    ... !!! :)) :-( :D =)) ;) <3 ^_^ ^^ 👩‍👩‍👦 👏🏽 🇻🇳 ❤️ 1️⃣ 🏳️‍🌈 🏴󠁧󠁢󠁥󠁮󠁧󠁿 हिन्दी 中文
    °C °F 100⁰C 37,5°C 90° 30℃ 5‰ CO₂ H₂SO₄ C₆H₁₂O₆ Ca(OH)₂ Al2(SO4)3 Ca²⁺ Na⁺ 10⁻³ 10⁶ x⁴ km² µg/m³ m/s² 10^3 C/C++
    mô-đun vắc-xin ăng-ten băng-rôn ô-tô a-xít xi-măng sơ-mi áp-phích vi-rút ra-đi-ô e-mail hip-hop check-in Su-30
    héc-ta xy-lanh Bru-nây 2Pac Vue.component dien-thoai-gia-re top-10 oxi-18
    Ả-rập Bồ-tát LL.M youtu.be/a bit.ly/a 5kg 10h 3in1 8bit 5ha 100k 2tr5 A4 iPhone15
    example.com?ma=27 example.vn/?q=1 example.com/@bep example.com/~an example.com:8080/a example.com#top
    EXAMPLE.COM WWW.EXAMPLE.VN/A Example.Com hoc.mai.vn sinh-vien.edu.vn tin.html @nguyen.van.an an@example.com.au
    https://example.com/@10.5,106.7,15z https://example.org/wiki/TP.Hồ_Chí_Minh https://example.com/v/aB3_
    ASP.NET .NET Node.JS Vue.js V.League K.Marx Ph.D Ph.D. M.Sc No.1 array.length
    c&ocirc;ng Vi&#7879;t Vi&#x1EC7;t &nbsp; &amp; &quot; AT&amp;T R&D _id __len__ học_sinh :3 :v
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
        "xuất|-|kinh",
        "sinh|-|sinh",
        "thao|-|du",
        "tô|-|xe",
        "Nam|-|thế",
        "sao|-|5",
        "kg|-|20",
        "Mã|:|V",
        "điểm |<|3 |là",
        "_|video |mới|_",
        "_id |và |ma_so",
        "https://example.com|:|xem",
        "cứu|-|ứng",
        "dục|-|y",
        "an|-|y",
        "y|-|dược",
        "tin|-|công",
        "XUẤT|-|KINH",
        "nhạc|-|video",
        "Internet|-|viễn",
        "triệu|-|12",
        "8|triệu|-|12|triệu",
        "tuổi|-|5",
        "100|khách",
        "5.000|đồng",
        "2-3|ngày",
        "100|khach",
        "lớp|10",
        "ngày|20/11",
        "Huế|²",
        "Paris|¹²",
        "50%|giảm",
        "a@example.com|.|Chúng",
        "a@example.vn|.|Shop",
        "a@example.com|.|xin",
        "www.example.com|.|Sản",
        "https://example.com|.|Sau",
        "https://example.com/a|.|Cảm",
        "https://example.com|,|đăng",
        "https://example.com/a|,|xem",
        "https://example.com/a|,|www.example.org",
        "example.com|?|Bạn",
        "pin|.|camera",
        "nhanh|.|ship",
        "10|.|camera",
        "ok|.|đc",
        "lượng|:|3",
        "án|:|D",
        "quá|:D",
        "vui|:3",
        "hay|:v",
        "<|3 |tuổi",
        "<|3 |kg",
        "n|<|3",
        "yêu|<3",
        "<3 |nhiều",
        "viên|&nbsp;|đang",
        "&lt;|p",
        "_|thông |báo|_",
        "__|Chú |ý|__",
        "_|iPhone|_",
        "_|camera|_",
        "_|giá |100|_|.",
        "_|https://example.com/a|_",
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
        ["công", "c&ocirc;ng", "C&Ocirc;NG", "c&#244;ng", "c&#xF4;ng"],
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


@pytest.mark.parametrize(
    "expected",
    [
        "có 1_250_000 dân",
        "giá 50_000đ",
        "từ 5_000-10_000 người",
        "dài 384_400,5 km",
        "lỗ -5_000 đồng",
        "lỗ −1_250_000đ",
        "thêm +1_200_000 đồng",
        "gọi +61 412 345 678",
        "gọi +84 912 345 600",
        "gọi 1900 636 099",
        "năm 1900 40_000 người",
        "năm 2020 40_000 người",
        "tháng 5 200 người",
        "gọi 0912 345 678",
        "gọi 090 123 456",
        "gọi +84 912 345 678",
        "có 12 34 và 5 6789",
    ],
)
@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
def test_the_groups_of_one_number_are_one_word(expected, space):
    for algorithm in ("hybrid", "mm"):
        assert Segmenter(algorithm).segment(expected.replace("_", space)) == expected


def test_what_is_remembered_does_not_depend_on_where_it_was_first_seen():
    text = "trừ -12 và triệu-12 cười :D và án:D yêu <3 quá <3 tuổi "
    assert spelt(text * 20) == spelt(text) * 20
