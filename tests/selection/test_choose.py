import pytest

from tests.selection.plain import LINES, WORDS
from vws_core import Dictionary, Segmenter
from vws_core.evaluation import evaluate
from vws_core.formats.gold import unlabelled

DISHES = ["bún đậu mắm tôm", "chè khúc bạch", "cá lóc nướng trui"]
MENU = [f"Quán số {number} bán {dish} rất ngon." for number, dish in enumerate(DISHES * 3)]
NON_WORDS = ["viên đang", "viên đã", "phủ sẽ", "ty muốn", "dân không", "sĩ đang", "sử trong", "tế trong"]


@pytest.fixture
def trap():
    """`wrong` has the corpus's syllables in the wrong pairs. `right` has its words among many others."""
    wrong = [" ".join(reversed(word.split())) for word in WORDS] + NON_WORDS
    return {"wrong": wrong, "right": [*WORDS, *Segmenter().model.lexicon.words[::200]]}


@pytest.mark.parametrize("algorithm", ["mm", "rmm", "hybrid"])
def test_the_check_overrules_rsor_and_says_why(choice_for, trap, algorithm):
    choice = choice_for(LINES, trap, algorithm=algorithm)
    assert choice.name == "right"
    assert list(choice.report["candidates"]) == ["right", "wrong"]
    assert choice.report["reason"].startswith("right ")
    assert "wrong has the highest RSOR" in choice.report["reason"]


def test_rsor_and_sor_are_the_papers_frameworks_with_no_check(choice_for, trap):
    by_syllables, by_words = (choice_for(LINES, trap, select=select) for select in ("rsor", "sor"))
    assert (by_syllables.name, by_words.name) == ("wrong", "right")
    assert "check" not in by_syllables.report


def test_a_pin_beats_every_score(choice_for, trap):
    assert choice_for(LINES, trap, pinned={"c": "wrong", "absent": "right"}).name == "wrong"


def test_a_list_of_terms_wins_although_the_model_disagrees_with_it(choice_for):
    choice = choice_for(MENU, {"dishes": DISHES, "general": WORDS})
    assert choice.name == "dishes"
    assert choice.report["candidates"]["dishes"]["changes"] == len(MENU)
    assert [change["count"] for change in choice.report["check"]["examples"]["dishes"]] == [3, 3, 3]
    assert any("bún_đậu_mắm_tôm" in line for line in choice.report["sample"])


def test_a_partial_list_of_terms_beats_a_general_dictionary(choice_for, general_words):
    lists = {"general": general_words, "terms": ["lịch sử", "thị trường", "thủy thủ"], "other": ["máy bay", "tàu hỏa"]}
    assert list(choice_for(LINES, lists).report["candidates"]) == ["terms", "general", "other"]
    assert choice_for(LINES, lists, algorithm="mm").name != "terms"


def test_terms_alone_lose_to_the_lexicon_where_the_dictionary_is_all_there_is(choice_for):
    assert choice_for(LINES + MENU, {"dishes": DISHES}, algorithm="mm").name is None


@pytest.mark.parametrize("words", [DISHES, NON_WORDS])
def test_no_dictionary_is_chosen_when_none_helps(choice_for, words):
    choice = choice_for(LINES, {"useless": words})
    assert (choice.name, choice.dictionary) == (None, None)


def test_labels_decide_when_there_are_some(choice_for):
    apart = Segmenter().segment_batch(MENU, style="tokens")
    together = Segmenter(user_words=DISHES).segment_batch(MENU, style="tokens")
    assert choice_for(MENU, {"dishes": DISHES}, gold=apart).name is None
    assert choice_for(MENU, {"dishes": DISHES}, gold=together).name == "dishes"


@pytest.mark.parametrize("algorithm", ["mm", "rmm", "hybrid"])
def test_f1_against_labels_is_what_evaluation_gives(choice_for, algorithm):
    gold = [
        "Học_sinh học sinh_học ở trường_học .",
        "Máy_bay bay  cao_vút , ông_già đi nhanh quá",
        "a_b_c d_e f",
    ]
    words = ["học sinh", "sinh học", "bay cao", "già đi", "a b", "c d e"]
    choice = choice_for([unlabelled(line) for line in gold], {"a": words}, gold=gold, algorithm=algorithm)
    expected = evaluate(Segmenter(algorithm, Dictionary(words)), gold).scores.f1
    assert choice.report["candidates"]["a"]["f1"] == pytest.approx(100 * expected)


def test_a_tie_does_not_depend_on_the_order_of_candidates(choice_for):
    assert choice_for(MENU, {"b": DISHES, "a": DISHES}).name == choice_for(MENU, {"a": DISHES, "b": DISHES}).name


@pytest.mark.parametrize("kind", ["legal", "literature", "wikipedia"])
def test_a_general_list_that_joins_non_words_is_never_taken_for_terms(choice_for, data_dir, kind):
    from scripts.corpora import raw_text

    lines, words = raw_text(kind), Dictionary.load(data_dir / "dictionaries/jvnsegmenter.txt").words
    for count in (3, 30, 3000):
        choice = choice_for(lines[:count], {"noisy": words})
        assert choice.report["candidates"]["noisy"]["gain"] <= 0
