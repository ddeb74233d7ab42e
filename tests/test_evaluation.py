import pytest

from vws_core import Dictionary, VwsError
from vws_core.evaluation import compare, folds_of
from vws_core.text.scores import Scores


def test_the_measures_follow_liu_and_wangs_equations():
    result = compare(["Học_sinh học sinh_học ở nhà ."], ["Học_sinh học_sinh_học ở nhà ."], Dictionary(["học sinh"]))
    scores = result.scores
    assert scores == Scores(gold=6, correct=4, mistaken=1)
    assert (scores.precision, scores.recall, scores.f1, scores.error_rate) == pytest.approx(
        (4 / 5, 4 / 6, 8 / 11, 1 / 6)
    )
    assert (result.unknown_words, result.unknown_found) == (1, 0)
    assert result.errors == {("học sinh_học", "học_sinh_học"): 1}


def test_another_tool_may_space_out_punctuation_and_move_tones():
    assert compare(["Hòa_bình, _ nhé."], ["Hoà_bình , _ nhé ."]).scores == Scores(3, 3, 0)


@pytest.mark.parametrize(("predicted", "cause"), [(["a b"], "2 sentences"), (["a b", "c e"], "sentence 2")])
def test_output_for_other_text_is_refused(predicted, cause):
    with pytest.raises(VwsError, match=cause):
        compare(["a b", "c d"], predicted)


def test_no_fold_trains_on_a_sentence_that_it_scores():
    folds = list(folds_of(["a b", "c", "a_b", "d", "c", "e"], 2))
    assert [sorted(training + held_out) for training, held_out in folds] == [["a_b", "c", "d", "e"]] * 2
    assert [held_out for _, held_out in folds] == [["a_b", "c"], ["d", "e"]]


@pytest.mark.parametrize(
    ("predicted", "wrong"),
    [("Tôi trải_qua kỳ thi_cử", 0), ("Tôi trải qua kỳ thi_cử", 0), ("Tôi_trải qua kỳ thi cử", 2)],
)
def test_a_tilde_may_go_either_way_and_other_labels_are_firm(predicted, wrong):
    result = compare(["Tôi trải~qua kỳ thi_cử"], [predicted])
    assert (result.wrong_spaces, result.spaces, result.clear_errors) == (wrong, 5, 200 * wrong)
    assert (result.scores.f1 == 1) == (wrong == 0)


def test_a_tilde_that_stands_between_no_two_syllables_is_text():
    line = "giá ~5 hay 5~10 đẹp~~ quá~"
    assert compare([line], [line]).spaces == 5
