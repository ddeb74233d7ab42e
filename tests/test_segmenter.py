import pickle
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scripts.corpora import SPELLINGS
from tests.texts import CASES, FRAGMENTS, LABELLED, RAW, generated
from vws_core import Dictionary, Segmenter, VwsError
from vws_core.options import ALGORITHMS


def passes(case):
    if "sentences" in case:
        return Segmenter().sentences(case["text"]) == case["sentences"]
    words = [" ".join(word.split()) for word in Segmenter(user_words=case.get("user_words")).words(case["text"])]
    remaining = iter(words)
    return all(word in remaining for word in case["words"]) and not set(words) & set(case.get("not_words", ()))


@pytest.mark.parametrize("case", [case for case in CASES if case["gate"]], ids=lambda case: case["kind"])
def test_every_gated_case_passes(case):
    assert passes(case)


def test_nine_in_ten_of_the_other_cases_pass():
    results = [passes(case) for case in CASES if not case["gate"]]
    assert sum(results) >= 0.9 * len(results)


def test_the_four_forms_of_one_result(segmenter):
    text = "Học  sinh đọc báo, rồi\tvề.\r\nCảm ơn!"
    assert segmenter.segment(text) == "Học_sinh đọc báo, rồi\tvề.\r\nCảm_ơn!"
    assert segmenter.segment(text, style="tokens") == "Học_sinh đọc báo , rồi về .\r\nCảm_ơn !"
    assert segmenter.words(text)[:4] == ["Học  sinh", "đọc", "báo", ","]
    assert segmenter.spans(text)[:4] == [(0, 9), (10, 13), (14, 17), (17, 18)]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(st.one_of(st.sampled_from(FRAGMENTS), st.characters()), max_size=80).map("".join))
def test_for_any_string_spans_rise_and_slice_back_to_the_words(segmenter, text):
    spans, words = segmenter.spans(text), segmenter.words(text)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert [text[start:end] for start, end in spans] == words
    assert all(word == word.strip() and len(word.splitlines()) == 1 for word in words)
    left_out = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert all(letter.isspace() or unicodedata.category(letter) == "Cf" for letter in left_out)
    assert re.sub(r"[\s_]", "", segmenter.segment(text)) == re.sub(r"[\s_]", "", text)
    assert len(segmenter.segment(text, "tokens").split()) == len(words)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_spellings_keep_their_words(segmenter, spelling):
    respell = SPELLINGS[spelling]
    assert [segmenter.segment(respell(line).replace("_", " ")) for line in LABELLED] == list(map(respell, LABELLED))


@pytest.mark.parametrize(
    "labelled",
    [
        "Tổng_thống Mỹ Barack_Obama đang thăm Việt_Nam .",
        "Chủ_tịch tỉnh Quảng_Nam Lê_Minh_Khoa đã phát_biểu .",
        "Anh Khôi gặp chị Nguyễn_Thị_Hoàng_Mai .",
        "Người Do_Thái đã đến phố Hàng_Mành và tỉnh Hồ_Bắc .",
        "Giám_đốc Vinatex Kiều_Hữu_Hiếu đã phát_biểu .",
        "Hôm_qua Lan gặp nguyễn_thị_hương ở chợ .",
        "the quick brown fox can do it so that man may be on time",
        "He can sing a song on the long bus trip , and then hang the map .",
        "Tôi đang học machine learning ở thư_viện .",
    ],
)
def test_names_in_a_row_stay_apart_and_english_is_not_glued(segmenter, labelled):
    assert segmenter.segment(labelled.replace("_", " ")) == labelled


@pytest.mark.parametrize(
    "labelled", ["Họ cung_cấp giải_pháp hóa_đơn điện_tử .", "Sinh_viên có nhiều thời_gian thực_hành ."]
)
def test_a_longer_word_across_two_does_not_glue_them(segmenter, labelled):
    for respell in (str, str.lower):
        assert segmenter.segment(respell(labelled).replace("_", " ")) == respell(labelled)


