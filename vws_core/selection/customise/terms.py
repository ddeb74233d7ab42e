"""Finds a corpus's terms: the recurring phrases that are words there, although the model splits them."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import resources

import numpy as np

from ...model.known_phrases import KnownPhrases
from ...text.phrases import Phrases, places_in, places_of_runs
from ..count.tables import group
from .candidates import LEAST_LINES_OF_TERM, Candidates, Clues
from .clues import gather_clues, phrases_to_count
from .new_pairs import chances_of_new_pairs
from .syntax import is_syntax
from .uses import SampleText, Uses

WEIGHTS_FILE = "term_weights.json"
_SURE = 0.95
_SURE_OF_NEW_PAIR = 0.9
_LEAST_SHARE_SPLIT = 1 / 3
_SMALL_AND_LARGE_CORPUS = (100_000, 300_000)  # In tokens.
# The lines that a term needs in a corpus of each of those sizes.
_LINES_OF_TERM = (14, 4)
_LINES_OF_NEW_AND_SURE_TERM = (6, LEAST_LINES_OF_TERM)
# The model met such a pair both joined and split, as it did `cuộc họp`, so its reading follows a convention.
_LINES_OF_DISPUTED_TERM = (50, 4)
# A common term repays a risk, and is the first that a person reviews. So the confidence needed falls with the lines.
_FEW_AND_MANY_LINES = (4, 40)
_CONFIDENCE_NEEDED = (0.55, 0.35)
# A wrong verb and object is a plain error, where a wrong compound noun is mostly a matter of convention.
_CONFIDENCE_NEEDED_BY_PREDICATE = 0.55
# A spelling is a slip for another, which differs only in its marks, if that has so many times its uses.
_LEAD_OF_RIGHT_SPELLING = 5
# Of two terms that overlap, the longer is taken unless the shorter is this much likelier.
_BONUS_PER_SYLLABLE = 0.15
_LEAST_SHARE_OF_ITS_OWN = 0.3


@dataclass(frozen=True)
class Weighed:
    """A corpus's candidates, with all that is known of them."""

    uses: Uses
    clues: Clues

    @classmethod
    def of(cls, text: SampleText, known: KnownPhrases) -> "Weighed":
        candidates = Candidates.of(text)
        every_use = Uses.find(text, phrases_to_count(text, candidates))
        uses = every_use.of_phrases(places_in(every_use.phrases.hashes(), candidates.phrases(text).hashes()))
        return cls(uses, gather_clues(candidates, uses, every_use, known))

    @cached_property
    def lines(self) -> np.ndarray:
        return self.uses.count_lines(self.uses.is_aligned)

    @cached_property
    def is_eligible(self) -> np.ndarray:
        """Whether the candidate stands in enough lines, and the model splits it in a good part of them."""
        splits = self.uses.count(self.uses.is_aligned & self.uses.is_split)
        joins = self.uses.count(self.uses.is_word)
        return np.asarray((self.lines >= LEAST_LINES_OF_TERM) & (splits >= _LEAST_SHARE_SPLIT * (joins + splits)))

    def confidences(self) -> np.ndarray:
        """The chance that each candidate is a word, by logistic regression and a few rules."""
        bias, weights = _weights()
        log_odds = bias + sum(weight * self.clues[name] for name, weight in weights.items())
        chances = 1 / (1 + np.exp(-log_odds))
        chances = np.where(self.clues["inseparable"], chances.clip(min=_SURE), chances)
        as_new_pair = chances_of_new_pairs(self.clues, self.lines)
        is_new_word = as_new_pair >= _SURE_OF_NEW_PAIR
        chances = np.where(is_new_word, np.maximum(chances, as_new_pair), chances)
        chances[is_syntax(self.clues, self.uses, is_new_word)] = 0
        return np.asarray(chances[_right_spellings(self.uses.phrases, self.uses.aligned.count())])


def find_terms(weighed: Weighed) -> tuple[Uses, np.ndarray]:
    """The terms' uses, and the confidence in each term."""
    confidences = weighed.confidences()
    is_likely = (
        weighed.is_eligible & (confidences >= _confidence_needed(weighed)) & _is_established(weighed, confidences)
    )
    uses = weighed.uses.of_phrases(np.flatnonzero(is_likely))
    confidences = confidences[is_likely]
    whole = np.flatnonzero(_stands_by_itself(uses.aligned, confidences))
    return uses.of_phrases(whole), confidences[whole]


def _right_spellings(phrases: Phrases, counts: np.ndarray) -> np.ndarray:
    """For each phrase the one that it is a slip for, or else itself. A slip has no word classes to be judged by."""
    rarest_first = np.argsort(counts, kind="stable")
    groups, last_members = group(phrases.without_diacritics().hashes()[rarest_first])
    commonest = np.empty(len(phrases), np.intp)
    commonest[rarest_first] = rarest_first[last_members[groups]]
    is_slip = counts[commonest] >= _LEAD_OF_RIGHT_SPELLING * counts
    return np.where(is_slip, commonest, np.arange(len(phrases)))


def _confidence_needed(weighed: Weighed) -> np.ndarray:
    needed = np.interp(np.log(weighed.lines.clip(1)), np.log(_FEW_AND_MANY_LINES), _CONFIDENCE_NEEDED)
    return np.where(weighed.clues["opens with a predicate"], needed.clip(min=_CONFIDENCE_NEEDED_BY_PREDICATE), needed)


def _is_established(weighed: Weighed, confidences: np.ndarray) -> np.ndarray:
    """A small corpus is a few documents, in which any phrase of a story recurs. So there a term needs more lines."""
    size = len(weighed.uses.text.tokens)

    def has_lines(in_small_and_large: tuple[int, int]) -> np.ndarray:
        return np.asarray(weighed.lines >= np.interp(size, _SMALL_AND_LARGE_CORPUS, in_small_and_large))

    is_new_and_sure = weighed.clues["seam met never"] & (confidences >= _SURE)
    return np.select(
        [is_new_and_sure, weighed.clues["met as a word"]],
        [has_lines(_LINES_OF_NEW_AND_SURE_TERM), has_lines(_LINES_OF_DISPUTED_TERM)],
        has_lines(_LINES_OF_TERM),
    )


def _stands_by_itself(uses: Uses, confidences: np.ndarray) -> np.ndarray:
    """Whether each term has enough uses that no better term holds or overlaps."""
    lengths = uses.phrases.lengths[uses.phrase]
    claims = confidences[uses.phrase] + _BONUS_PER_SYLLABLE * lengths
    use_of_token = np.repeat(np.arange(len(lengths)), lengths)
    tokens = places_of_runs(uses.first, lengths)
    best_claims = np.zeros(len(uses.text.tokens))
    np.maximum.at(best_claims, tokens, claims[use_of_token])
    is_outbid = np.bincount(use_of_token, best_claims[tokens] > claims[use_of_token], len(lengths)) > 0
    has_enough_lines = uses.count_lines(~is_outbid) >= LEAST_LINES_OF_TERM
    return np.asarray(has_enough_lines & (uses.share(~is_outbid) >= _LEAST_SHARE_OF_ITS_OWN))


@cache
def _weights() -> tuple[float, dict[str, float]]:
    """`scripts.terms.fit` writes the file."""
    weights = json.loads((resources.files(__package__) / WEIGHTS_FILE).read_text("utf-8"))
    return weights.pop("bias"), weights
