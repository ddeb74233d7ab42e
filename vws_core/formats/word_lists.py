"""The word-list file: one word a line, with the comments, numbering, titles and columns that people add."""

import re
from collections.abc import Iterable

from ..errors import VwsError
from .files import MIB, plain_suffix
from .word_tables import TOTAL, is_mostly, is_word_heading, separator_of, words_in_table

MAX_LIST_BYTES = 64 * MIB
_MAX_LINES = 3_000_000
_MAX_ENTRY_CHARACTERS = 2000
_SHOWN_CHARACTERS = 60

_COMMENT = re.compile(r"^#|^```|\s#(?:\s|$)")
_BULLET = r"[-*+•◦▪●■‣·–—>\uf0b7]"  # The last is Word's own.
_NUMBERING = r"(?:\(?\d+(?:\.\d+)*[.)]|\d+\s?[-–/:](?=\s))"
_MARKER = re.compile(rf"(?:{_BULLET}|{_NUMBERING})\s+")
# These also begin real entries, such as `3.G` and `a. Tám`, so they count only if most lines have one.
_LOOSE_MARKER = re.compile(rf"(?:{_BULLET}|{_NUMBERING})(?:\s+|(?=[^\W\d]))|[a-zđ][.)]\s+")
_TITLE = re.compile(r".*:|(?:danh sách|danh mục|bảng từ|list of)(?: \S+){2,}", re.IGNORECASE)
_SET_APART = re.compile(r"[^\t;,\r\n]+[\t;,]*\r?\n[\t;, ]*\r?\n")  # One cell, and then an empty row.
_MORE_THAN_A_WORD = re.compile(r'^(?!").*(?::\s|\s\(.*\)$|\s[-–=]\s[a-zđ])|^[\[{<]')
_NEEDS_QUOTES = re.compile(rf'[#`,;:|"=(\[{{<]|\s[-–]\s|^(?:\d|{_BULLET}|\w[.)])|\d$')


def parse_words(text: str, source: str) -> list[str]:
    """The entries in a file's text. `source` is the file's name."""
    if len(text) > MAX_LIST_BYTES or max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise VwsError(f"{source} is past a word list's limits of {MAX_LIST_BYTES // MIB} MiB and {_MAX_LINES:,} lines")
    lines = _without_markers(_content_lines(text))
    if not lines:
        return []
    if separator := separator_of(lines):
        has_title = _SET_APART.match(text) and text[0].isupper()
        words = words_in_table(lines[1:] if has_title else lines, separator, source)
    else:
        words = _words_in_lines([line.strip() for line in lines], source)
    longest = max(words, key=len, default="")
    if len(longest) > _MAX_ENTRY_CHARACTERS:
        raise VwsError(f"{source}: '{longest[:_SHOWN_CHARACTERS]} ...' is too long for a word. Write one word a line")
    return words


def _content_lines(text: str) -> list[str]:
    """Without blank lines and comments. Tabs stay, since they may stand for an empty cell."""
    lines = text.splitlines()
    if "#" in text or "`" in text:
        lines = list(map(_without_comment, lines))
    return [line.strip(" ") for line in lines if line and not line.isspace()]


def _without_comment(line: str) -> str:
    before = _COMMENT.split(line.strip(" "), maxsplit=1)[0]
    is_inside_quotes = before.count('"') % 2 == 1
    return line if is_inside_quotes else before


def _without_markers(lines: list[str]) -> list[str]:
    """Takes off bullets and numbering. What stands above a list that has them is its title."""
    is_marked_list = is_mostly(lines[1:] or lines, _LOOSE_MARKER.match)
    marker = _LOOSE_MARKER if is_marked_list else _MARKER
    unmarked = [line[found.end() :] if (found := marker.match(line)) else line for line in lines]
    if is_marked_list and not marker.match(lines[0]):
        # Above a table it may be the header, whose first cell stood over the numbering.
        _, _, header = lines[0].partition("\t")
        unmarked[0] = header
    return [line for line in unmarked if line]


def _words_in_lines(lines: list[str], source: str) -> list[str]:
    if len(lines) > 1 and _TITLE.fullmatch(lines[0]):
        lines = lines[1:]
    # `từ khoá` is a word too, so a Vietnamese heading counts only in a spreadsheet's file.
    may_be_heading = lines[0].isascii() or plain_suffix(source) in (".csv", ".tsv")
    if len(lines) > 1 and may_be_heading and is_word_heading(lines[0]):
        lines = lines[1:]
    if _ends_in_total(lines):
        lines = lines[:-1]
    if is_mostly(lines, _MORE_THAN_A_WORD.search):
        example = next(filter(_MORE_THAN_A_WORD.search, lines))[:_SHOWN_CHARACTERS]
        raise VwsError(
            f"{source}: most lines hold more than a word, as in '{example}'. "
            "Write one word a line, with any note after a tab, or put double quotes around each whole entry"
        )
    return [_unquoted(line) if line[0] == '"' else line for line in _without_counts(lines)]


def _ends_in_total(lines: list[str]) -> bool:
    """Whether the last line is like `Tổng cộng: 120`. The word `tổng cộng`, with or without a count, is not."""
    label = TOTAL.match(lines[-1])
    if not label or len(lines) == 1:
        return False
    rest = lines[-1][label.end() :]
    if ":" in label[0]:
        return True
    return rest.lstrip()[:1].isdigit() and not is_mostly(lines[:-1], lambda line: line[-1].isdigit())


def _without_counts(lines: list[str]) -> list[str]:
    """A number beside a space is a count only if most lines have one, and words remain: not in `quận 1`, `quận 2`."""
    if is_mostly(lines, lambda line: _without_last_number(line) != line):
        words = list(map(_without_last_number, lines))
        if _are_still_words(words):
            return words
    if is_mostly(lines, lambda line: _without_first_number(line) != line):
        words = list(map(_without_first_number, lines))
        if _are_still_words(words):
            return words
    return lines


def _are_still_words(words: list[str]) -> bool:
    are_all_alike = len(words) > 1 and len(set(words)) == 1
    return not are_all_alike and any(" " in word or "_" in word for word in words)


def _without_last_number(line: str) -> str:
    rest, _, last = line.rpartition(" ")
    return rest if rest and last.isdigit() else line


def _without_first_number(line: str) -> str:
    first, _, rest = line.partition(" ")
    return rest if rest and first.isdigit() else line


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if line.endswith('"') else line


def _protected(word: str) -> str:
    """Quotes keep a word's own signs and numbers from passing for comments, counts, bullets or a title."""
    if _NEEDS_QUOTES.search(word) or _TITLE.fullmatch(word) or TOTAL.match(word) or is_word_heading(word):
        return _quoted(word)
    return word


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def format_words(words: Iterable[str]) -> str:
    """A file that reads back as the same words."""
    return "".join(f"{_protected(word)}\n" for word in words)


def format_row(word: str, *notes: object) -> str:
    """A line of a tab-separated list, without its line break. It reads back as the word, whatever the notes hold."""
    cells = [_protected(word)]
    for note in notes:
        text = " ".join(str(note).split())
        cells.append(_quoted(text) if '"' in text or "#" in text else text)
    return "\t".join(cells)
