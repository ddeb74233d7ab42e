import random

import pytest

from vws_core import Dictionary
from vws_core.selection.local import choose
from vws_core.selection.request import Request
from vws_core.selection.survey import Batch

_SUBJECTS = ["Sinh viên", "Giáo viên", "Chính phủ", "Công ty", "Bác sĩ", "Nông dân"]
_VERBS = ["đang nghiên cứu", "đã phát triển", "sẽ xây dựng", "muốn bảo vệ", "không quản lý"]
_OBJECTS = ["lịch sử", "kinh tế", "môi trường", "công nghệ", "văn hóa", "thị trường"]


@pytest.fixture(scope="session")
def plain_lines():
    """Easy sentences, all different."""
    pick = random.Random(0).choice
    return [f"{pick(_SUBJECTS)} {pick(_VERBS)} {pick(_OBJECTS)} trong {n} năm." for n in range(400)]


@pytest.fixture(scope="session")
def plain_words():
    return [*_SUBJECTS, *_OBJECTS, *(verb.split(" ", 1)[1] for verb in _VERBS)]


@pytest.fixture(scope="session")
def choice_for():
    def run(lines, lists, gold=(), **settings):
        request = Request({name: Dictionary(words, name) for name, words in lists.items()}, **settings)
        return choose([Batch.of("c", lines), Batch.of("c", gold, is_labelled=True)], request).get("c")

    return run
