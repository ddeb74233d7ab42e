import random

from scripts.corpora import own_labels
from scripts.model.careless import in_shorthand, misspelt, with_slips
from scripts.model.corrections import correct, without_ambiguous
from scripts.model.listed_words import with_words
from scripts.model.relabel import relabel
from tests.texts import LABELLED, RAW
from vws_core import Dictionary, Model, Segmenter
from vws_core.formats.gold import unlabelled


def test_a_name_that_was_cut_up_is_mended_but_titles_stay_apart():
    lines = ["ở phố Hàng Mành có", "Hàng Mành rất đẹp", "do Viên Sùng_Hoán viết", "gặp Bà Lan và Mỹ Barack_Obama"]
    assert relabel(lines, Dictionary(["học sinh"])) == [
        "ở phố Hàng_Mành có",
        "Hàng_Mành rất đẹp",
        "do Viên_Sùng_Hoán viết",
        "gặp Bà Lan và Mỹ Barack_Obama",
    ]


def test_a_correction_applies_only_where_its_syllables_are_whole_words():
    lines = ["Có_thể_lực tốt", "họ có_thể lực yếu", "có_thể lực_lượng", "có_thể , lực", "ông Có_Thể_Lực"]
    assert correct(lines, ["có thể_lực"]) == ["Có thể_lực tốt", "họ có thể_lực yếu", *lines[2:]]


def test_a_correction_with_a_capital_applies_in_any_case():
    lines = ["nước CỘNG_HÒA_XÃ_HỘI_CHỦ_NGHĨA_VIỆT_NAM", "Cộng_hoà_Xã_hội_Chủ_nghĩa_Việt_Nam là"]
    assert correct(lines, ["Cộng_hòa xã_hội_chủ_nghĩa Việt_Nam"]) == [
        "nước CỘNG_HÒA XÃ_HỘI_CHỦ_NGHĨA VIỆT_NAM",
        "Cộng_hoà Xã_hội_Chủ_nghĩa Việt_Nam là",
    ]


def test_a_line_with_an_ambiguous_run_is_left_out():
    lines = ["", "các học sinh_học", "đi học", "Học_sinh học bài", "đại_học sinh_học"]
    assert without_ambiguous(lines, ["học~sinh~học"]) == ["", "đi học", "đại_học sinh_học"]


def test_an_ordinary_word_is_parted_from_the_name_after_it():
    lines = ["in logo lên áo", "Logo_NASA rất đẹp", "gặp Barack_Obama"]
    assert relabel(lines, Dictionary(["học sinh"])) == [lines[0], "Logo NASA rất đẹp", lines[2]]


def test_careless_typing_changes_letters_and_keeps_the_words_apart():
    line = "tôi không biết điện_thoại này bảo_hành được không"
    draw = random.Random(0)
    typed = misspelt(line, draw, share=1)
    assert all(new != old for new, old in zip(unlabelled(typed).split(), unlabelled(line).split(), strict=True))
    assert [word.count("_") for word in typed.split()] == [word.count("_") for word in line.split()]
    assert with_slips(line, draw, share=1).count("~") == 2
    assert in_shorthand(line, draw) != line


def test_a_listed_word_is_joined_in_both_spellings_unless_the_text_said_otherwise(segmenter):
    text = "Họ thấy chuỗi băm và mèo tha cá rán"
    assert "_" not in segmenter.segment(text)
    model = with_words(Model.bundled(), Dictionary(["chuỗi băm", "mèo tha cá rán", "họ thấy"]))
    listed = Segmenter(model=Model.from_bytes(model.to_bytes()))
    assert listed.segment(text) == "Họ thấy chuỗi_băm và mèo_tha_cá_rán"
    assert "meo_tha_ca_ran" in listed.segment("nguoi ta thay meo tha ca ran")
    assert listed.segment_batch(RAW) == LABELLED
    assert model.lexicon.holds(["chuỗi băm", "họ thấy"]).tolist() == [True, False]


def test_the_bundled_model_was_built_with_the_listed_words():
    assert Model.bundled().lexicon.holds(own_labels("words")).mean() > 0.99
