import pytest

from scripts.dictionary_choice import without_words
from tests.selection.plain import LINES
from vws_core import Dictionary, Model, Segmenter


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


def test_the_list_gives_each_word_its_usual_spelling_and_its_uses(customised):
    choice = customised(["Công ty của các sinh viên."] * 3 + ["Sinh viên đến Hà Nội."], ["công ty", "của các"])
    lines = choice.word_list.decode().splitlines()
    assert [line for line in lines if "\t" in line][:3] == ["sinh viên\t4", "Hà Nội\t1", "công ty\t3"]


def test_uncommenting_a_dropped_word_restores_it(customised):
    choice = customised(LINES, [*Model.bundled().lexicon.words[::5], "của các", "đã phát"])
    assert "đã phát" not in choice.dictionary
    assert "đã phát" in Dictionary.from_bytes(choice.word_list.replace("# đã phát".encode(), "đã phát".encode()))


def test_terms_that_the_model_never_met_survive_in_a_list_of_terms(customised):
    choice = customised(["Quán bán bún đậu mắm tôm và chè khúc bạch."] * 5, ["bún đậu mắm tôm", "chè khúc bạch"])
    assert choice.report["customized"]["dropped"] == 0
    assert "bún đậu mắm tôm\t5" in choice.word_list.decode()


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
