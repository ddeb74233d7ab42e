import hashlib
import json

import pytest

from tests.texts import LABELLED, RAW, generated
from vws_core import Model


@pytest.fixture(autouse=True)
def gold(folder):
    (folder / "gold.txt").write_text("\n".join(generated(0, 200, " ".join(LABELLED).split(), 20, " ")))


@pytest.mark.parametrize("options", [[], ["--poster-features"], ["--from", "bundled"]])
def test_a_trained_model_can_be_used(vws, options):
    assert "fitting" in vws("train", "gold.txt", "-o", "my.model", *options).stderr
    assert vws("segment", "--model", "my.model", stdin=RAW[0]).stdout == LABELLED[0]


def test_training_never_overwrites_its_text(vws):
    assert "would overwrite" in vws("train", "gold.txt", "-o", "gold.txt", fails=True).stderr


def test_another_tools_output_is_scored_and_its_errors_listed(vws, folder):
    (folder / "gold.txt").write_text("Học_sinh ăn cơm_gió .\n")
    (folder / "theirs.txt").write_text("Học_sinh ăn cơm gió .\n")
    report = vws("evaluate", "gold.txt", "--predicted", "theirs.txt").stdout
    assert report.split()[:8] == ["P", "60.00", "R", "75.00", "F1", "66.67", "ER", "50.00"]
    assert "outside the dictionary: 0.00, on 1 words" in report
    assert "cơm_gió  ->  cơm gió" in report


def test_cross_validation_scores_every_distinct_sentence_once(vws, folder):
    result = json.loads(vws("evaluate", "gold.txt", "gold.txt", "--folds", "3", "--poster-features", "--json").stdout)
    assert result["words"] == sum(len(line.split()) for line in set((folder / "gold.txt").read_text().splitlines()))
    assert result["f1"] > 0.95


def test_raw_text_is_not_scored_as_labelled_text(vws, folder):
    (folder / "raw.txt").write_text("\n".join(RAW * 2))
    assert "joins no syllables" in vws("evaluate", "raw.txt", fails=True).stderr
    (folder / "short.txt").write_text("Tôi đi về .")
    assert json.loads(vws("evaluate", "short.txt", "--json").stdout)["f1"] == 1


def test_a_model_records_a_hash_of_each_file_that_it_was_trained_on(vws, folder):
    vws("train", "gold.txt", "-o", "my.model")
    [source] = Model.load("my.model").about["inputs"]
    assert source == {"name": "gold.txt", "sha256": hashlib.sha256((folder / "gold.txt").read_bytes()).hexdigest()}
