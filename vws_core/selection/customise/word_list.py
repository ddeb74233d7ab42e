"""Fits a dictionary to one corpus: drops the entries that do harm there, and adds the corpus's own words."""

import unicodedata
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...dictionary import Dictionary
from ...formats.word_lists import format_words
from ..count.tables import Counted, values
from ..count.totals import CorpusTotals
from ..known_phrases import KnownPhrases
from ..overlap import EVERYTHING
from .discovery import discover

_LONGEST_ADDED_WORD = 8
_EXAMPLES = 30


@dataclass(frozen=True)
class Customised:
    """Words, with their uses in the corpus. For a dropped word those are the uses that it would get wrong."""

    kept: dict[str, int]
    added: dict[str, int]
    dropped: dict[str, int]

    def word_list(self) -> bytes:
        """A file that `Dictionary.load` reads. Deleting a `# ` brings a dropped word back."""
        sections = (
            ("Added: the corpus's own words, and their uses", "", self.added),
            ("Kept from the dictionary", "", self.kept),
            (
                "Dropped, and how often each would have joined syllables of different words",
                "# ",
                self.dropped,
            ),
        )
        lines = []
        for title, mark, words in sections:
            lines += [f"# --- {title} ---"] * bool(words)
            lines += [
                f"{mark}{word}\t{uses}"
                for word, uses in zip(format_words(words).splitlines(), words.values(), strict=True)
            ]
        return "".join(f"{line}\n" for line in lines).encode()

    def report(self) -> dict[str, Any]:
        return {
            "kept": len(self.kept),
            "added": len(self.added),
            "dropped": len(self.dropped),
            "commonest_added": [[*item] for item in islice(self.added.items(), _EXAMPLES)],
            "commonest_dropped": [[*item] for item in islice(self.dropped.items(), _EXAMPLES)],
        }


def customise(base: Dictionary, totals: CorpusTotals, known_phrases: KnownPhrases) -> Customised:
    """Entries that the corpus does not use stay, for the text that it may gain later."""
    phrases, syllables = (totals.evidence.filter(pc.field("kind") == kind) for kind in (Counted.WORD, Counted.SYLLABLE))
    is_word = values(phrases, "count") > values(phrases, "split")
    size = totals.overlaps[Counted.SYLLABLE, EVERYTHING].uses
    discovered = discover(phrases.filter(~is_word), syllables, size, known_phrases)

    rows = pc.index_in(base.hashes, phrases["key"].combine_chunks())
    joins, splits, alone = (phrases[name].take(rows).fill_null(0).to_numpy() for name in ("count", "split", "alone"))
    # The model's splits count for nothing where it lacks the word, if the dictionary deserves trust.
    new_uses = int(splits[~known_phrases.has_met(base.hashes)].sum())
    is_trusted = known_phrases.trust(base, new_uses, int(joins.sum())) > 0.5
    is_lacking = (splits > joins) & (2 * alone > splits) & known_phrases.has_no_opinion(base.hashes)
    is_vouched_for = (is_lacking & is_trusted) | np.isin(base.hashes, Dictionary(discovered).hashes)
    is_kept = (joins >= splits) | is_vouched_for

    keys, texts = values(phrases, "key"), phrases["text"].cast(pa.large_string())
    # A word that the model makes up once is wrong about as often as right, unless capitals mark it as a name.
    is_guess = (values(phrases, "count") == 1) & ~known_phrases.has_met_as_word(keys) & ~_is_name(texts)
    is_own = is_word & ~is_guess & ~np.isin(keys, base.hashes)
    added = dict(zip(texts.filter(is_own).to_pylist(), values(phrases, "count")[is_own].tolist(), strict=True))
    is_listed = base.holds(list(discovered))
    added |= {word: uses for (word, uses), held in zip(discovered.items(), is_listed, strict=True) if not held}
    tidied = {_tidy(word): uses for word, uses in added.items() if len(word.split()) <= _LONGEST_ADDED_WORD}
    return Customised(
        _by_uses(base.words, joins + splits * is_vouched_for, is_kept),
        dict(sorted(tidied.items(), key=lambda item: (-item[1], item[0]))),
        _by_uses(base.words, splits, ~is_kept),
    )


def _is_name(texts: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(texts, r"\pZ\p{Lu}"))


def _by_uses(words: list[str], uses: np.ndarray, is_wanted: np.ndarray) -> dict[str, int]:
    order = np.argsort(-uses, kind="stable")
    order = order[is_wanted[order]]
    return dict(zip(map(words.__getitem__, order.tolist()), uses[order].tolist(), strict=True))


def _tidy(word: str) -> str:
    return " ".join(unicodedata.normalize("NFC", word).split())
