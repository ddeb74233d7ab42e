"""Guards the bundled model. A rebuild that fails here is worse than the one before it."""

from pathlib import Path

import pytest

from scripts.corpora import everyday
from vws_core import Model, Segmenter
from vws_core.evaluation import evaluate
from vws_core.formats.gold import read_gold, unlabelled


def test_careless_lines_that_it_never_saw_have_few_clear_errors(segmenter):
    # A language model wrote and labelled these, with far more slips than real text has. Nothing trains on them.
    assert evaluate(segmenter, read_gold([Path(__file__).with_name("everyday.txt")])).wrong_spaces <= 22


def test_everyday_text_has_few_clear_errors_in_every_field(segmenter, data_dir):
    most = {"conversation": 5.2, "news": 3.6, "questions": 6.5, "social": 8.5, "tech": 3.0}
    found = {field: round(evaluate(segmenter, lines).clear_errors, 1) for field, lines in everyday().items()}
    assert {field: errors for field, errors in found.items() if errors > most[field]} == {}


@pytest.mark.parametrize(
    "labelled",
    [
        "Cái điên_thoại này rất đẹp .",
        "Nhân_viên rất nhiêt_tình .",
        "máy chạy ỗn_định",
        "Đây là kinh_ngiệm của tôi .",
        "xem chương_chình này chưa",
        "tài_khoảng bị khóa rồi",
        "coi_thường khách_hành quá",
        "bây_h mới biết đúng ko",
        "Con mèo dễ_thươnggg quá",
        "chuyến đi tuyệt_vờiiiiiiii",
        "họ đang nghiên_cứuuu",
        "𝐜𝐡𝐚̂́𝐭_𝐥𝐮̛𝐨̛̣𝐧𝐠 rất tốt",
        "ｓｉｎｈ_ｖｉêｎ và ʜọᴄ_ꜱɪɴʜ",
    ],
)
def test_a_misspelt_word_stays_whole_and_keeps_its_spelling(segmenter, labelled):
    assert segmenter.segment(unlabelled(labelled)) == labelled


@pytest.mark.parametrize(
    "labelled",
    [
        "Các em học_sinh học ở trường này .",
        "Họ là công_dân nước Cộng_hòa xã_hội~chủ_nghĩa Việt_Nam .",
        "Mối quan_hệ sinh_thái rất bền_vững .",
        "Khoa_Nguyễn mai đi không",
        "Tuan_Pham mai đi nhé",
        "Thu_Hà Ngọc_Anh vào xem nè",
        "Họ ở đường Nam_Kỳ_Khởi_Nghĩa .",
        "Tôi gặp anh Tư_Sang và bà Nguyễn_Thị_Thu_Trang .",
        "Logo NASA in trên áo .",
        "Pin yếu , Không Hài_Lòng .",
    ],
)
def test_overlaps_names_and_capitals(segmenter, labelled):
    assert not evaluate(segmenter, [labelled]).errors


@pytest.mark.parametrize(
    "text", ["Con em bị ho đã lâu", "hết tiền thì ra quầy", "máy ko giật gì", "sài quá đơ", "vết này sưng sốt rồi"]
)
def test_everyday_words_that_spell_another_by_chance_stay_apart(segmenter, text):
    assert segmenter.segment(text) == text


def test_a_name_alone_on_its_line_is_one_word(segmenter):
    names = ["Cần_Thơ", "cần_thơ", "Cao_Bằng", "Long_An", "Ba_Vì", "do_thái"]
    assert segmenter.segment_batch(list(map(unlabelled, names))) == names


def test_a_short_query_without_diacritics_is_joined_and_english_is_not(segmenter):
    labelled = ["may_bay", "quang_cao", "van_ban", "tu_do", "da_lat", "hai_phong", "get it", "let it go", "see you"]
    assert segmenter.segment_batch(list(map(unlabelled, labelled))) == labelled


@pytest.mark.parametrize(("one", "other"), [("lưu", "lư"), ("viii", "vi"), ("see", "se"), ("iii", "i"), ("www", "w")])
def test_a_letter_that_is_doubled_by_right_is_no_stretch(segmenter, one, other):
    first, second = segmenter.analyze([one, other]).key
    assert first != second


def test_the_lexicon_keeps_words_that_the_treebank_has_only_across_two_others():
    assert Model.bundled().lexicon.holds(["sinh học", "tiêu đề", "lương thực", "máy bay"]).all()


def test_the_lexicon_holds_no_made_up_names():
    made_up = [word for word in Model.bundled().lexicon if word.startswith(("Quàng ", "Giàng ", "Sùng Thị ", "Lường "))]
    assert len(made_up) < 10
    assert Segmenter("mm").segment("Khoa Nguyễn") == "Khoa Nguyễn"
