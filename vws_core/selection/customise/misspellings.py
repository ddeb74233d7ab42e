"""Finds a corpus's habitual misspellings that the model splits, such as `sử lý` beside `xử lý`."""

import numpy as np

from ...model.known_phrases import KnownPhrases, Met
from ...text.phrases import places_in
from ...text.word_classes import WordClass, loose_sound
from ..count.tables import group
from .candidates import LEAST_LINES_OF_TERM
from .terms import Weighed
from .uses import SampleText, Uses, paired


def find_misspellings(weighed: Weighed, known: KnownPhrases) -> tuple[Uses, np.ndarray]:
    """Pairs that general text lacks, and that differ in one sound from a word that the corpus uses more.

    The confidence in each is the share that the right spelling has of the two.
    """
    is_pair = weighed.uses.phrases.lengths == 2
    is_unknown = known.how_met(weighed.uses.phrases.hashes()) <= Met.SPLIT_RARELY
    uses = weighed.uses.of_phrases(np.flatnonzero(weighed.is_eligible & is_pair & is_unknown))
    text = uses.text
    suspects = uses.first[uses.best(uses.is_aligned)]
    words, word_counts = _two_syllable_words(text)
    ids = text.syllable_ids
    shares_a_syllable = np.isin(ids[words], ids[suspects]) | np.isin(ids[words + 1], ids[suspects + 1])
    is_rival = shares_a_syllable & (word_counts > LEAST_LINES_OF_TERM)
    words = words[is_rival]
    word_counts = word_counts[is_rival]
    sounds = _sounds(text, np.concatenate([suspects, suspects + 1, words, words + 1]))

    right_counts = np.zeros(len(suspects), np.int64)
    for exact, loose in ((0, 1), (1, 0)):
        of_words = paired(ids[words + exact], sounds[ids[words + loose]])
        of_suspects = paired(ids[suspects + exact], sounds[ids[suspects + loose]])
        places = places_in(of_words, of_suspects)
        right_counts = np.maximum(right_counts, np.append(word_counts, 0)[places])
    # Two common words side by side mean what they say, however they sound.
    is_common = text.syllable_classes != WordClass.UNLISTED
    are_common = is_common[ids[suspects]] & is_common[ids[suspects + 1]]
    counts = uses.count(uses.is_aligned)
    found = np.flatnonzero((right_counts > counts) & ~are_common)
    return uses.of_phrases(found), (right_counts / (right_counts + counts))[found]


def _two_syllable_words(text: SampleText) -> tuple[np.ndarray, np.ndarray]:
    """The first token of one use of each of the model's words, commonest first, and their counts."""
    firsts, lasts = text.tokens.long_words
    firsts = firsts[lasts == firsts + 1]
    groups, examples = group(paired(text.syllable_ids[firsts], text.syllable_ids[firsts + 1]))
    counts = np.bincount(groups)
    order = np.argsort(-counts, kind="stable")
    return firsts[examples[order]], counts[order]


def _sounds(text: SampleText, tokens: np.ndarray) -> np.ndarray:
    """By the id of each syllable among these tokens, a number that is equal for those that sound alike."""
    ids, examples = np.unique(text.syllable_ids[tokens], return_index=True)
    spellings = text.spellings(tokens[examples], tokens[examples])
    sounds = np.zeros(len(text.syllable_keys), np.int64)
    sounds[ids] = np.unique(list(map(loose_sound, spellings)), return_inverse=True)[1]
    return sounds
