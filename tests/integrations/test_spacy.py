import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

import vws_core.integrations.spacy  # noqa: F401  An installed package needs no import: see test_installed.py.
from vws_core import Model, VwsError


def pipeline(**options):
    return spacy.blank("vi", config={"nlp": {"tokenizer": {"@tokenizers": "vws.Tokenizer.v1", **options}}})


@pytest.fixture(scope="module")
def nlp():
    return pipeline()


def tokens(doc):
    return [token.text for token in doc]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*" \n\t\r\0\ufeff\u200b\xa0\u0301.", "học", "sinh"]) | st.text(max_size=2)).map("".join)
)
def test_any_string_comes_back_whole_with_the_segmenters_words(nlp, segmenter, text):
    doc = nlp(text)
    assert doc.text == text
    assert set(segmenter.spans(text)) <= {(token.idx, token.idx + len(token)) for token in doc}


def test_half_of_a_surrogate_pair_keeps_its_place(nlp):
    assert tokens(nlp("\ud83d sinh viên")) == ["\ufffd", "sinh viên"]


def test_a_saved_pipeline_needs_none_of_its_files(tmp_path, pytestconfig):
    files = {name: tmp_path / name for name in ("dictionary", "user_words", "model")}
    files["dictionary"].write_text("học sinh\nsinh học\n")
    files["user_words"].write_text("đi về\n")
    files["model"].write_bytes(Model.load(pytestconfig.rootpath / "tests/format-1.model.xz").to_bytes())
    saved = pipeline(algorithm="rmm", **{name: str(file) for name, file in files.items()})
    saved.to_disk(tmp_path / "nlp")
    for file in files.values():
        file.unlink()
    for loaded in (spacy.load(tmp_path / "nlp"), pickle.loads(pickle.dumps(saved))):
        assert tokens(loaded("học sinh học đi về")) == ["học", "sinh học", "đi về"]
        assert loaded.tokenizer.segmenter.model.to_bytes() == saved.tokenizer.segmenter.model.to_bytes()


def test_an_unknown_algorithm_is_named():
    with pytest.raises(VwsError, match="'best'"):
        pipeline(algorithm="best")
