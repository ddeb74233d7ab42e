from scripts.corpora import own_labels
from scripts.model.listed_words import with_words
from scripts.model.relabel import correct, relabel
from tests.texts import LABELLED, RAW
from vws_core import Dictionary, Model, Segmenter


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


def test_a_listed_word_is_joined_in_both_spellings_unless_the_text_said_otherwise(segmenter):
    text = "Họ thấy chuỗi khối và mèo tha cá rán"
    assert "_" not in segmenter.segment(text)
    model = with_words(Model.bundled(), Dictionary(["chuỗi khối", "mèo tha cá rán", "họ thấy"]))
    listed = Segmenter(model=Model.from_bytes(model.to_bytes()))
    assert listed.segment(text) == "Họ thấy chuỗi_khối và mèo_tha_cá_rán"
    assert "meo_tha_ca_ran" in listed.segment("nguoi ta thay meo tha ca ran")
    assert listed.segment_batch(RAW) == LABELLED
    assert model.lexicon.holds(["chuỗi khối", "họ thấy"]).tolist() == [True, False]


def test_the_bundled_model_was_built_with_the_listed_words():
    assert Model.bundled().lexicon.holds(own_labels("words")).mean() > 0.99
