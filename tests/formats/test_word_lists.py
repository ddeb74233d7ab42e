import gzip
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vws_core import Dictionary, VwsError
from vws_core.formats.word_lists import format_row, format_words, parse_words

WORDS = ["học sinh", "hòa bình", "nhà trường"]
LAYOUTS = {
    "a code before the word": "mã,từ\nA01,{}\nA02,{}\nA03,{}\n",
    "codes and no header": "SP_001\t{}\nSP_002\t{}\nSP_003\t{}\n",
    "tags before the word": "N,{}\nADJ,{}\nN,{}\n",
    "a topic before the word": "chủ đề;Từ khóa\ngiáo dục;{}\nchính trị;{}\ngiáo dục;{}\n",
    "an index with no heading": "\tword\n0\t{}\n1\t{}\n2\t{}\n",
    "an empty first cell": "mã\ttừ\tghi chú\nA1\t{}\tx\n\t{}\ty\nA3\t{}\t\n",
    "unknown headings": "Sản phẩm,Giá bán\n{},12\n{},3\n{},7\n",
    "numbered": "1. {}\n2. {}\n3. {}\n",
    "numbered tightly": "1){}\n2){}\n3){}\n",
    "lettered": "a) {}\nb) {}\nc) {}\n",
    "bulleted, with a title": "Từ mới\n- {}\n• {}\n*\t{}\n",
    "one bullet": "{}\n{}\n- {}\n",
    "commas on one line": "{}, {}, {}\n",
    "commas without spaces": "{},{},{}",
    "semicolons on one line": "{}; {}; {};\n",
    "a title and a total": "DANH SÁCH TỪ MỚI\n\n{}\n{}\n{}\nTổng cộng: 3 từ\n",
    "a table's title and total": "Báo cáo tháng 5,\n,\ntừ,số lần\n{},12\n{},3\n{},7\nTổng cộng,22\n",
    "a total under the codes": "stt,từ,số lần\n1,{},12\n2,{},3\n3,{},7\nTổng,,22\n",
    "a title set apart": "Report\t\n\t\n{}\t1\n{}\t2\n{}\t3\n",
    "a word typed above the header": "{}\nword\tcount\n{}\t2\n{}\t3\n",
    "a header of two rows": "Tháng năm,,Thống kê\nmã,từ,số lần\nA1,{},1\nA2,{},2\nA3,{},3\n",
    "a header alone": "word\n{}\n{}\n{}\n",
    "Excel's hint": "sep=;\n{};1\n{};2\n{};3\n",
    "notes": "{},danh từ\n{},tính từ\n{},danh từ\n",
    "Markdown": "| từ | nghĩa |\n|---|---|\n| {} | pupil |\n| {} | peace |\n| {} | school |\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_list_as_people_lay_it_out_gives_its_words(name):
    assert parse_words(LAYOUTS[name].format(*WORDS), "list.txt") == WORDS


def test_lines_of_words_between_commas_give_every_word():
    text = "học sinh, hòa bình, nhà trường,\ngiáo viên, lớp học\n"
    assert parse_words(text, "list.txt") == [*WORDS, "giáo viên", "lớp học"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("từ khóa\nhọc sinh\ntổng cộng\n", ["từ khóa", "học sinh", "tổng cộng"]),
        ("từ khóa\t9\nhọc sinh\t8\ntổng cộng\t5\n", ["từ khóa", "học sinh", "tổng cộng"]),
        ("học sinh 9\ntổng cộng 5\n", ["học sinh", "tổng cộng"]),
        ("Bà Rịa - Vũng Tàu\n", ["Bà Rịa - Vũng Tàu"]),
        ("ăn, ở\nhọc sinh\nhòa bình\n", ["ăn, ở", "học sinh", "hòa bình"]),
    ],
)
def test_words_that_look_like_layout_stay(text, words):
    assert parse_words(text, "list.txt") == words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("pupil,học sinh\npeace,hòa bình\n", "'pupil' or those like 'học sinh'"),
        ("học sinh, người đi học\nhòa bình, yên ổn\n", "several words, or a word with notes"),
        ("học sinh: pupil\nhòa bình: peace\n", "more than a word"),
        ('["học sinh"]', "more than a word"),
        ("a " * 5000, "too long"),
        ("a\n" * 3_000_001, "limits"),
    ],
    ids=lambda value: value[:20],
)
def test_a_list_that_cannot_be_read_for_sure_names_the_cause(text, cause):
    with pytest.raises(VwsError, match=f"list.txt.*{cause}"):
        parse_words(text, "list.txt")


def test_a_small_file_that_holds_gigabytes_is_refused_in_little_memory(tmp_path):
    (tmp_path / "list.txt.gz").write_bytes(gzip.compress(b"a b\n" * (1 << 20)) * 1000)
    tracemalloc.start()
    with pytest.raises(VwsError, match="more than 64 MiB"):
        Dictionary.load(tmp_path / "list.txt.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200 << 20


PIECES = ["học", "từ", "word", "tổng cộng", "danh sách", "a.", "1", "1.", "-", "#", ",", ";", '"', ":", "|", "(x)", "N"]
phrases = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map(" ".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(phrases, min_size=1, max_size=4))
def test_written_words_read_back(words):
    assert parse_words(format_words(words), "list.txt") == words


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.tuples(phrases.map("x {}".format), phrases), min_size=1, max_size=4))
def test_written_rows_read_back_whatever_their_notes_hold(rows):
    lines = ["word\tcount\texample", *(format_row(word, 7, note) for word, note in rows)]
    assert parse_words("\n".join(lines), "list.txt") == [word for word, _ in rows]
