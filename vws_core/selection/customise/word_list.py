"""A customised list, and the file in which a person reviews it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import chain, compress
from typing import Any, NamedTuple

from ...dictionary import Dictionary
from ...formats.word_lists import format_row
from .edits import Edits, format_record

_SHOWN_WORDS = 30
# Comments have no commas or quotes, since a spreadsheet would put quotes around them and so make them entries.
_INTRODUCTION = """\
# Reject a word by deleting its line or by starting it with #. Add a word by writing it on a line of its own.
# Customising again keeps those edits.
"""
_ESTIMATED = "# The corpus is so large that the counts are estimated from a sample of its lines.\n"
_HEADER = "# word\tcount\tconfidence\texample\n"


class Section(Enum):
    """In the file's order, with their titles."""

    YOURS = "Added by you"
    TERMS = "Added: terms that the model splits. Review these first"
    MISSPELLINGS = "Added: habitual misspellings"
    NAMES = "Added: names and other words that the model joins here"
    KNOWN = "Added: words that the model knows. The matching algorithms need them"
    KEPT = "Kept from the dictionary"
    DROPPED = "Dropped: each with the uses in which it would have joined different words"
    REMOVED = "Removed by you"


_ADDED = (Section.YOURS, Section.TERMS, Section.MISSPELLINGS, Section.NAMES, Section.KNOWN)
_ACTIVE = (*_ADDED, Section.KEPT)


class Entry(NamedTuple):
    word: str
    uses: int | None = None
    confidence: float | None = None
    example: str = ""

    def row(self) -> str:
        confidence = "" if self.confidence is None else f"{self.confidence:.2f}"
        return format_row(self.word, "" if self.uses is None else self.uses, confidence, self.example).rstrip("\t")


@dataclass(frozen=True)
class CustomList:
    sections: Mapping[Section, Sequence[Entry]]
    are_counts_exact: bool

    def with_edits(self, edits: Edits) -> "CustomList":
        """A person's decisions override the corpus's evidence."""
        if not edits:
            return self
        edited = Dictionary([*edits.added, *edits.removed])
        sections = {}
        overridden: list[Entry] = []
        for section, entries in self.sections.items():
            is_edited = edited.holds(_words(entries))
            sections[section] = list(compress(entries, ~is_edited))
            overridden += compress(entries, is_edited)
        for section, words in ((Section.YOURS, edits.added), (Section.REMOVED, edits.removed)):
            counted = list(compress(overridden, Dictionary(words).holds(_words(overridden))))
            uncounted = compress(words, ~Dictionary(_words(counted)).holds(words))
            sections[section] = [*counted, *map(Entry, uncounted)]
        return replace(self, sections=sections)

    def words_in_use(self) -> list[str]:
        return [entry.word for entry in self._entries(*_ACTIVE) if entry.uses != 0]

    def to_bytes(self) -> bytes:
        """A file that `Dictionary.load` reads. Deleting a `# ` brings a dropped word back."""
        parts = [_INTRODUCTION, "" if self.are_counts_exact else _ESTIMATED, _HEADER]
        for section in Section:
            if entries := self._commonest(section):
                mark = "" if section in _ACTIVE else "# "
                parts.append(f"# --- {section.value} ---\n")
                parts += [f"{mark}{entry.row()}\n" for entry in entries]
        # The record lacks what the person added and holds what they removed, so both show as edits again next time.
        proposed = [section for section in (*_ACTIVE, Section.REMOVED) if section != Section.YOURS]
        parts.append(format_record(_words(self._entries(*proposed))))
        return "".join(parts).encode(errors="replace")

    def report(self) -> dict[str, Any]:
        terms = self._commonest(Section.TERMS, Section.MISSPELLINGS)
        return {
            "kept": len(self._entries(Section.KEPT)),
            "added": len(self._entries(*_ADDED)),
            "dropped": len(self._entries(Section.DROPPED)),
            "terms": len(terms),
            "edits": len(self._entries(Section.YOURS, Section.REMOVED)),
            "counts_are_exact": self.are_counts_exact,
            "commonest_terms": [
                {"word": word, "count": uses, "confidence": round(confidence or 0, 2), "example": example}
                for word, uses, confidence, example in terms[:_SHOWN_WORDS]
            ],
            "commonest_added": self._shown(*_ADDED),
            "commonest_dropped": self._shown(Section.DROPPED),
        }

    def _entries(self, *sections: Section) -> list[Entry]:
        return list(chain.from_iterable(self.sections.get(section, ()) for section in sections))

    def _commonest(self, *sections: Section) -> list[Entry]:
        return sorted(self._entries(*sections), key=lambda entry: (-(entry.uses or 0), entry.word))

    def _shown(self, *sections: Section) -> list[list[Any]]:
        return [[entry.word, entry.uses] for entry in self._commonest(*sections)[:_SHOWN_WORDS] if entry.uses]


def _words(entries: Iterable[Entry]) -> list[str]:
    return [entry.word for entry in entries]
