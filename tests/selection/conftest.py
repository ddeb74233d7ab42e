import pytest

from vws_core import Dictionary
from vws_core.selection.choose import choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.request import Request


@pytest.fixture(scope="session")
def choice_for():
    def run(lines, lists, gold=(), **settings):
        request = Request({name: Dictionary(words, name) for name, words in lists.items()}, **settings)
        return choose([CorpusRows.of("c", lines), CorpusRows.of("c", gold, is_labelled=True)], request).get("c")

    return run
