"""Word lists, folded for lookup."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .errors import VwsError, WrongTypeError
from .fingerprints import fingerprint_of_words
from .formats.files import decode, plain_stem, read_bytes
from .formats.word_lists import MAX_LIST_BYTES, format_words, parse_words
from .kernel.calls import Rows, Tokens, scan
from .model.layout import MAX_WORD_SYLLABLES, SYMBOL, WORD
from .text.phrases import Phrases


def _encode(words: Iterable[str]) -> bytes:
    try:
        text = "\n".join(words)
    except TypeError as error:
        raise WrongTypeError(f"words must be a list of strings ({error})") from error
    return text.replace("_", " ").replace("\t", " ").encode("utf-8", "surrogatepass")


class Dictionary:
    """An immutable list of words. Syllables are separated by spaces or underscores.

    Entries that differ only in case, Unicode form or tone placement are one word, under its first spelling.
    """

    def __init__(self, words: Iterable[str] = (), name: str = "") -> None:
        if isinstance(words, str | bytes | os.PathLike):
            raise VwsError("give a list of words, or read a file with Dictionary.load(path)")
        self.name = name
        data = _encode(words)
        tokens = scan(Rows.of_one(data))
        lines = tokens.line_offsets
        phrases = Phrases(np.ascontiguousarray(tokens.key), np.diff(lines))
        self._refuse_long_entries(tokens, phrases)

        is_first = phrases.firsts()
        symbols_before = np.append(0, np.cumsum(tokens.type == SYMBOL))
        self.phrases = phrases.select(is_first)
        """The folded syllables of each word."""
        self.can_match = ((np.diff(symbols_before[lines]) == 0) & (phrases.lengths > 1))[is_first]
        """Which words have two or more syllables and no punctuation. Only those affect segmentation."""
        self._data = data
        self._starts = tokens.start[lines[:-1]][is_first]
        self._ends = tokens.end[lines[1:] - 1][is_first]

    def _refuse_long_entries(self, tokens: Tokens, phrases: Phrases) -> None:
        too_long = phrases.starts[phrases.lengths > MAX_WORD_SYLLABLES]
        if len(too_long):
            first = too_long[0]
            raise VwsError(
                f"{self.name or 'the word list'}: the entry '{tokens.spelling(first, first + 5)} ...' has more than "
                f"{MAX_WORD_SYLLABLES} syllables. Write one word a line"
            )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Dictionary":
        """Reads one word a line. The dictionary's name is the file's stem."""
        if not isinstance(path, str | os.PathLike):
            raise WrongTypeError(f"a dictionary's path must be a str or a Path, not {type(path).__name__}")
        return cls.from_bytes(read_bytes(path, MAX_LIST_BYTES), plain_stem(os.fspath(path)), source=os.fspath(path))

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "", source: str = "") -> "Dictionary":
        """Reads a file's contents. Errors call it `source`, or failing that `name`."""
        if isinstance(data, str):
            raise WrongTypeError("data must be bytes, not str. For words, call Dictionary(words)")
        source = source or name or "the dictionary"
        dictionary = cls(parse_words(decode(data, source), source), source)
        if not dictionary:
            raise VwsError(f"{source} holds no words")
        dictionary.name = name
        return dictionary

    def to_bytes(self) -> bytes:
        """A file that reads back as the same words."""
        return format_words(self.words).encode()

    @cached_property
    def words(self) -> list[str]:
        """In the order of `phrases`, with single spaces between syllables."""
        spans = zip(self._starts.tolist(), self._ends.tolist(), strict=True)
        return [" ".join(self._data[start:end].decode("utf-8", "surrogatepass").split()) for start, end in spans]

    @cached_property
    def hashes(self) -> np.ndarray:
        """One integer a word, in the order of `words`, equal for words that fold alike."""
        return self.phrases.hashes()

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same words, in any order or spelling."""
        return fingerprint_of_words(self.phrases.keys, self.phrases.lengths)

    @cached_property
    def table(self) -> np.ndarray:
        return self.phrases.select(self.can_match).table(WORD)[0]

    @cached_property
    def bare_table(self) -> np.ndarray:
        return self.phrases.select(self.can_match).without_diacritics().table(WORD)[0]

    @cached_property
    def literal_table(self) -> np.ndarray:
        """Every entry, as user words need."""
        return self.phrases.table(WORD)[0]

    def holds(self, words: Sequence[str]) -> np.ndarray:
        """For each word, whether it folds to one of this dictionary's."""
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise WrongTypeError(f"words must be a list of strings, not {type(words).__name__}. For one, use `in`")
        encoded = [_encode([word]) for word in words]
        tokens = scan(Rows(b"".join(encoded), np.cumsum([0, *map(len, encoded)])))
        lengths = np.diff(tokens.row_offsets)
        hashes = Phrases(tokens.key, lengths[lengths > 0]).hashes()
        held = np.zeros(len(words), bool)
        first = self._sorted_hashes.searchsorted(hashes)
        stop = self._sorted_hashes.searchsorted(hashes, "right")
        held[lengths > 0] = stop > first
        return held

    @cached_property
    def _sorted_hashes(self) -> np.ndarray:
        return np.sort(self.hashes)

    def __contains__(self, word: str) -> bool:
        return bool(self.holds([word])[0])

    def __len__(self) -> int:
        return len(self.phrases)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._data, self.name)

    def __repr__(self) -> str:
        return f"<Dictionary {self.name!r} of {len(self)} words>"


def _unpickle(data: bytes, name: str) -> Dictionary:
    return Dictionary([data.decode("utf-8", "surrogatepass")], name)
