import pickle

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from datasets import Dataset, Features, List, Value

TEXTS = [None, "", "Sinh viên đọc báo.", "Tôi đi học. Bạn ở nhà."]
WORDS = [None, [], ["Sinh viên", "đọc", "báo", "."], ["Tôi", "đi", "học", ".", "Bạn", "ở", "nhà", "."]]


@pytest.mark.parametrize("method", ["words_batch", "spans_batch", "sentences_batch"])
@pytest.mark.parametrize("batch_size", [3, 4])
def test_lists_go_straight_into_a_dataset(segmenter, method, batch_size):
    function = getattr(segmenter, method)
    dataset = Dataset.from_dict({"text": TEXTS})
    mapped = dataset.map(lambda batch: {"lists": function(batch["text"])}, batched=True, batch_size=batch_size)
    assert mapped.to_dict()["lists"] == function(pa.array(TEXTS)).to_pylist()


def test_a_dataset_may_declare_its_features(segmenter):
    features = Features({"text": Value("string"), "words": List(Value("string"))})
    dataset = Dataset.from_dict({"text": TEXTS})
    mapped = dataset.map(lambda batch: {"words": segmenter.words_batch(batch["text"])}, batched=True, features=features)
    assert mapped.to_dict()["words"] == WORDS


def test_the_words_of_a_list_are_lists_and_still_arrow(segmenter):
    words = segmenter.words_batch(TEXTS)
    assert words == words.to_pylist() == WORDS
    assert words[2].as_py() == WORDS[2]
    assert words[2:].to_pylist() == WORDS[2:]
    assert pc.list_value_length(words).to_pylist() == [None, 0, 4, 8]
    assert pa.table({"words": words})["words"].to_pylist() == WORDS
    assert pa.table({"text": TEXTS}).append_column("words", words)["words"].to_pylist() == WORDS
    assert pa.chunked_array(words).to_pylist() == WORDS
    assert pl.from_arrow(words).to_list() == WORDS
    assert pl.Series(words).to_list() == WORDS
    assert pickle.loads(pickle.dumps(words)).to_pylist() == WORDS


@pytest.mark.parametrize("return_dtype", [None, pl.List(pl.String)])
@pytest.mark.parametrize("text_type", [pl.String, pl.Categorical])
def test_polars_maps_batches_to_words(segmenter, return_dtype, text_type):
    frame = pl.DataFrame({"text": TEXTS}, {"text": text_type})
    words = pl.col("text").map_batches(segmenter.words_batch, return_dtype)
    assert frame.select(words)["text"].to_list() == WORDS
    assert frame.lazy().select(words).collect()["text"].to_list() == WORDS
