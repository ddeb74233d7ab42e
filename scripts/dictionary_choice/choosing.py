"""Checks which dictionary is chosen."""

import sys
from collections import Counter, defaultdict

import numpy as np

from scripts.corpora import KINDS_OF_TEXT as CORPORA
from scripts.dictionary_choice.findings import Findings
from scripts.dictionary_choice.setup import Setup, labelled_lines
from scripts.dictionary_choice.words import words_in
from vws_core import Dictionary
from vws_core.formats.gold import unlabelled
from vws_core.selection.choose import choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.request import Request

# In F1 points: how far the pick may be behind the best candidate, and under `hybrid` behind no dictionary.
_MOST_BEHIND_BEST = 0.5
_MOST_HARM = 0.1
_SIZES = {"1 MB": 1_000_000, "the half": sys.maxsize}
_COMMONEST_WORDS = 2000


def default_pick(setup: Setup) -> Findings:
    for algorithm in ("mm", "rmm", "hybrid"):
        yield from _pick_under(algorithm, setup)


def _pick_under(algorithm: str, setup: Setup) -> Findings:
    choice = setup.choose(setup.gold, setup.seven, algorithm=algorithm)
    of_lists = {name: setup.f1(algorithm, words) for name, words in setup.seven.items()}
    without = setup.f1(algorithm, None)
    f1: dict[str | None, float] = {None: without}
    f1.update(of_lists.items())
    candidates = choice.report["candidates"]
    for name, its in candidates.items():
        yield f"{algorithm:6} {name:12} F1 {f1[name]:.2f}  RSOR {its['rsor']:.3f}  gain {its['gain']:+.2f}", None

    picked = f1[choice.name]
    best = max(f1.values())
    is_near_best = picked >= best - _MOST_BEHIND_BEST
    yield f"{algorithm}: picked {choice.name} at {picked:.2f}; the best has {best:.2f}", is_near_best
    first = next(iter(candidates))
    is_near_best = f1[first] >= max(of_lists.values()) - _MOST_BEHIND_BEST
    yield f"{algorithm}: {first} is first of the seven, at {f1[first]:.2f}", is_near_best
    if algorithm == "hybrid":
        yield f"hybrid: with no dictionary {without:.2f}", picked >= without - _MOST_HARM
        picks = [setup.choose(setup.gold, {name: words}).name for name, words in setup.seven.items()]
        worst = min(f1[name] for name in picks)
        yield f"hybrid: each list offered alone, at worst {worst:.2f}", worst >= without - _MOST_HARM


def domain_terms(setup: Setup) -> Findings:
    """Lists that are made from the even lines of each corpus are offered for the odd lines."""
    for made_from, used_on in (("1 MB", "1 MB"), ("the half", "1 MB"), ("the half", "the half")):
        rows = _odd_lines(_SIZES[used_on])
        for kind, lists in _lists_from_even_lines(_SIZES[made_from]).items():
            title = f"{kind}, from {made_from} for {used_on}"
            picks = _picks(rows, lists, setup)
            yield f"{title}: {_right(picks)} of {len(CORPORA)}", _right(picks) == len(CORPORA)
            picks = _picks(rows, lists | setup.seven, setup)
            names = ", ".join(str(picks[corpus]) for corpus in CORPORA)
            yield f"{title}: {_right(picks)} of {len(CORPORA)}, among the seven: {names}", None


def _lists_from_even_lines(size: int) -> dict[str, dict[str, Dictionary]]:
    """By what the list holds, and then by corpus."""
    counts = {corpus: words_in(_first_bytes(labelled_lines(corpus)[0::2], size)) for corpus in CORPORA}
    corpora_with = Counter(word for words in counts.values() for word in words)
    lists: dict[str, dict[str, Dictionary]] = defaultdict(dict)
    for corpus, words in counts.items():
        commonest = [word for word, _ in words.most_common(_COMMONEST_WORDS)]
        lists["every word"][corpus] = Dictionary(list(words))
        lists[f"{_COMMONEST_WORDS:,} commonest"][corpus] = Dictionary(commonest)
        lists["only its own"][corpus] = Dictionary([word for word in words if corpora_with[word] == 1])
    return lists


def _odd_lines(size: int) -> list[CorpusRows]:
    return [
        CorpusRows.of(corpus, map(unlabelled, _first_bytes(labelled_lines(corpus)[1::2], size))) for corpus in CORPORA
    ]


def _picks(rows: list[CorpusRows], candidates: dict[str, Dictionary], setup: Setup) -> dict[str, str | None]:
    return {corpus: choice.name for corpus, choice in choose(rows, Request(candidates, setup.model)).items()}


def _right(picks: dict[str, str | None]) -> int:
    return sum(corpus == name for corpus, name in picks.items())


def _first_bytes(lines: list[str], size: int) -> list[str]:
    return lines[: np.searchsorted(np.cumsum([len(line.encode()) for line in lines]), size) + 1]
