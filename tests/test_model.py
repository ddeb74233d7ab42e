import hashlib
import io
import json
import lzma
import pickle
from pathlib import Path

import numpy as np
import pytest

from scripts.corpora import OWN_LABELS
from tests.texts import LABELLED, RAW
from vws_core import Model, Segmenter, VwsError


def arrays_of(model):
    return dict(np.load(io.BytesIO(model.to_bytes()), allow_pickle=False))


def as_file(arrays):
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def test_the_bundled_model_is_small_and_holds_only_numbers():
    assert len(Model.bundled().to_bytes()) < 15_000_000
    assert {array.dtype.kind for array in arrays_of(Model.bundled()).values()} <= {"i", "u"}


def test_a_model_reads_back_whole(tmp_path):
    Model.bundled().save(tmp_path / "my.model")
    for model in (Model.load(tmp_path / "my.model"), pickle.loads(pickle.dumps(Model.bundled()))):
        assert model.fingerprint == Model.bundled().fingerprint
        assert Segmenter(model=model).segment_batch(RAW) == LABELLED


def test_a_file_of_format_1_still_gives_its_scores():
    # Trained on LABELLED and one loanword. Never rebuild it: it stands for users' stored models.
    segmenter = Segmenter(model=Path(__file__).with_name("format-1.model.xz"))
    expected = json.loads(Path(__file__).with_name("format-1.json").read_text())
    assert segmenter.analyze(expected["texts"]).score.tolist() == expected["scores"]


def test_a_file_of_format_1_is_saved_as_it_was_read():
    path = Path(__file__).with_name("format-1.model.xz")
    stored = np.load(io.BytesIO(lzma.decompress(path.read_bytes())))
    saved = arrays_of(Model.load(path))
    assert saved.keys() == set(stored)
    assert all(np.array_equal(array, stored[name]) for name, array in saved.items())


def test_a_model_records_its_layout_and_is_refused_under_another():
    arrays = arrays_of(Model.bundled())
    header = json.loads(arrays["header"].tobytes())
    header["layout"]["reach"] += 1
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with pytest.raises(VwsError, match=r"my\.model was trained for another layout"):
        Model.from_bytes(as_file(arrays), "my.model")


def test_the_bundled_model_records_the_labels_that_it_was_built_from():
    recorded = {source["name"]: source["sha256"] for source in Model.bundled().about["started_from"]["inputs"]}
    assert {"wikipedia.txt.xz", "news.txt.xz"} < recorded.keys()
    for path in OWN_LABELS.glob("*.txt"):
        assert recorded[path.name] == hashlib.sha256(path.read_bytes()).hexdigest(), "rebuild the model"


def test_a_newer_format_is_refused_by_name():
    arrays = arrays_of(Model.bundled()) | {"header": np.frombuffer(b'{"version": 99}', np.uint8)}
    with pytest.raises(VwsError, match=r"my\.model has model format 99"):
        Model.from_bytes(as_file(arrays), "my.model")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:3_000_000] + bytes(64) + data[3_000_064:],
        lambda data: pickle.dumps({"weights": []}),
        lambda data: as_file({"header": np.array([{}], object)}),
        lambda data: as_file(arrays_of(Model.bundled()) | {"bare/pair_weights": np.zeros((9, 3), np.int16)}),
        lambda data: as_file(arrays_of(Model.bundled()) | {"misspellings/costs": np.zeros(9, np.uint8)}),
    ],
)
def test_a_damaged_file_is_refused_by_name(damage):
    with pytest.raises(VwsError, match=r"my\.model is not a vws model"):
        Model.from_bytes(damage(Model.bundled().to_bytes()), "my.model")


def test_the_fingerprint_depends_on_the_contents_alone():
    model = Model.load(Path(__file__).with_name("format-1.model.xz"))
    assert model.fingerprint == "a6fb924076a4c925288ad829e62133e61dab1891fabea439272e861934cfbbaf"
    arrays = arrays_of(model)
    arrays["accented/pair_weights"][0, 0] += 1
    assert Model.from_bytes(as_file(arrays)).fingerprint != model.fingerprint
