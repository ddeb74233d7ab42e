"""Makes everyday speech out of formal text, by swapping a clause's words for others that can stand where they do.

Formal text seldom has `sạc`, `đơ` or `xịn` as words of their own, so a model would take them for halves of words.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from scripts.corpora import own_labels

_CLAUSE = re.compile(r"(?<![^\n,.;:!?]) ?((?:[^\W\d]+ ){2,9}[^\W\d]+)(?= ?[,.;:!?])")
_LEAST_SWAPS = 2
_CLAUSES = 120_000
_WEIGHT_OF_LONE_WORDS = 4
# Two syllables that the text joins so often are a word, and a swap must not put them side by side.
_USES_OF_A_REAL_WORD = 20


def kinds_of_word() -> list[list[str]]:
    """Each list holds words that can stand for one another."""
    paragraphs = "\n".join(own_labels("swaps")).strip().split("\n\n")
    return [paragraph.split() for paragraph in paragraphs]


def _real_words(text: str) -> set[str]:
    uses = Counter(re.findall(r"\b[^\W_]+_[^\W_]+\b", text))
    common = {word for word, count in uses.items() if count >= _USES_OF_A_REAL_WORD}
    return common | {word.replace(" ", "_") for word in own_labels("words")}


def swapped_clauses(sentences: Sequence[str], draw: random.Random) -> Iterator[str]:
    text = "\n".join(sentences)
    real_words = _real_words(text)
    choices: dict[str, list[str]] = {}
    for kind in kinds_of_word():
        weighted = [word for word in kind for _ in range(1 if "_" in word else _WEIGHT_OF_LONE_WORDS)]
        choices |= dict.fromkeys(kind, weighted)

    clauses = [clause.split() for clause in sorted(set(_CLAUSE.findall(text))) if clause.islower()]
    clauses = [words for words in clauses if sum(word in choices for word in words) >= _LEAST_SWAPS]
    for words in draw.choices(clauses, k=_CLAUSES):
        swapped = [draw.choice(choices.get(word, [word])) for word in words]
        if real_words.isdisjoint(map("_".join, pairwise(swapped))):
            yield " ".join(swapped)
