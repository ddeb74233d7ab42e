"""Decides what a corpus's list holds: which entries of the dictionary stay, and which words are added."""

from itertools import repeat

import numpy as np

from ...dictionary import Dictionary
from ...model.known_phrases import KnownPhrases, Met
from ...model.layout import LOWER
from .misspellings import find_misspellings
from .terms import Weighed, find_terms
from .uses import SampleText, Uses
from .word_list import CustomList, Entry, Section

_LONGEST_ADDED_WORD = 8
# In how many different lines the model must have joined a word. Once is no evidence of a name, or of a guess.
_LEAST_LINES_OF_NAME = 2
_LEAST_LINES_OF_NEW_WORD = 3
# A word that is new to the model must be joined this many times as often as it is split, in all casings together.
_LEAST_LEAD_OF_NEW_WORD = 2


def customise(base: Dictionary, text: SampleText, known: KnownPhrases) -> CustomList:
    weighed = Weighed.of(text, known)
    found = {
        Section.MISSPELLINGS: find_misspellings(weighed, known),
        Section.TERMS: find_terms(weighed),
        **_models_words(text, known),
    }
    found_hashes = [uses.phrases.hashes() for uses, _ in found.values()]
    sections = _kept_and_dropped(base, text, known, np.concatenate(found_hashes))
    listed = base.hashes
    for (section, (uses, confidences)), hashes in zip(found.items(), found_hashes, strict=True):
        unlisted = np.flatnonzero(~np.isin(hashes, listed))
        sections[section] = _added_entries(uses.of_phrases(unlisted), confidences[unlisted])
        listed = np.append(listed, hashes)
    return CustomList(sections, text.is_whole_corpus)


def _could_be_taken(uses: Uses) -> np.ndarray:
    """The split uses that a matcher would take, if it had been right until there."""
    tokens = uses.text.tokens
    return np.asarray(uses.is_split & (tokens.opens_word[uses.first] | ~tokens.joined[uses.last]))


def _models_words(text: SampleText, known: KnownPhrases) -> dict[Section, tuple[Uses, np.ndarray]]:
    """The words that the model joins more often than not, with the share of their uses in which it does."""
    firsts, lasts = text.tokens.long_words
    is_short = lasts - firsts < _LONGEST_ADDED_WORD
    uses = Uses.find(text, text.distinct_runs(firsts[is_short], lasts[is_short])[0])
    joins = uses.count(uses.is_word)
    splits = uses.count(_could_be_taken(uses))
    lines = uses.count_lines(uses.is_word)
    hashes = uses.phrases.hashes()
    is_known = known.how_met(hashes) >= Met.SOMETIMES_AS_WORD
    ever_ends_in_lower_case = uses.count(uses.is_word & (text.tokens.types[uses.last] == LOWER)) > 0
    is_name = known.is_name(hashes) | ~ever_ends_in_lower_case

    is_ordinary = is_known & ~is_name
    has_enough_lines = lines >= np.where(is_name, _LEAST_LINES_OF_NAME, _LEAST_LINES_OF_NEW_WORD)
    chosen = {
        Section.NAMES: ~is_ordinary & has_enough_lines & (joins > _LEAST_LEAD_OF_NEW_WORD * splits),
        Section.KNOWN: is_ordinary & (joins > splits),
    }
    shares = _smoothed_share(joins, splits)
    return {section: (uses.of_phrases(np.flatnonzero(mask)), shares[mask]) for section, mask in chosen.items()}


def _kept_and_dropped(
    base: Dictionary, text: SampleText, known: KnownPhrases, found: np.ndarray
) -> dict[Section, list[Entry]]:
    """Entries that the corpus does not use stay, for the text that it may gain later, unless they are known to harm."""
    uses = Uses.find(text, base.phrases)
    is_split = _could_be_taken(uses)
    joins = uses.count(uses.is_word)
    splits = uses.count(is_split)
    if known.is_general(base):
        is_no_word = np.isin(known.how_met(base.hashes), (Met.SPLIT_REPEATEDLY, Met.SPLIT_OFTEN))
        is_harmful = (splits > joins) | (is_no_word & (joins == 0))
    else:
        # A list of terms knows better than the model, unless an entry mostly cuts through other words.
        cuts = uses.count(is_split & ~uses.is_aligned)
        is_harmful = (2 * cuts > joins + splits) | (known.is_loose(base.hashes) & (splits > joins))
    is_dropped = is_harmful & ~np.isin(base.hashes, found)

    is_shown = np.where(is_dropped[uses.phrase], is_split, uses.is_aligned)
    counts = uses.count_in_corpus(is_shown).tolist()
    examples = _examples(uses.where(is_shown))
    entries = list(map(Entry, base.words, counts, repeat(None), examples))
    return {
        Section.KEPT: [entries[index] for index in np.flatnonzero(~is_dropped).tolist()],
        Section.DROPPED: [entries[index] for index in np.flatnonzero(is_dropped).tolist()],
    }


def _added_entries(uses: Uses, confidences: np.ndarray) -> list[Entry]:
    uses = uses.aligned
    counts = uses.count_in_corpus(np.ones(len(uses.first), bool))
    return list(map(Entry, _usual_spellings(uses), counts.tolist(), confidences.tolist(), _examples(uses)))


def _usual_spellings(uses: Uses) -> list[str]:
    """In lower case, unless most uses have capitals that opening a sentence does not explain."""
    text = uses.text
    is_capital = text.tokens.types != LOWER
    has_own_capitals = is_capital[uses.last] | (is_capital[uses.first] & ~text.opens_clause[uses.first])
    is_name = 2 * uses.count(has_own_capitals) > uses.count()
    shown = uses.best(has_own_capitals == is_name[uses.phrase])
    spellings = text.spellings(uses.first[shown], uses.last[shown])
    return [word if keeps_case else word.lower() for word, keeps_case in zip(spellings, is_name.tolist(), strict=True)]


def _examples(uses: Uses) -> list[str]:
    """For each phrase some text that uses it, if possible with words on both sides. Empty for an unused one."""
    text = uses.text
    neighbours = (~text.opens_clause[uses.first]).astype(np.int8) + text.tokens.is_gap[uses.last]
    shown = uses.best(neighbours)
    examples = np.full(len(shown), "", object)
    examples[shown >= 0] = text.excerpts(uses.first[shown[shown >= 0]], uses.last[shown[shown >= 0]])
    return list(examples)


def _smoothed_share(joins: np.ndarray, splits: np.ndarray) -> np.ndarray:
    """By Laplace's rule, so that one use is less sure than a hundred."""
    return np.asarray((joins + 1) / (joins + splits + 2))
