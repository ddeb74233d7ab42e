"""Judges the pairs that general text lacks, by how their syllables keep together and how seldom they stand alone."""

import numpy as np

from .candidates import Clues

# The log-likelihood ratio of word to non-word, by logistic regression on model-labelled text that the model never saw.
_BIAS = 3.1
_PER_INFORMATION = 0.52
_PER_FREEDOM = -3.35
# Each band of lines has its own share of words. Below the first, association says too little.
_BANDS_OF_LINES = (5, 16)
_FIRST_GUESS_AT_SHARE = 0.1
_ROUNDS = 50
# Where fewer of the new pairs are words, as in a field of its own, the term classifier judges them better.
_LEAST_SHARE = 0.85
# So many imagined pairs, and words among them, keep the share low where there are few pairs.
_IMAGINED_PAIRS = 10
_IMAGINED_WORDS = 0.5


def chances_of_new_pairs(clues: Clues, lines: np.ndarray) -> np.ndarray:
    """The chance that each candidate is a word, or 0 if it is no new pair."""
    is_new_pair = clues["seam met never"] & (clues["syllables"] == 2)
    information = clues["log share of its first syllable"] + clues["log share of its last syllable"]
    information -= clues["log share of the text"]
    freedom = clues["freedom of its first syllable"] + clues["freedom of its last syllable"]
    ratios = np.exp(_BIAS + _PER_INFORMATION * information + _PER_FREEDOM * freedom)
    bands = np.digitize(lines, _BANDS_OF_LINES)
    chances = np.zeros(len(lines))
    for band in range(1, len(_BANDS_OF_LINES) + 1):
        members = is_new_pair & (bands == band)
        chances[members] = _with_own_prior(ratios[members])
    return chances


def _with_own_prior(ratios: np.ndarray) -> np.ndarray:
    """Turns likelihood ratios into chances, with the share of words found by expectation-maximisation.

    In text like the model's own nearly every frequent new pair is a word. In an unfamiliar field few are.
    """
    share = _FIRST_GUESS_AT_SHARE
    for _ in range(_ROUNDS):
        chances = share * ratios / (share * ratios + 1 - share)
        share = (chances.sum() + _IMAGINED_WORDS) / (len(chances) + _IMAGINED_PAIRS)
    return np.where(share >= _LEAST_SHARE, chances, 0)
