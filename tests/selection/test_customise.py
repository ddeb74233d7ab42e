import pytest

from scripts.dictionary_choice.words import without_words
from tests.selection.made_up import Grammar
from tests.selection.plain import LINES, REVIEW_SYNTAX, REVIEW_TERMS, REVIEWS
from vws_core import Dictionary, Model, Segmenter
from vws_core.model.known_phrases import known_phrases


@pytest.fixture
def customised(choice_for):
    def run(lines, words, **settings):
        return choice_for(lines, {"big": words}, customize=True, pinned={"c": "big"}, **settings)

    return run


def test_harmful_entries_go_and_the_corpus_words_come(customised):
    big = [*Model.bundled().lexicon.words[::20], "đang nghiên", "đã phát", "máy bay"]
    choice = customised(LINES, big)
    assert list(choice.dictionary.holds(["đang nghiên", "đã phát", "máy bay", "nghiên cứu"])) == [0, 0, 1, 1]
    assert Segmenter("mm", choice.dictionary).segment_batch(LINES) == Segmenter().segment_batch(LINES)


def rows_of(choice):
    rows = (line.split("\t") for line in choice.word_list.decode().splitlines() if not line.startswith("#"))
    return {word: notes for word, *notes in rows}


def test_the_list_gives_each_word_its_usual_spelling_its_uses_its_confidence_and_a_line(customised):
    lines = ["Công ty của các sinh viên ở đây."] * 3 + ["Sinh viên đến Hà Nội.", "Tôi ở Hà Nội lâu rồi."]
    assert rows_of(customised(lines, ["công ty", "của các"])) == {
        "Hà Nội": ["2", "0.75", "Tôi ở Hà Nội lâu rồi."],
        "sinh viên": ["4", "0.75", "Công ty của các sinh viên ở đây."],
        "công ty": ["3", "", "Công ty của các sinh viên ở đây"],
    }


def test_a_name_seen_once_is_not_listed_however_often_its_line_is_copied(choice_for):
    comments = ["Nguyễn Thu Hà ơi xem này", "Cảm ơn Trần Khoa Vũ nhé", "Tôi đến Đà Nẵng."] * 5
    assert choice_for(LINES + comments, {}, customize=True).dictionary.holds(["Trần Khoa Vũ", "Đà Nẵng"]).sum() == 0
    assert not any(map(str.istitle, choice_for(comments, {}, customize=True).dictionary))


def test_a_phrase_in_capitals_is_judged_by_its_uses_in_every_casing(choice_for):
    titled = [f"Tôi gặp Vũ Sáng lần {number}." for number in range(3)]
    plain = [f"lớp {number} học vũ sáng nay, học vũ rồi sáng mai" for number in range(8)]
    assert "Vũ Sáng" in choice_for(titled, {}, customize=True).dictionary
    assert "Vũ Sáng" not in choice_for(titled + plain, {}, customize=True).dictionary


def test_terms_are_found_and_joined_but_syntax_and_fragments_are_not(choice_for):
    model = without_words(Model.bundled(), Dictionary(REVIEW_TERMS))
    choice = choice_for(REVIEWS, {}, customize=True, model=model)
    assert {term["word"] for term in choice.report["customized"]["commonest_terms"]} >= set(REVIEW_TERMS)
    assert not choice.dictionary.holds(REVIEW_SYNTAX).any()
    segmenter = Segmenter(dictionary=choice.dictionary, model=model)
    assert segmenter.segment("mới mua tai nghe và ốp lưng") == "mới mua tai_nghe và ốp_lưng"


def test_a_habitual_misspelling_is_listed(choice_for):
    lines = [line.replace("thị trường", "thị chường") if number % 4 == 0 else line for number, line in enumerate(LINES)]
    assert "thị chường" in choice_for(lines, {}, customize=True).dictionary


