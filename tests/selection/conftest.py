import pytest

from vws_core import Dictionary, Model
from vws_core.selection.choose import choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.request import Request


@pytest.fixture(scope="session")
def choice_for():
    def run(lines, lists, gold=(), **settings):
        request = Request({name: Dictionary(words, name) for name, words in lists.items()}, **settings)
        return choose([CorpusRows.of("c", lines), CorpusRows.of("c", gold, is_labelled=True)], request).get("c")

    return run


@pytest.fixture(scope="session")
def general_words():
    """Like a public dictionary: the common words, and some everyday phrases that are no words."""
    nouns = "nhà xe tiền người nước con sách cửa đất mẹ cha vợ việc tay".split()
    words = "của cho với và những các từ về ở là vào một".split()
    return [*Model.bundled().lexicon.words, *(f"{word} {noun}" for word in words for noun in nouns)]
