import numpy as np
import pytest

from scripts.corpora import SPELLINGS, model_labelled, ud_vtb
from tests.texts import LABELLED, RAW, generated
from vws_core import Dictionary, Model, Segmenter, VwsError
from vws_core.evaluation import evaluate
from vws_core.model.layout import SCALE
from vws_core.training.corpus import Corpus
from vws_core.training.fitting import FeatureScales, FeatureSpace, Lesson, regression, solve
from vws_core.training.lessons import hard_examples
from vws_core.training.misspellings import with_misspellings
from vws_core.training.templates import FULL, POSTER
from vws_core.training.trainer import train
from vws_core.training.tuning import tune

WORDS = " ".join(LABELLED).split()
SHUFFLED = generated(0, 300, WORDS, 20, " ")


@pytest.mark.parametrize("templates", [POSTER, FULL], ids=["poster", "full"])
def test_the_kernels_scores_equal_scikit_learns_up_to_quantisation(templates):
    known = train(SHUFFLED, poster_features=True).classifiers[0]
    lesson = Lesson(
        Corpus.of(SHUFFLED),
        known.syllable_payloads,
        known.phrase_payloads,
        np.ones(len(known.pair_weights), bool),
    )
    examples = hard_examples(known, [lesson], adapts=False)
    space, fitted = FeatureSpace(known, templates, FeatureScales()), regression(1.0, 20)
    matrix = space.matrix(examples.traits)
    model = Model((space.with_weights(solve(fitted, matrix, examples.joined, examples.importance)),), b"", (0.0, 0.0))

    tokens = Segmenter("lr", model=model).analyze([line.replace("_", " ") for line in SHUFFLED])
    rounding = 0.5 * np.diff(matrix.indptr) / SCALE
    assert (abs(tokens.score[lesson.corpus.is_gap] / SCALE - fitted.decision_function(matrix)) <= rounding).all()


@pytest.mark.parametrize("poster_features", [False, True])
def test_a_model_learns_words_and_finds_them_in_new_sentences(poster_features):
    model = Model.from_bytes(train(SHUFFLED, poster_features).to_bytes())
    assert Segmenter(model=model).segment_batch(RAW) == LABELLED
    assert "hợp tác xã" in model.lexicon


def test_training_is_repeatable():
    assert train(SHUFFLED).fingerprint == train(SHUFFLED).fingerprint


def test_starting_from_the_bundled_model_learns_a_convention_and_forgets_nothing():
    labelled = [
        f"{who} cho_biết {what} ." for who in ("Ông ấy", "Bà Lan", "Họ") for what in ("giá đã tăng", "trời mưa")
    ]
    tuned = tune(Model.bundled(), labelled)
    assert Segmenter(model=tuned).segment("Giám đốc cho biết thêm.") == "Giám_đốc cho_biết thêm."
    assert Segmenter(model=tuned).segment_batch(RAW) == LABELLED
    assert "cho biết" in tuned.lexicon


def test_one_sentence_is_enough_to_train():
    assert Segmenter("mm", model=train(LABELLED[:1])).segment("sinh viên") == "sinh_viên"


def test_text_without_labels_is_refused():
    with pytest.raises(VwsError, match="joins no syllables"):
        train(RAW)


def test_a_model_of_model_labelled_text_holds_up_on_unseen_gold_in_every_spelling(data_dir):
    segmenter = Segmenter(model=tune(train(model_labelled("wikipedia")[:9000]), ud_vtb("train")))
    dev = sorted(set(ud_vtb("dev")) - set(ud_vtb("train")))
    f1 = {name: 100 * evaluate(segmenter, list(map(respell, dev))).scores.f1 for name, respell in SPELLINGS.items()}
    assert f1["clean"] > 93.5
    assert f1["NFD"] == f1["clean"]
    assert min(f1["lower case"], f1["ALL CAPITALS"], f1["Title Case"]) > f1["clean"] - 1
    assert min(f1["no diacritics"], f1["half without"]) > f1["clean"] - 2.5


def test_made_up_lines_stay_out_of_the_lexicon():
    model = train(SHUFFLED, made_up=["Khoa_Nguyễn đi học ."] * 10)
    assert "Khoa Nguyễn" not in model.lexicon
    assert model.fingerprint != train(SHUFFLED).fingerprint


def test_a_gap_that_may_go_either_way_teaches_nothing():
    tuned = tune(Model.bundled(), ["Các học~sinh đã về_nhà sớm ."] * 20)
    assert Segmenter(model=tuned).segment("Các học sinh đã về nhà sớm .") == "Các học_sinh đã về_nhà sớm ."


def test_a_tuned_model_still_joins_misspelt_words():
    tuned = tune(Model.bundled(), LABELLED)
    assert Segmenter(model=tuned).segment("cái điên thoại này") == "cái điên_thoại này"


def test_a_model_learns_the_misspellings_of_its_own_words():
    model = with_misspellings(train(SHUFFLED), Corpus.of(SHUFFLED), Dictionary(["xử lý"]), Dictionary([]))
    segmenter = Segmenter(model=Model.from_bytes(model.to_bytes()))
    assert segmenter.segment("họ sử lý và giảm lải xuất") == "họ sử_lý và giảm lải_xuất"