def test_a_syllable_between_two_spellings_goes_to_one_word(segmenter):
    assert segmenter.segment("xuất khẩu thủy sản sang Nhat Ban") == "xuất_khẩu thủy_sản sang Nhat_Ban"


def test_a_line_longer_than_the_window_keeps_its_words(segmenter):
    for unit in ("Công_nhân đang sản_xuất xi_măng và ", "Ở Hà_Nội , sinh_viên đi học . "):
        labelled = unit * 9000
        raw = labelled.replace("_", " ")
        assert segmenter.segment(raw) == labelled
        assert segmenter.segment(raw, "tokens") == labelled.strip()
        assert [raw[start:end] for start, end in segmenter.spans(raw)] == segmenter.words(raw)


def test_mm_and_rmm_settle_an_overlap_from_opposite_ends():
    words = Dictionary(["học sinh", "sinh học"])
    assert Segmenter("mm", words).segment("học sinh học, công nhân") == "học_sinh học, công nhân"
    assert Segmenter("rmm", words).segment("học sinh học, công nhân") == "học sinh_học, công nhân"
    assert Segmenter("mm", Dictionary()).segment("học sinh") == "học sinh"
    assert Segmenter("mm").segment("học sinh") == "học_sinh"


def test_a_dictionary_is_evidence_for_the_classifier(segmenter):
    text, with_terms = (
        "Học sinh học chuỗi băm và đi về.",
        Segmenter(dictionary=Dictionary(["chuỗi băm", "sinh học"])),
    )
    assert segmenter.segment(text) == "Học_sinh học chuỗi băm và đi về."
    assert with_terms.segment(text) == "Học_sinh học chuỗi_băm và đi về."
    assert "chuoi_khoi" in with_terms.segment("nghien cuu ve chuoi khoi")


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_user_words_always_win(algorithm):
    custom = Segmenter(algorithm, user_words=["sinh hoà", "Bà Rịa - Vũng Tàu", "Yahoo!", "a.*b", "viện"])
    assert custom.words("học SINH HÒA bình") == ["học", "SINH HÒA", "bình"]
    assert custom.segment("ở Bà Rịa - Vũng Tàu", "tokens") == "ở Bà_Rịa_-_Vũng_Tàu"
    assert custom.segment("Yahoo! bệnh viện", "tokens") == "Yahoo! bệnh viện"
    assert custom.words("sinh hoàn; sinh\nhoà") == ["sinh", "hoàn", ";", "sinh", "hoà"]


def test_user_words_belong_to_one_segmenter(segmenter):
    Segmenter(user_words=["đi về"]).segment("đi về")
    assert segmenter.segment("tôi đi về") == "tôi đi về"


TEXTS, SEGMENTED = [RAW[0], None, "", RAW[1]], [LABELLED[0], None, "", LABELLED[1]]


@pytest.mark.parametrize("threads", [1, -1])
@pytest.mark.parametrize(
    "wrap",
    [
        list,
        pa.array,
        lambda rows: pa.array(rows, pa.large_string()),
        lambda rows: pa.array(["x", None, *rows, "y"])[2:-1],
        lambda rows: pa.chunked_array([rows[:1], [], rows[1:]], pa.string()),
        lambda rows: pl.Series("text", rows),
        *(
            lambda rows, dtype=dtype: pd.Series(rows, [9, 7, 7, 1], dtype, "text")
            for dtype in (None, object, "string[python]", "string[pyarrow]", pd.ArrowDtype(pa.string()))
        ),
    ],
)
def test_a_batch_comes_back_as_the_same_kind(segmenter, wrap, threads):
    result, expected = segmenter.segment_batch(wrap(TEXTS), threads=threads), wrap(SEGMENTED)
    assert type(result) is type(expected)
    assert result == expected if isinstance(result, list) else result.equals(expected)


