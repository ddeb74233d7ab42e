"""How the hybrid weighs a dictionary, against a slow restatement of the rule."""

import random
from itertools import pairwise

import pytest

from vws_core import Dictionary, Model, Segmenter
from vws_core.model.known_phrases import Met, known_phrases

EVIDENCE = 6 * 256
PIECES = [
    "học",
    "sinh",
    "học sinh",
    "của",
    "nhà",
    "máy",
    "tính",
    "tai",
    "nghe",
    "nói",
    "có",
    "thể",
    "người",
    "dân",
    "và",
]


def adopted(syllables, joined, scores, entries, met, is_believed):
    joined, free = [*joined], 0
    was_joined = [*joined]
    for head in range(len(syllables)):
        for last in range(min(head + 3, len(syllables) - 1), head, -1):
            phrase = " ".join(syllables[head : last + 1])
            if head < free or phrase not in entries:
                continue
            is_pair = last == head + 1
            if is_pair and (was_joined[head] or (not is_believed and met[phrase] >= Met.SOMETIMES_AS_WORD)):
                continue
            splits = [max(0, -scores[gap]) for gap in range(head, last) if not joined[gap]]
            is_known = is_pair and met[phrase] == Met.AS_WORD
            cuts = any(
                joined[gap] and met[" ".join(syllables[gap : gap + 2])] == Met.AS_WORD for gap in (head - 1, last)
            )
            if is_believed and is_pair and cuts:
                continue
            inside = 0 if is_believed and not is_known and not cuts else sum(splits)
            across = sum(EVIDENCE // 2 + max(0, scores[gap]) for gap in (head - 1, last) if joined[gap])
            if splits and inside + across < EVIDENCE * (last - head):
                joined[head - 1] = joined[last] = False
                joined[head:last] = [True] * (last - head)
                free = last + 1
    return joined


@pytest.mark.parametrize("is_believed", [True, False])
def test_the_kernel_adopts_the_same_words(monkeypatch, is_believed):
    monkeypatch.setattr("vws_core.model.known_phrases.KnownPhrases.is_general", lambda *_: not is_believed)
    draw = random.Random(0)
    lines = [" ".join(["và", *draw.choices(PIECES, k=30)]) for _ in range(40)]
    syllables = " ".join(lines).split()
    starts = draw.sample(range(len(syllables) - 4), 120)
    entries = Dictionary(" ".join(syllables[start : start + draw.choice([2, 2, 3, 4])]) for start in starts)
    pairs = Dictionary(map(" ".join, pairwise(syllables)))
    met = dict(zip(pairs, known_phrases(Model.bundled()).how_met(pairs.hashes), strict=True))
    plain, actual = Segmenter().analyze(lines), Segmenter(dictionary=entries).analyze(lines)
    assert (plain.joined != actual.joined).sum() > 20
    for line, (start, stop) in zip(lines, pairwise(plain.row_offsets), strict=True):
        before = plain.joined[start:stop].tolist(), plain.score[start:stop].tolist()
        assert actual.joined[start:stop].tolist() == adopted(line.split(), *before, set(entries), met, is_believed)


def test_a_term_joins_unless_a_word_beside_it_calls_for_another_reading():
    segmenter = Segmenter(dictionary=["tai nghe", "màu đen"])
    assert segmenter.segment("tôi mua tai nghe màu đen") == "tôi mua tai_nghe màu_đen"
    assert segmenter.segment("nó có màu đen tối") == "nó có màu đen_tối"
