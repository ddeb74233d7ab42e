import pytest

from vws_core import Dictionary
from vws_core.selection.local import choose
from vws_core.selection.request import Request
from vws_core.selection.survey import Batch


@pytest.fixture(scope="session")
def choice_for():
    def run(lines, lists, gold=(), **settings):
        request = Request({name: Dictionary(words, name) for name, words in lists.items()}, **settings)
        return choose([Batch.of("c", lines), Batch.of("c", gold, is_labelled=True)], request).get("c")

    return run
