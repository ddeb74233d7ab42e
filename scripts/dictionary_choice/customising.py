"""Checks what customising does to accuracy, and which words it finds."""

import random
from collections.abc import Sequence
from dataclasses import replace

from scripts.corpora import KINDS_OF_TEXT as CORPORA
from scripts.corpora import own_labels
from scripts.dictionary_choice.findings import Findings
from scripts.dictionary_choice.setup import Setup, labelled_lines
from scripts.dictionary_choice.words import outside, without_words, words_in
from vws_core import Dictionary

_LEAST_F1_OF_MM = 95.5
_MOST_HARM = 0.05  # In F1 points.
_HIDDEN_WORDS = 500
_LEAST_USES_OF_HIDDEN_WORD = 20
_LEAST_RECALL = 0.7
_LEAST_PRECISION = 0.9


def accuracy(setup: Setup) -> Findings:
    big = setup.seven["viet74k"]
    lists = {
        "viet74k": _customised(setup, setup.gold, big),
        "the pick of the seven": setup.choose(setup.gold, setup.seven, customize=True).dictionary,
        "nothing": _customised(setup, setup.gold),
        "nothing, with each line ten times": _customised(setup, setup.gold * 10),
    }
    after = setup.f1("mm", lists["viet74k"])
    yield f"mm with viet74k: {setup.f1('mm', big):.2f}, customised {after:.2f}", after >= _LEAST_F1_OF_MM
    plain = setup.f1("hybrid", None)
    for start, words in lists.items():
        after = setup.f1("hybrid", words)
        yield f"hybrid: {plain:.2f}, with a list customised from {start} {after:.2f}", after >= plain - _MOST_HARM


def hidden_words(setup: Setup) -> Findings:
    lines = [line for corpus in CORPORA for line in labelled_lines(corpus)]
    counts = words_in(lines)
    frequent = Dictionary(sorted(word for word, uses in counts.items() if uses >= _LEAST_USES_OF_HIDDEN_WORD))
    hidden = Dictionary(random.Random(0).sample(frequent.words, _HIDDEN_WORDS))
    forgetful = replace(setup, model=without_words(setup.model, hidden))
    custom = _customised(forgetful, lines)
    found = int(custom.holds(hidden.words).sum())
    yield f"{found} of {len(hidden)} hidden words found again", found >= _LEAST_RECALL * len(hidden)

    labelled = Dictionary(counts)
    big = setup.seven["viet74k"]
    added = {
        "nothing": [word for word in custom if word.islower()],
        "viet74k": outside(big, filter(str.islower, _customised(forgetful, lines, big))),
    }
    for start, words in added.items():
        share = labelled.holds(words).mean()
        finding = f"{share:.1%} of the {len(words):,} lower-case words added to {start} are labelled words"
        yield finding, share >= _LEAST_PRECISION
        unlisted = outside(Dictionary(own_labels("words")), words)
        yield f"{labelled.holds(unlisted).mean():.1%} of the {len(unlisted):,} that are not our listed words", None
    new = outside(forgetful.model.lexicon, added["nothing"])
    yield f"{labelled.holds(new).mean():.1%} of the {len(new):,} that are outside the lexicon too", None


def _customised(setup: Setup, lines: Sequence[str], start: Dictionary | None = None) -> Dictionary:
    if start is None:
        choice = setup.choose(lines, {}, customize=True)
    else:
        choice = setup.choose(lines, {"start": start}, customize=True, pinned_by_default="start")
    assert choice.dictionary is not None
    return choice.dictionary
