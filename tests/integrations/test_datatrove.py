import pickle

from datatrove.utils.text import split_into_sentences, split_into_words

from vws_core import Segmenter
from vws_core.integrations.datatrove import VwsTokenizer


def test_datatrove_splits_with_a_tokenizer_that_was_sent_to_a_worker():
    tokenizer = pickle.loads(pickle.dumps(VwsTokenizer(Segmenter(user_words=["đi về"]))))
    text = "Sinh viên đi về. Trời nóng!\n"
    assert split_into_words(text, tokenizer) == ["Sinh viên", "đi về", ".", "Trời", "nóng", "!"]
    assert split_into_sentences(text, tokenizer) == ["Sinh viên đi về.", " Trời nóng!\n"]
