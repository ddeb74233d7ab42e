"""Finds a corpus's terms: the recurring phrases that are words there, although the model splits them."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import resources

import numpy as np

from ...model.known_phrases import KnownPhrases
from ...text.phrases import places_in
from .candidates import LEAST_LINES_OF_TERM, Candidates
from .clues import Clues, gather_clues, phrases_to_count
from .uses import SampleText, Uses

WEIGHTS_FILE = "term_weights.json"
LEAST_CONFIDENCE = 0.5
_SURE = 0.95
_LEAST_SHARE_SPLIT = 1 / 3
_SMALL_AND_LARGE_CORPUS = (100_000, 300_000)  # In tokens.
# The lines that a term needs in a corpus of each of those sizes.
_LINES_OF_TERM = (14, 4)
_LINES_OF_NEW_AND_SURE_TERM = (6, LEAST_LINES_OF_TERM)
# A phrase is syntax, whatever else speaks for it, if other words come inside so large a share of its uses.
_MOST_SHARE_APART = 0.1
_MOST_SHARE_APART_OF_CLAUSE = 0.01
_LEAST_USES_APART = 3
# A noun before a verb is its subject, as in `máy chạy`, unless so many of its uses stand there, as in `tai nghe`.
_SHARE_OF_BOUND_NOUN = 0.3
# It is part of something longer if one lone syllable stands beside so large a share of its uses.
_SHARE_OF_FRAGMENT = 0.9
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
        share_beside_one = np.maximum(self.clues["one lone neighbour before"], self.clues["one lone neighbour after"])
        is_fragment = (share_beside_one >= _SHARE_OF_FRAGMENT) & ~self.clues["inseparable"]
        return np.where(self._is_syntax() | self._is_opinion(chances) | is_fragment, 0, chances)

    def _is_opinion(self, chances: np.ndarray) -> np.ndarray:
        """Reviews abound in phrases such as `chạy êm` and `thích cái`, of which the classifier has seen few."""
        takes_an_object = self.clues["first is verb"] & self.clues["last is classifier"]
        has_quality = self.clues["first is quality"] | self.clues["last is quality"]
        ever_parts = self.clues["apart"] > 0
        return np.asarray(takes_an_object | (has_quality & ever_parts & (chances < _SURE)))

    def _is_syntax(self) -> np.ndarray:
        """Whether its words come apart or turn around. One that reads as a clause, like `giá rẻ`, need do so seldom."""
        has_free_subject = self.clues["last is verb"] & (self.clues["share of its first word"] < _SHARE_OF_BOUND_NOUN)
        is_clause = self.clues["reads as a clause"] | has_free_subject
        share_apart = self.clues["apart"] ** 2
        uses_apart = self.uses.count(self.uses.is_aligned) * share_apart / (1 - share_apart)
        is_loose = share_apart > np.where(is_clause, _MOST_SHARE_APART_OF_CLAUSE, _MOST_SHARE_APART)
        turns_around = self.clues["reads as a clause"] & (self.clues["reversed"] ** 2 > _MOST_SHARE_APART)
        return np.asarray((is_loose & (uses_apart.round() >= _LEAST_USES_APART)) | turns_around)


def find_terms(weighed: Weighed) -> tuple[Uses, np.ndarray]:
    """The terms' uses, and the confidence in each term."""
    confidences = weighed.confidences()
    is_likely = weighed.is_eligible & (confidences >= LEAST_CONFIDENCE) & _is_established(weighed, confidences)
    uses = weighed.uses.of_phrases(np.flatnonzero(is_likely))
    confidences = confidences[is_likely]
    whole = np.flatnonzero(_stands_by_itself(uses.where(uses.is_aligned), confidences))
    return uses.of_phrases(whole), confidences[whole]


def _is_established(weighed: Weighed, confidences: np.ndarray) -> np.ndarray:
    """A small corpus is a few documents, in which any phrase of a story recurs. So there a term needs more lines."""
    size = len(weighed.uses.text.tokens)
    usual = np.interp(size, _SMALL_AND_LARGE_CORPUS, _LINES_OF_TERM)
    fewer = np.interp(size, _SMALL_AND_LARGE_CORPUS, _LINES_OF_NEW_AND_SURE_TERM)
    is_new_and_sure = weighed.clues["seam met never"] & (confidences >= _SURE)
    return np.asarray(weighed.lines >= np.where(is_new_and_sure, fewer, usual))


def _stands_by_itself(uses: Uses, confidences: np.ndarray) -> np.ndarray:
    """Whether each term has enough uses that no better term holds or overlaps."""
    lengths = uses.phrases.lengths[uses.phrase]
    claims = confidences[uses.phrase] + _BONUS_PER_SYLLABLE * lengths
    use_of_token = np.repeat(np.arange(len(lengths)), lengths)
    tokens = uses.first[use_of_token] + np.arange(len(use_of_token)) - (np.cumsum(lengths) - lengths)[use_of_token]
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
