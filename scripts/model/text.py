"""The text that the bundled model learns from before it sees the treebank."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice

from scripts.corpora import data_path, model_labelled, own_labels
from scripts.model.careless import in_shorthand, run_on, with_slips, with_title_case
from scripts.model.corrections import correct, without_ambiguous
from scripts.model.hard_cases import (
    FOREIGN_NAME,
    formal_names,
    informal_names,
    titled_names,
    with_names_parted,
    words_before_names,
)
from scripts.model.relabel import relabel
from scripts.model.swapping import swapped_clauses
from vws_core import Dictionary
from vws_core.training.lexicon import ENGLISH

TEACHER = "dictionaries/wiktionary.txt"
# Lines that hold one of these are someone speaking, which is the nearest that open text comes to chat.
_SPOKEN_WORDS = frozenset("tôi Tôi mình bạn Bạn em Em tao mày nhé".split())
_MOST_SPOKEN_WORDS = 25
_LINES_IN_SHORTHAND = 20000
_SHARE_OF_CLAUSES_IN_SHORTHAND = 0.3
_LINES_IN_TITLE_CASE = 40000
_RUN_ON_LINES = 6000

_MISSPELT_LINES = 50000
_SHARE_OF_SLIPS = 0.1
_ENGLISH_QUERIES = 8000
_ENGLISH_GRAMMAR = "a am an at be but can do get go he him i in it let me my no not on so that the them then to up"
_MORE_ENGLISH = "see you we is are of for and with love like good new free buy now how what all off out"
_ENGLISH_TERMS = (
    "deep learning, machine learning, data science, neural network, computer vision, open source, service worker, "
    "web worker, pull request, big data, random forest, gradient descent, hello world, dark mode, source code"
)
_LINES_OF_EACH_TERM = 4
_NAMES_IN_LOWER_CASE = 25000
_NAMES_IN_TUNING = 600
# Our own lines are few, so they count several times.
_OWN_REPEATS = 4


def corrected(kinds: Sequence[str]) -> list[str]:
    """Those kinds of model-labelled text, less the labelling tool's mistakes."""
    corrections = own_labels("corrections")
    readings = [run for run in corrections if "~" not in run]
    ambiguous = [run for run in corrections if "~" in run]
    words = [word.replace(" ", "_") for word in own_labels("words")]

    sentences = [line for kind in kinds for line in model_labelled(kind)]
    sentences = relabel(sentences, Dictionary.load(data_path(TEACHER)))
    sentences = correct(sentences, [*readings, *words])
    return with_names_parted(without_ambiguous(sentences, ambiguous))


def spoken_lines(sentences: Sequence[str]) -> list[str]:
    short = (line for line in sentences if line.count(" ") < _MOST_SPOKEN_WORDS)
    return [line for line in short if not _SPOKEN_WORDS.isdisjoint(line.split())]


def chat(sentences: Sequence[str]) -> list[str]:
    """Our own everyday lines, spoken lines of the text in shorthand, and its clauses in everyday words.

    These hold no made-up words.
    """
    draw = random.Random(0)
    spoken = draw.choices(spoken_lines(sentences), k=_LINES_IN_SHORTHAND)
    lines = [in_shorthand(line, draw) for line in spoken]
    lines += _OWN_REPEATS * (own_labels("everyday") + own_labels("contexts"))
    for clause in swapped_clauses(sentences, draw):
        lines.append(in_shorthand(clause, draw) if draw.random() < _SHARE_OF_CLAUSES_IN_SHORTHAND else clause)
    draw.shuffle(lines)
    return lines


def _english_queries(draw: random.Random) -> Iterator[str]:
    """Two or three English words, too few for the kernel to notice the language."""
    english = f"{ENGLISH} {_MORE_ENGLISH}".split()
    for _ in range(_ENGLISH_QUERIES):
        query = [draw.choice(_ENGLISH_GRAMMAR.split()), *draw.choices(english, k=draw.choice([1, 1, 2]))]
        draw.shuffle(query)
        yield " ".join(query)


def made_up(sentences: Sequence[str], chat_lines: Sequence[str]) -> list[str]:
    """Lines with made-up names, and with capitals that mark no name, with slips, and in English."""
    draw = random.Random(0)
    text = "\n".join(sentences)
    names = [*formal_names(text, draw), *informal_names(chat_lines, draw)]
    # In lower case a name is just an unknown pair, so too many would teach the classifier to glue slang.
    vietnamese_names = [line for line in names if not FOREIGN_NAME.search(line)]
    in_lower_case = map(str.lower, draw.sample(vietnamese_names, _NAMES_IN_LOWER_CASE))
    lines = [*words_before_names(text, draw), *names, *in_lower_case]
    written = [line for line in sentences if line.strip()]
    lines += _english_queries(draw)
    for source in (chat_lines, written):
        lines += [with_title_case(line, draw) for line in draw.choices(source, k=_LINES_IN_TITLE_CASE // 2)]
        lines += map(run_on, draw.choices(source, k=_RUN_ON_LINES // 2))
        lines += [with_slips(line, draw, _SHARE_OF_SLIPS) for line in draw.choices(source, k=_MISSPELT_LINES // 2)]
    draw.shuffle(lines)
    return lines


def _english_terms(lines: Sequence[str], draw: random.Random) -> Iterator[str]:
    """Technical text often capitalises these, so the lexicon takes them for names. In lower case they stay apart."""
    for term in _ENGLISH_TERMS.split(", "):
        for line in draw.sample(lines, _LINES_OF_EACH_TERM):
            words = line.split()
            yield " ".join([*words[:2], term, *words[2:5]])


def made_up_for_tuning() -> list[str]:
    """English terms, informal names, and capitals that mark no name. The treebank has too few of them."""
    draw = random.Random(0)
    own = own_labels("everyday")
    names = islice(informal_names(own, draw), _NAMES_IN_TUNING)
    lines = [*names, *titled_names(own, draw), *(with_title_case(line, draw) for line in own)]
    return [*lines, *_english_terms(own, draw)]
