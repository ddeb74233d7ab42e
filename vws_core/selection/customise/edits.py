"""What a person changed in a customised list.

A deleted line leaves no trace, so the file ends with a packed record of the words that customising wrote in it.
"""

import base64
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

from ...dictionary import Dictionary
from ...errors import VwsError
from ...formats.files import decode
from ...formats.word_lists import MAX_LIST_BYTES, parse_words

_RECORD_TITLE = (
    "# --- The words as first written. Your edits are recognised by this packed record. Leave these lines ---\n"
)
_RECORD_MARK = "# record "
_RECORD_LINE = re.compile(rf"^{_RECORD_MARK}(\d+ [\w+/=]+)", re.MULTILINE)
_RECORD_WIDTH = 2000
_SIGNATURE = re.compile(rb"# --- (Added|Kept|Dropped|The words)\b|# record \d+ ")
_SECTION_TITLE = re.compile(r"^# --- (Added|Kept|Dropped|Removed)\b(.*)", re.MULTILINE)
_COUNTED_ROW = re.compile(r"^(?:# ?)?([^\t\n]+)\t\d+\b", re.MULTILINE)


@dataclass(frozen=True)
class Edits:
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()

    @classmethod
    def in_word_list(cls, data: bytes, source: str) -> "Edits":
        """From a file as it is now. One that customising did not write has none."""
        # Dropping the zeros recognises a list that was saved as UTF-16, which must be refused rather than lost.
        if not _SIGNATURE.search(data.replace(b"\0", b"")):
            return cls()
        text = "\n".join(decode(data, source).splitlines())
        if record := _RECORD_LINE.findall(text):
            written = Dictionary(_unpacked(record, source))
        else:
            written = Dictionary(_counted_words(text, source))
        present = Dictionary(parse_words(text, source), source)
        return cls(added=_outside(written, present.words), removed=_outside(present, written.words))

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)

    def then(self, later: "Edits") -> "Edits":
        """Both sets of edits. Where they disagree, the later win."""
        redone = Dictionary([*later.added, *later.removed])
        added = _outside(redone, self.added) + later.added
        removed = _outside(redone, self.removed) + later.removed
        return Edits(added, removed)


def format_record(words: Iterable[str]) -> str:
    packed = zlib.compress("\n".join(sorted(words)).encode(errors="replace"), level=1)
    letters = base64.b64encode(packed).decode()
    lines = (letters[start : start + _RECORD_WIDTH] for start in range(0, len(letters), _RECORD_WIDTH))
    return _RECORD_TITLE + "".join(f"{_RECORD_MARK}{number:05} {line}\n" for number, line in enumerate(lines))


def _unpacked(lines: list[str], source: str) -> list[str]:
    """The lines are numbered, so that a person may sort the file."""
    record = "".join(line.split()[1] for line in sorted(set(lines)))
    try:
        unpacker = zlib.decompressobj()
        words = unpacker.decompress(base64.b64decode(record), MAX_LIST_BYTES).decode()
        if unpacker.eof:
            return words.split("\n")
    except (ValueError, zlib.error):
        pass
    raise VwsError(
        f"{source}: the lines that start with '{_RECORD_MARK.strip()}' were changed, so your edits cannot be told. "
        "Restore them, or delete them all, after which only words with a '# ' before them count as removed"
    )


def _counted_words(text: str, source: str) -> list[str]:
    """Without a record, what customising wrote is taken to be the rows that have a count, but for the dropped ones."""
    _, *pieces = _SECTION_TITLE.split(text)
    words = []
    for kind, rest_of_title, rows in zip(pieces[0::3], pieces[1::3], pieces[2::3], strict=True):
        is_persons_addition = kind == "Added" and rest_of_title.startswith(" by you")
        if kind != "Dropped" and not is_persons_addition:
            words += [f"{word}\t0" for word in _COUNTED_ROW.findall(rows)]
    return parse_words("\n".join(words), source)


def _outside(dictionary: Dictionary, words: Iterable[str]) -> tuple[str, ...]:
    words = list(words)
    return tuple(compress(words, ~dictionary.holds(words)))
