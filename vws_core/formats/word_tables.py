"""Finds the words in a word list that has columns, as spreadsheets and scripts save one."""

import csv
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

from ..errors import VwsError

Row = list[str]
Item = TypeVar("Item")

TOTAL = re.compile(r"(?:tổng(?: cộng| số)?|cộng|(?:grand )?total|sum)\b\s*:?", re.IGNORECASE)
"""How a line that sums up a list begins."""

# The first that a header has names the column of words.
_WORD_HEADINGS = (
    *("word", "words", "từ", "từ ngữ", "từ vựng", "từ ghép", "cụm từ", "mục từ", "thuật ngữ", "từ khóa", "từ khoá"),
    *("term", "terms", "phrase", "phrases", "keyword", "keywords", "tiếng việt", "vietnamese", "tu", "cum tu"),
)
_OTHER_HEADINGS = ("count", "freq", "frequency", "tần suất", "số lần", "stt", "mã", "id", "code", "nghĩa", "từ loại")
_NO_VALUE = ("", "-", "?", "n/a", "na", "nan", "null", "none", "inf", "infinity")

_SEPARATORS = "\t;,|"
_QUOTED = re.compile(r'"[^"]*"')
_NUMBER = re.compile(r"[-+(]?\d[\d.,\s]*(?:[eE][-+]?\d+)?[%)]?")
# `SP001`, `KH_12`, `2024-01-31`, and a tag such as `ADJ`.
_CODE = re.compile(r"[A-Za-z]{0,8}[-_./]?\d[-\w./:]*(?: [\d:]+)?|[A-ZĐ]{1,8}(?:[-_ ]\d+)?")
_TWO_SYLLABLES = re.compile(r"[^\W_][ _]+[^\W_]")
_LETTER = re.compile(r"[^\W\d_]")
_SAMPLE_LINES = 50
_SHOWN_CHARACTERS = 200
_MOST_DIGITS = 18
_LEAST_DISTINCT_SHARE = 0.8  # Words seldom repeat in a list, but notes such as `danh từ` do.
_MOST_TITLE_ROWS = 10
_MOST_SYLLABLES_OF_A_PLAIN_WORD = 5
_ADD_A_HEADER = "Write one word a line, or put a header above the columns that calls one of them 'word'"


def _sample(items: Sequence[Item]) -> list[Item]:
    step = len(items) // _SAMPLE_LINES + 1
    return list(items[::step])


def is_mostly(lines: Sequence[str], test: Callable[[str], object]) -> bool:
    """Whether over half of the lines pass, judged by some from all parts of the file."""
    sample = _sample(lines)
    return sum(bool(test(line)) for line in sample) > len(sample) / 2


def _folded(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).lower().replace("_", " ").split())


def is_word_heading(cell: str) -> bool:
    return _folded(cell) in _WORD_HEADINGS


