"""Finds words that the model misses: pairs that it never met, whose syllables keep together in the corpus."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...batches import all_rows
from ...kernel.calls import scan
from ...model.layout import VIETNAMESE
from ..count.split_phrases import LEAST_USES_OF_NEW_WORD, LINE_BITS
from ..count.tables import values
from ..known_phrases import KnownPhrases

# The log-likelihood ratio of word to non-word, by logistic regression on model-labelled text outside a
# model's training: from pointwise mutual information, and how often each syllable stands alone elsewhere.
_BIAS, _PER_INFORMATION, _PER_FREEDOM = 3.1, 0.52, -3.35
# Each band of uses has its own prior. Below the first, association says too little.
_FREQUENCY_BANDS = (8, 16)
_LEAST_CHANCE = 0.9
# The share of a syllable's uses that makes it inseparable from its neighbour.
_NEARLY_ALL = 0.9


def discover(pairs: pa.Table, syllables: pa.Table, corpus_size: int, known_phrases: KnownPhrases) -> dict[str, int]:
    """From the counts of split phrases and of syllables: each new word, and its uses."""
    is_frequent = _distinct_uses(pairs) >= LEAST_USES_OF_NEW_WORD
    pairs = pairs.filter(is_frequent & ~known_phrases.has_met(values(pairs, "key")))
    if not len(pairs):
        return {}
    tokens = scan(all_rows(pairs["text"]))
    ends = np.stack([tokens.row_offsets[:-1], tokens.row_offsets[1:] - 1])
    kinds, keys = tokens.kind[ends], tokens.key[ends]
    places = pc.index_in(keys.ravel(), syllables["key"].combine_chunks()).fill_null(-1).to_numpy()
    places = places.reshape(keys.shape)
    # English phrases must not be glued, nor a name to the word beside it.
    may_be_word = (kinds[0] == kinds[1]) & (kinds[0] & VIETNAMESE != 0) & (places >= 0).all(axis=0)
    may_be_word &= (ends[1] - ends[0] == 1) & ~known_phrases.holds_function_word(keys)
    pairs, keys, places = pairs.filter(may_be_word), keys[:, may_be_word], places[:, may_be_word]

    uses = values(pairs, "alone")
    totals, alone = (values(syllables, name)[places] for name in ("count", "alone"))
    information = np.log(uses * float(corpus_size) / totals[0] / totals[1])
    freedom = ((alone - uses).clip(0) + 1) / ((totals - uses).clip(0) + 2)
    evidence = _BIAS + _PER_INFORMATION * information + _PER_FREEDOM * freedom.sum(axis=0)
    is_bound = uses >= _NEARLY_ALL * totals
    is_word = is_bound.all(axis=0)
    bands = np.digitize(_distinct_uses(pairs), _FREQUENCY_BANDS)
    for band in np.unique(bands[bands > 0]):
        is_word[bands == band] |= _chances(evidence[bands == band]) > _LEAST_CHANCE
    texts = [text.decode() for text in pairs["text"].filter(is_word).to_pylist()]
    return _chained(texts, uses[is_word].tolist(), keys[:, is_word], is_bound[:, is_word])


def _distinct_uses(pairs: pa.Table) -> np.ndarray:
    """Copies of a line prove nothing more. How many lines differ follows from the bits that they set."""
    unset = (LINE_BITS - np.bitwise_count(values(pairs, "lines"))).clip(1)
    return np.minimum(values(pairs, "alone"), LINE_BITS * np.log(LINE_BITS / unset))


def _chances(evidence: np.ndarray) -> np.ndarray:
    """That each pair is a word. The prior comes from the pairs themselves, by expectation-maximisation.

    In text like the model's own nearly every frequent new pair is a word. In an unfamiliar field few are.
    """
    prior, ratios = 0.1, np.exp(evidence)
    for _ in range(50):
        chances = prior * ratios / (prior * ratios + 1 - prior)
        prior = (chances.sum() + 0.5) / (len(chances) + 10)
    return np.asarray(chances)


def _chained(texts: list[str], uses: list[int], keys: np.ndarray, is_bound: np.ndarray) -> dict[str, int]:
    """Two pairs that each hold nearly all uses of the syllable between them are one longer word."""
    starting_with = {int(keys[0, pair]): int(pair) for pair in np.flatnonzero(is_bound[0])}
    following = {int(pair): starting_with.get(int(keys[1, pair])) for pair in np.flatnonzero(is_bound[1])}
    inner = {after for pair, after in following.items() if after != pair}
    words = {}
    for first in (pair for pair in range(len(texts)) if pair not in inner):
        chain = [first]
        while (after := following.get(chain[-1])) is not None and after not in chain:
            chain.append(after)
        words[" ".join([texts[first], *(texts[pair].split()[-1] for pair in chain[1:])])] = uses[first]
    return words