def test_other_arrow_layouts_and_empty_batches_work(segmenter):
    assert segmenter.segment_batch(pa.array(TEXTS).dictionary_encode()).to_pylist() == SEGMENTED
    assert segmenter.segment_batch(pa.array(TEXTS, pa.string_view())).to_pylist() == SEGMENTED
    assert segmenter.segment_batch([]) == []
    assert segmenter.segment_batch([None, float("nan")]) == [None, None]
    assert segmenter.words_batch(pa.chunked_array([], pa.string())).to_pylist() == []
    assert segmenter.segment_batch(["học sinh \ud83d\ude00", None]) == ["học_sinh \ud83d\ude00", None]


@pytest.mark.parametrize("threads", [1, 3])
def test_batches_equal_single_calls(segmenter, threads):
    texts = [text.replace("\ud800", "") for text in generated(3, 3000)] + ["học   sinh"]
    for style in ("inline", "tokens"):
        singles = [segmenter.segment(text, style) for text in texts]
        assert segmenter.segment_batch(texts, style, threads) == singles
        assert segmenter.segment_batch(pa.array(texts * 3)[1:], style, threads).to_pylist() == (singles * 3)[1:]
    assert segmenter.words_batch([*texts, None], threads).to_pylist() == [*map(segmenter.words, texts), None]
    spans = [
        [(span["start"], span["end"]) for span in row] for row in segmenter.spans_batch(texts, threads).to_pylist()
    ]
    assert spans == list(map(segmenter.spans, texts))


def test_every_character_survives_a_list(segmenter):
    texts = ["".join(map(chr, range(first, first + 0x100))) for first in range(0, 0x110000, 0x100)]
    texts = [f"{text} học sinh a_b" for text in texts]
    for style in ("inline", "tokens"):
        assert segmenter.segment_batch(texts, style) == [segmenter.segment(text, style) for text in texts]


def test_a_segmenter_survives_pickling():
    custom = pickle.loads(pickle.dumps(Segmenter("rmm", Dictionary(["học sinh", "sinh học"]), ["đi về"])))
    assert custom.segment("học sinh học đi về") == "học sinh_học đi_về"
    assert len(pickle.dumps(Segmenter())) < 1000


def test_threads_share_segmenters(segmenter):
    jobs = [(one, text) for text in generated(4, 2000) for one in (segmenter, Segmenter("mm"))]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda job: job[0].segment(job[1]), jobs)) == [one.segment(text) for one, text in jobs]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda s: Segmenter("crf"), "unknown algorithm 'crf'"),
        (lambda s: s.segment("a", style="x"), "unknown style 'x'"),
        (lambda s: s.segment_batch("một câu"), "list of texts"),
        (lambda s: s.segment_batch([1, 2]), "only strings"),
        (lambda s: s.segment_batch(pa.array([1])), "int64"),
        (lambda s: s.segment_batch(["a"], threads=0), "threads"),
        (lambda s: Segmenter(user_words="trà sữa"), "list of words"),
        (lambda s: s.words(None), "must be a str"),
        (lambda s: s.segment_bytes("một câu"), "must be bytes"),
        (lambda s: s.segment_batch(5), "list of texts"),
        (lambda s: s.words_batch(["a"], threads="2"), "threads"),
        (lambda s: s.segment("a", ["tokens"]), "unknown style"),
        (lambda s: s.segment_batch({"text": ["một câu"]}), "one of its columns"),
        (lambda s: s.segment_batch(pd.DataFrame({"text": ["một câu"]})), "one of its columns"),
        (lambda s: s.words_batch(["\ud800"]), "lone surrogate"),
        (lambda s: Dictionary.load(None), "a str or a Path"),
        (lambda s: Dictionary.from_bytes("học sinh"), "must be bytes"),
        (lambda s: Dictionary(["học sinh"]).holds("học sinh"), "list of strings"),
        (lambda s: Dictionary([1]), "list of strings"),
        (lambda s: Segmenter(model=5), "a Model or a path"),
        (lambda s: Segmenter(model="missing.model"), "missing.model"),
    ],
)
def test_a_mistake_is_named(segmenter, mistake, cause):
    with pytest.raises(VwsError, match=cause):
        mistake(segmenter)
