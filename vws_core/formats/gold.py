"""Reads labelled text. Underscore text, CoNLL-U and IOB2 all become lines such as `Học_sinh học sinh_học .`"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..errors import VwsError
from .files import decode, read_bytes
from .word_tables import is_mostly

_CONLLU_ROW = re.compile(r"\d+(?:[-.]\d+)?\t[^\t]+\t")
_IOB2_ROW = re.compile(r"(\S.*?)\s+(?:\S+\s+)*?([BIO])(?:[-_]\w+)?")
_BRACKETS = {"LBKT": "(", "RBKT": ")"}  # The Vietnamese Treebank's spelling.
# An underscore joins two syllables. Beside a space or another underscore it is text.
_JOINER = re.compile(r"_(?<=[^\s_]_)(?=[^\s_])")
# A tilde between two syllables may join or split them. In `5~10` it is text.
_EITHER_WAY = re.compile(r"~(?<=[^\W_]~|[\u0300-\u036f]~)(?=[^\W_])(?!(?<=\d~)\d)")
_LINES_THAT_SHOW_THE_FORMAT = 20
_MOST_IOB2_COLUMNS = 4
_MOST_LONE_WORDS = 100  # Of real text, about one word in four has two syllables or more.


def read_gold(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    return [line for path in paths for line in parse_gold(read_bytes(path), os.fspath(path))]


def parse_gold(data: bytes, name: str) -> list[str]:
    """The sentences in a file's contents, with single spaces. The contents show the format."""
    lines = [line.strip() for line in decode(data, name).splitlines()]
    rows = (line for line in lines if line and not line.startswith("#"))
    first_rows = list(islice(rows, _LINES_THAT_SHOW_THE_FORMAT))
    if is_mostly(first_rows, _CONLLU_ROW.match):
        lines = list(_from_conllu(lines, name))
    elif is_mostly(first_rows, _looks_like_iob2):
        lines = list(_from_iob2(lines, name))
    sentences = [" ".join(line.split()) for line in lines if line]
    if not sentences:
        raise VwsError(f"{name} holds no sentences")
    return sentences


def require_joins(joins: int, name: str = "the labelled text") -> None:
    """Raw text, taken for labelled text, would give models and scores that mean nothing."""
    if not joins:
        raise VwsError(f"{name} joins no syllables. Mark words with underscores, as in Học_sinh")


def refuse_raw_text(sentences: Sequence[str]) -> None:
    """For text to score against, which may be so short that it has no longer word by chance."""
    if sum(line.count(" ") + 1 for line in sentences) > _MOST_LONE_WORDS:
        require_joins(sum(len(_JOINER.findall(line)) for line in sentences))


def unlabelled(text: str) -> str:
    """The raw text. It has the same length, so offsets carry over."""
    return _EITHER_WAY.sub(" ", _JOINER.sub(" ", text))


def _looks_like_iob2(row: str) -> bool:
    return len(row.split()) <= _MOST_IOB2_COLUMNS and bool(_IOB2_ROW.fullmatch(row))


def _from_conllu(lines: list[str], name: str) -> Iterator[str]:
    words: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("#"):
            continue
        if not _CONLLU_ROW.match(line):
            raise VwsError(f"{name}, line {number}: expected a CoNLL-U row of tab-separated columns")
        identifier, form = line.split("\t")[:2]
        # Sentences restart at 1, so stray blank lines neither split nor merge them.
        if identifier == "1" and words:
            yield " ".join(words)
            words = []
        if identifier.isdigit():  # Ranges and empty nodes repeat what other rows say.
            syllables = _BRACKETS.get(form, form).split()
            words.append("_".join(syllables))
    yield " ".join(words)


def _from_iob2(lines: list[str], name: str) -> Iterator[str]:
    sentence: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        if not line:
            yield "".join(sentence)
            sentence = []
        elif row := _IOB2_ROW.fullmatch(line):
            syllable, tag = row.groups()
            is_inside_word = tag == "I" and bool(sentence)
            sentence += ["_" if is_inside_word else " ", syllable]
        elif not line.startswith("#"):
            raise VwsError(f"{name}, line {number}: expected a syllable, then a tag that starts with B, I or O")
