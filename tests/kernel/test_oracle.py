import random
import re
from itertools import pairwise

import pytest

from scripts.corpora import SPELLINGS, own_labels, ud_vtb
from scripts.model.careless import misspelt
from tests import oracle
from tests.texts import CASES, LABELLED, RAW, generated
from vws_core import Dictionary, Model, Segmenter
from vws_core.formats.gold import unlabelled
from vws_core.training.trainer import train

STEPS = {"lr": (False, False), "lm+lr": (True, False), "lr+post": (False, True), "hybrid": (True, True)}


def lines_of(segmenter, texts):
    # The oracle sees keys and not digits, so the groups of `40 000` are parted here. test_tokens.py covers them.
    tokens = segmenter.analyze([re.sub(r"(?<=\d)\s(?=\d{3})", " và ", text) for text in texts])
    columns = tokens.key.tolist(), tokens.kind.tolist(), tokens.joined.tolist()
    return [[column[start:stop] for column in columns] for start, stop in pairwise(tokens.line_offsets)]


def assert_equals_oracle(model, texts):
    slow = oracle.Hybrid(model)
    for algorithm, steps in STEPS.items():
        for keys, kinds, joined in lines_of(Segmenter(algorithm, model=model), texts):
            assert joined == slow.joined(keys, kinds, *steps), algorithm


@pytest.mark.parametrize(
    ("algorithm", "slow"),
    [
        ("mm", oracle.maximum_matching),
        ("lm", oracle.maximum_matching),
        ("rmm", oracle.reverse_maximum_matching),
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_matching_equals_the_oracle_where_words_overlap_densely(algorithm, slow, seed):
    syllables = ["an", "bà", "cá", "dê"]
    dictionary = Dictionary(generated(seed, 25, syllables, 7, " "))
    words = set(oracle.entries(dictionary.phrases))
    for keys, _, joined in lines_of(Segmenter(algorithm, dictionary), generated(seed, 40, syllables, 200, " ")):
        assert joined == slow(keys, words)


@pytest.mark.parametrize(
    ("algorithm", "slow"), [("mm", oracle.maximum_matching), ("rmm", oracle.reverse_maximum_matching)]
)
def test_matching_equals_the_oracle_on_real_text(data_dir, algorithm, slow):
    dictionary = Dictionary.load(data_dir / "dictionaries/viet74k.txt")
    words = set(oracle.entries(dictionary.phrases.select(dictionary.can_match)))
    for keys, _, joined in lines_of(Segmenter(algorithm, dictionary), map(unlabelled, ud_vtb("dev")[:60])):
        assert joined == slow(keys, words)


def test_the_hybrid_equals_the_oracle_on_generated_text():
    words = " ".join([*RAW, *(case["text"] for case in CASES)]).split()
    long_words = [word for word in Model.bundled().lexicon if word.count(" ") > 1][::200]
    texts = [case["text"] for case in CASES] + generated(0, 25, words + long_words, 150, " ")
    assert_equals_oracle(Model.bundled(), texts + [SPELLINGS["half without"](text) for text in texts[-10:]])


def test_the_hybrid_equals_the_oracle_on_real_text_in_every_spelling(data_dir):
    lines = list(map(unlabelled, ud_vtb("dev")))
    texts = [respell(line) for n, respell in enumerate(SPELLINGS.values()) for line in lines[n::30]]
    assert_equals_oracle(Model.bundled(), texts)


def test_the_hybrid_equals_the_oracle_where_its_last_rules_apply():
    pieces = [
        "giải pháp hóa đơn",
        "thời gian thực hành",
        "Nguyễn văn nam",
        "trần thị hương",
        "Đông Dương Tạp chí",
        "và",
    ]
    texts = generated(5, 8, pieces, 40, " ")
    assert_equals_oracle(Model.bundled(), texts + [text.lower() for text in texts])


def test_the_hybrid_equals_the_oracle_on_misspelt_text_and_queries():
    draw = random.Random(0)
    lines = [unlabelled(misspelt(line, draw, share=0.4)) for line in own_labels("everyday")[::12]]
    queries = [" ".join(SPELLINGS["no diacritics"](line).split()[:length]) for line in lines for length in (2, 3)]
    assert_equals_oracle(Model.bundled(), [*lines, " ".join(lines[:20]), *queries, "to do", "so long"])


def test_the_posters_system_equals_the_oracle():
    model = train(LABELLED, poster_features=True)
    assert_equals_oracle(model, generated(1, 60, [*" ".join(RAW).split(), "hợp tác xã"], 80, " "))


@pytest.mark.parametrize("seed", range(3))
def test_user_words_are_matched_leftmost_and_longest(seed):
    syllables = ["an", "bà", "cá", "dê"]
    words = Dictionary(generated(seed, 25, syllables, 7, " "))
    expected = set(oracle.entries(words.phrases))
    custom = Segmenter("mm", Dictionary(), user_words=words)
    for keys, _, joined in lines_of(custom, generated(seed, 40, syllables, 200, " ")):
        assert joined == oracle.maximum_matching(keys, expected)


@pytest.mark.parametrize("algorithm", ["hybrid", "mm", "rmm"])
def test_a_line_is_decided_alike_alone_and_among_others(algorithm):
    draw = random.Random(0)
    texts = [respell(text) for respell in SPELLINGS.values() for text in [*RAW, "học", "sinh", "The Big Old Red"]]
    texts += ["", " ", "the man can go to school", " ".join(RAW * 6), *generated(3, 60)]
    texts = draw.choices(texts, k=1000)
    segmenter = Segmenter(algorithm, Dictionary(["học sinh", "sinh học", "học học"]), user_words=["học", "đêm ."])
    columns = ["key", "stage_and_kind", "joined", "is_bare", "starts_line", "score"]
    alone = [record for text in texts for record in segmenter.analyze([text]).records[columns].tolist()]
    assert segmenter.analyze(texts).records[columns].tolist() == alone
