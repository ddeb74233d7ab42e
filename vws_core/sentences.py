"""Sentence splitting. The scanner keeps `TP.`, `PGS.TS.` and `1.000` whole, so a free full stop is a real one."""

import re
from collections.abc import Iterator

from .kernel.calls import Rows, scan

_STOP = re.compile(r"[.!?…]+|v\.v\.?", re.IGNORECASE)
_CLOSERS = frozenset("\"'”’»)]}")
_CANNOT_OPEN = frozenset(",;:”’»)]}")
# What a line holds before the full stop of `1.`, `a.`, `IV.` or `Điều 5.`
_NUMBERING = re.compile(r"(?:(?:điều|chương|mục|phần|câu|bài) )?(?:[\d.]{1,5}|[ivx]{1,5}|\w)", re.IGNORECASE)


def _sentence_spans(words: list[str], gaps: list[str]) -> Iterator[tuple[int, int]]:
    """Token ranges. gaps[i] is the text between token i and the next."""
    first, stop_mark, in_quotes = 0, "", False
    for index, word in enumerate(words):
        in_quotes ^= word == '"'
        if _STOP.fullmatch(word):
            is_numbering = word == "." and index - first <= 2 and _NUMBERING.fullmatch(" ".join(words[first:index]))
            stop_mark = "" if is_numbering else word
        elif word not in _CLOSERS:
            stop_mark = ""
        following = words[index + 1] if index + 1 < len(words) else ""
        closes = following in _CLOSERS and (not gaps[index] or (following == '"' and in_quotes))
        goes_on = closes or following in _CANNOT_OPEN or _STOP.fullmatch(following)
        # Only a plain full stop ends a sentence before a small letter, which lower-case text needs.
        may_open = not following[:1].islower() or word == "."
        ends_line = not following or len(f"a{gaps[index]}a".splitlines()) > 1
        if ends_line or (stop_mark and may_open and not goes_on):
            yield first, index + 1
            first, stop_mark, in_quotes = index + 1, "", in_quotes and not ends_line


def split_sentences(text: str) -> list[str]:
    data = text.encode("utf-8", "surrogatepass")
    tokens = scan(Rows.of_one(data))
    starts, ends = tokens.start.tolist(), tokens.end.tolist()

    def between(start: int, end: int) -> str:
        return data[start:end].decode("utf-8", "surrogatepass")

    words, gaps = list(map(between, starts, ends)), list(map(between, ends, [*starts[1:], len(data)]))
    return [between(starts[first], ends[stop - 1]) for first, stop in _sentence_spans(words, gaps)]