def separator_of(lines: list[str]) -> str | None:
    """The sign that most lines have outside quotes. A tab counts even on one line, since no word holds one."""
    for sign in _SEPARATORS:
        if _mostly_hold(lines, sign):
            return sign
    if len(lines) <= 2 * _MOST_TITLE_ROWS:  # Titles may outnumber the rows of a short table.
        last_half = lines[len(lines) // 2 :]
        for sign in _SEPARATORS:
            if _mostly_hold(last_half, sign) and _has_header(lines, sign):
                return sign
    return "\t" if any("\t" in line.strip() for line in lines) else None


def _mostly_hold(lines: list[str], sign: str) -> bool:
    return is_mostly(lines, lambda line: sign in _QUOTED.sub("", line))


def _has_header(lines: list[str], sign: str) -> bool:
    return any(is_word_heading(cell) for line in lines if sign in line for cell in line.split(sign))


def words_in_table(lines: list[str], separator: str, source: str) -> list[str]:
    """One column's cells, or all of them where commas only separate words."""
    rows = _rows(lines, separator, source)
    header, rows = _split_header(rows)
    if not rows:
        return []
    column = _named_column(header)
    if not header and separator != "\t" and _is_run_of_words(rows, lines, separator, source):
        return [cell for row in rows for cell in row if cell]
    if column is None:
        column = _column_by_content(rows, source)
    if _ends_in_total(rows, column):
        rows = rows[:-1]
    cells = (_word_in(row, column) for row in rows)
    return [cell for cell in cells if _LETTER.search(cell)]


def _rows(lines: list[str], separator: str, source: str) -> list[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [[" ".join(cell.split()) for cell in row] for row in reader]
    except csv.Error as error:
        line = lines[reader.line_num - 1][:_SHOWN_CHARACTERS]
        raise VwsError(f"{source}: a quotation mark is not closed, at or before '{line}'") from error
    if lines[0].lower() == f"sep={separator}":  # A hint for Excel.
        rows = rows[1:]
    return [row for row in rows if any(row)]


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


def _column(rows: list[Row], column: int) -> list[str]:
    """The cells that hold a value."""
    return [row[column] for row in rows if column < len(row) and row[column].lower() not in _NO_VALUE]


def _word_in(row: Row, column: int) -> str:
    """A line with no other cells holds only its word, wherever the other lines have theirs."""
    if len(row) == 1:
        return row[0]
    return row[column] if column < len(row) else ""


def _split_header(rows: list[Row]) -> tuple[Row, list[Row]]:
    """The header, if there is one, and the other rows. Titles above it, which fill one cell each, are left out."""
    lone_words = []
    for number, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if len(_filled(row)) == 1 and not any(map(is_word_heading, row[1:])):
            if len(row) == 1 and row[0].islower():  # No title, but a word that someone has typed at the top.
                lone_words.append(row)
            continue
        body = rows[number + 1 :]
        if body and _is_upper_half(row, body[0]):
            continue
        if not _is_header(row, body):
            break
        return row, lone_words + body
    return [], rows


def _is_upper_half(row: Row, below: Row) -> bool:
    """Whether a header of two rows begins here."""
    if any(map(_NUMBER.fullmatch, row + below)) or _named_column(row) is not None:
        return False
    return _named_column(below) is not None and any(_folded(cell) in _OTHER_HEADINGS for cell in below)


def _is_header(row: Row, body: list[Row]) -> bool:
    if any(map(_NUMBER.fullmatch, row)):
        return False
    if any(_folded(cell) in _WORD_HEADINGS + _OTHER_HEADINGS for cell in row):
        return bool(body) or all(_folded(cell) in _WORD_HEADINGS + _OTHER_HEADINGS for cell in row)
    for column, cell in enumerate(row):
        is_name = cell.lower() not in _NO_VALUE and not any(map(str.isdigit, cell))
        below = _column(body[:_SAMPLE_LINES], column)
        if is_name and len(below) > 1 and all(map(_NUMBER.fullmatch, below)):
            return True
    return False


def _named_column(header: Row) -> int | None:
    headings = list(map(_folded, header))
    return next((headings.index(heading) for heading in _WORD_HEADINGS if heading in headings), None)


def _column_by_content(rows: list[Row], source: str) -> int:
    """The first column that holds neither numbers nor codes."""
    sample = _sample(rows)
    columns = [_column(sample, column) for column in range(max(map(len, sample)))]
    texts = [number for number, cells in enumerate(columns) if cells and not is_mostly(cells, _NUMBER.fullmatch)]
    words = [number for number in texts if not is_mostly(columns[number], _CODE.fullmatch)]
    if not words:
        return texts[0] if texts else 0
    first = words[0]
    if not any(map(_TWO_SYLLABLES.search, _column(rows, first))):
        for later in words[1:]:
            if is_mostly(columns[later], _TWO_SYLLABLES.search):
                raise VwsError(
                    f"{source}: the words could be those like '{columns[first][0]}' "
                    f"or those like '{columns[later][0]}'. {_ADD_A_HEADER}"
                )
    return first


def _is_plain_word(cell: str) -> bool:
    syllables = cell.replace("_", " ").split()
    return 1 < len(syllables) <= _MOST_SYLLABLES_OF_A_PLAIN_WORD and not _CODE.fullmatch(cell)


def _is_run_of_words(rows: list[Row], lines: list[str], separator: str, source: str) -> bool:
    """Whether the lines are like `học sinh, giáo viên, nhà trường`, and not a word with notes on it."""
    notes = [cell for row in rows for cell in _filled(row)[1:]]
    firsts = [_filled(row)[0] for row in rows]
    if is_mostly(firsts, _NUMBER.fullmatch) or is_mostly(firsts, _CODE.fullmatch):
        return False
    is_typed = is_mostly(lines, lambda line: f"{separator} " in line)
    if len(rows) == 1 and notes and not any(map(_NUMBER.fullmatch, notes)):
        return is_typed or len(notes) > 1 or _is_plain_word(notes[0])
    has_categories = len(set(notes)) < _LEAST_DISTINCT_SHARE * len(notes)
    if has_categories or any(map(_NUMBER.fullmatch, notes)) or not is_mostly(notes, _is_plain_word):
        return False
    widths = {len(_filled(row)) for row in rows}
    if max(widths) == 2 and not is_typed:
        return False
    if max(widths) > 2 and is_typed:
        return True
    raise VwsError(
        f"{source}: '{lines[0][:_SHOWN_CHARACTERS]}' could be several words, or a word with notes. {_ADD_A_HEADER}"
    )


def _ends_in_total(rows: list[Row], word_column: int) -> bool:
    """Whether the last row sums up the others. `tổng cộng` is also a word, which may have a count like any other."""
    *others, last = rows
    label = _filled(last)[0]
    if not others or not TOTAL.match(label):
        return False
    if not TOTAL.fullmatch(label):
        return ":" in label
    if ":" in label or last.index(label) != word_column:
        return True
    for column, cell in enumerate(last):
        if _NUMBER.fullmatch(cell):
            above = [_digits(other) for other in _column(others, column) if _NUMBER.fullmatch(other)]
            if _digits(cell) in (sum(above), len(others)):
                return True
    return False


def _digits(number: str) -> int:
    """A count, whichever sign groups its thousands."""
    return int(re.sub(r"\D", "", number)[:_MOST_DIGITS])
