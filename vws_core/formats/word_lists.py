"""The word-list file: one word a line, with the comments and count columns that people add."""

import csv
import re
from collections.abc import Callable, Iterable

from ..errors import VwsError

_COMMENT = re.compile(r"^#|\s#(?:\s|$)")
_SEPARATORS = {sign: re.compile(rf"{sign}(?! [^\W\d])") for sign in "\t;,"}  # But not as in `ăn, ở`.
_NEEDS_QUOTES = re.compile(r'[#,;"]|^\d|\d$')
_NUMBER_LIKE = "0123456789., "
_HEADINGS = frozenset(("word", "words", "term", "phrase", "count", "freq", "frequency", "từ", "cụm từ", "tần suất"))
_SAMPLE = 50


def _most(lines: list[str], test: Callable[[str], object]) -> bool:
    sample = lines[:: len(lines) // _SAMPLE + 1]
    return 2 * sum(bool(test(line)) for line in sample) > len(sample)


def _first_column(lines: list[str], separator: str, source: str) -> list[str]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise VwsError(
            f"{source}: a quotation mark is not closed, at or before '{lines[reader.line_num - 1]}'"
        ) from error
    if len(rows[0]) > 1 and not _HEADINGS.isdisjoint(cell.strip().lower() for cell in rows[0]):
        is_header = not any(cell and not cell.strip(_NUMBER_LIKE) for cell in rows[0])
        rows = rows[is_header:]
    return [row[0] if row[0].strip(_NUMBER_LIKE) else _first_text(row) for row in rows]


def _first_text(row: list[str]) -> str:
    return next((cell for cell in row if cell.strip(_NUMBER_LIKE)), "")


def _without_last_number(line: str) -> str:
    rest, _, last = line.rpartition(" ")
    return rest if rest and last.isdigit() else line


def _without_first_number(line: str) -> str:
    first, _, rest = line.partition(" ")
    return rest if rest and first.isdigit() else line


def parse_words(text: str, source: str) -> list[str]:
    lines = list(filter(None, map(str.strip, text.splitlines())))
    if "#" in text:
        kept = (_COMMENT.split(line)[0].rstrip() if "#" in line and line[0] != '"' else line for line in lines)
        lines = list(filter(None, kept))
    for sign, separator in _SEPARATORS.items():
        if _most(lines, separator.search):
            return _first_column(lines, sign, source)
    if "\t" in text and any("\t" in line for line in lines):
        return _first_column(lines, "\t", source)
    # A number after a space is a count only if most lines have one, and words remain: not in `quận 1`, `quận 2`.
    for shorten in (_without_last_number, _without_first_number):
        if _most(lines, lambda line: shorten(line) != line):  # noqa: B023
            words = list(map(shorten, lines))
            if len(set(words)) >= min(2, len(words)) and any(" " in word or "_" in word for word in words):
                return words
    if '"' in text:
        return [line[1:-1].replace('""', '"') if line[0] == line[-1] == '"' else line for line in lines]
    return lines


def format_words(words: Iterable[str]) -> str:
    """Quotes keep a word's own signs and numbers from passing for comments and counts."""
    lines = ('"' + word.replace('"', '""') + '"' if _NEEDS_QUOTES.search(word) else word for word in words)
    return "".join(f"{line}\n" for line in lines)