def test_a_users_term_stays_although_general_text_splits_it(customised):
    choice = customised(REVIEWS, ["màu đen", "tai nghe", "của các"])
    assert choice.dictionary.holds(["màu đen", "tai nghe"]).all()
    assert "màu_đen" in Segmenter(dictionary=choice.dictionary).segment("cái áo màu đen này")


def test_a_customised_general_dictionary_is_believed(customised, general_words):
    is_general = known_phrases(Model.bundled()).is_general
    assert is_general(Dictionary(general_words))
    assert not is_general(customised(LINES, general_words).dictionary)


def test_uncommenting_a_dropped_word_restores_it(customised):
    choice = customised(LINES, [*Model.bundled().lexicon.words[::5], "của các", "đã phát"])
    assert "đã phát" not in choice.dictionary
    assert "đã phát" in Dictionary.from_bytes(choice.word_list.replace("# đã phát".encode(), "đã phát".encode()))


def test_terms_that_the_model_never_met_survive_in_a_list_of_terms(customised):
    choice = customised(["Quán bán bún đậu mắm tôm và chè khúc bạch."] * 5, ["bún đậu mắm tôm", "chè khúc bạch"])
    assert choice.report["customized"]["dropped"] == 0
    assert "bún đậu mắm tôm\t5\t" in choice.word_list.decode()


def test_a_word_hidden_from_the_model_is_found_by_association(choice_for):
    hidden = Dictionary(["nghiên cứu", "bảo vệ"])
    model = without_words(Model.bundled(), hidden)
    assert choice_for(LINES, {}, customize=True, model=model).dictionary.holds(hidden.words).all()


def test_syllables_that_never_part_are_one_word_but_english_is_not_glued(choice_for):
    lines = [line.replace(" trong", " với khuỵu nhoằng toẹt và deep learning trong") for line in LINES[:40]]
    words = choice_for(lines + LINES, {}, customize=True).dictionary
    assert "khuỵu nhoằng toẹt" in words
    assert "deep learning" not in words


def test_copies_of_a_line_make_no_new_word(choice_for):
    lines = [*LINES, "Anh ấy khuỵu nhoằng rồi."]
    once, often = (choice_for(lines * copies, {}, customize=True).dictionary for copies in (2, 50))
    assert once.fingerprint == often.fingerprint


def test_under_mm_no_dictionary_means_that_the_lexicon_is_customised(choice_for):
    choice = choice_for(LINES, {}, customize=True, algorithm="mm")
    assert choice.name is None
    assert "máy bay" in choice.dictionary


def test_entries_with_signs_read_back_unchanged(customised):
    words = ["#1 hit", "quận 1", "1,5 triệu", "a; b", "c#", "x # y", '"a" b']
    assert customised(["Tôi đi."], words).dictionary.fingerprint == Dictionary(words).fingerprint


@pytest.mark.parametrize("kind", ["reviews", "questions"])
def test_in_colloquial_text_most_terms_are_joined_and_next_to_no_syntax(choice_for, kind):
    grammar = Grammar(kind)
    segmenter = Segmenter(dictionary=choice_for(grammar.lines(8000), {}, customize=True).dictionary)

    def joined(rule):
        return [phrase for phrase in grammar.rules[rule] if phrase in segmenter.words(f"thấy {phrase} thì")]

    assert len(joined("terms")) >= 0.75 * len(grammar.rules["terms"])
    assert len(joined("syntax")) <= 2, joined("syntax")


def test_a_noun_is_not_joined_to_its_classifier_or_to_a_name(choice_for):
    phrases = ["người dân", "loài dơi", "cuốn sách", "đảng Cộng hòa", "sông Hồng"]
    frames = ["Về {} thì {}", "Các {} này và {}", "Còn {}, {}", "Nhắc đến {} là {}", "Không có {} nào, {}"]
    lines = [frame.format(phrase, line) for phrase in phrases for frame in frames for line in LINES[:15]]
    terms = choice_for(lines, {}, customize=True).report["customized"]["commonest_terms"]
    assert not Dictionary(phrases).holds([term["word"] for term in terms]).any()
