"""The public API."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, overload

from .dictionary import Dictionary
from .errors import VwsError, WrongTypeError
from .kernel.calls import (
    BACKWARD,
    CLASSIFY,
    FORWARD,
    INLINE,
    LINES,
    LONG_WORDS,
    POST,
    SPANS,
    TOKENS,
    WORDS,
    Plan,
    Rows,
    Tokens,
    analyze,
    run,
    run_spans,
    run_text,
)
from .model import Model
from .model.known_phrases import known_phrases
from .model.layout import ACCENTED, BARE
from .options import ALGORITHMS, STYLES, thread_count

if TYPE_CHECKING:
    from .containers import Column, Lists, Strings, Texts

_STEPS = {
    "hybrid": LONG_WORDS | CLASSIFY | POST,
    "lm": FORWARD,
    "lr": CLASSIFY,
    "lm+lr": LONG_WORDS | CLASSIFY,
    "lr+post": CLASSIFY | POST,
    "mm": FORWARD,
    "rmm": BACKWARD,
}
Path = str | os.PathLike[str]


def _checked(text: str) -> str:
    if not isinstance(text, str):
        raise WrongTypeError(f"text must be a str, not {type(text).__name__}. For many texts, call segment_batch")
    return text


def _lists(plan: Plan, form: int, texts: Texts, threads: int) -> Lists:
    from .arrow_list import ArrowList
    from .batches import transform

    lists = transform(plan, form, texts, thread_count(threads))
    if not isinstance(texts, list):
        return lists
    try:
        return ArrowList(lists)
    except UnicodeDecodeError as error:
        raise VwsError("a text holds a lone surrogate, which Arrow cannot store. Call words or sentences") from error


class Segmenter:
    """Splits Vietnamese text into words. It is immutable, picklable and safe to share between threads.

    Args:
        algorithm: `hybrid` (LM + LR + Post), `lm`, `lr`, `lm+lr`, `lr+post`, `mm` or `rmm`.
        dictionary: All that `mm`, `rmm` and `lm` know, by default the model's lexicon. Further evidence for the rest.
        user_words: Words that always win.
        model: A `Model` or its file, by default the bundled one.
    """

    def __init__(
        self,
        algorithm: str = "hybrid",
        dictionary: Dictionary | Path | None = None,
        user_words: Iterable[str] | None = None,
        model: Model | Path | None = None,
    ) -> None:
        if algorithm not in ALGORITHMS:
            raise VwsError(f"unknown algorithm {algorithm!r}. Choose from {', '.join(ALGORITHMS)}")
        if isinstance(dictionary, str | os.PathLike):
            dictionary = Dictionary.load(dictionary)
        elif not isinstance(dictionary, Dictionary | None):
            dictionary = Dictionary(dictionary)
        if not isinstance(user_words, Dictionary | None):
            user_words = Dictionary(user_words, "user_words")
        self._algorithm = algorithm
        self._dictionary = dictionary
        self._user_words = user_words
        if not isinstance(model, Model | str | os.PathLike | None):
            raise WrongTypeError(f"model must be a Model or a path, not {type(model).__name__}")
        self._model = model if isinstance(model, Model | None) else Model.load(model)

        self._plan = Plan(steps=_STEPS[algorithm])
        self._ways = {"inline": (self._plan, INLINE), "tokens": (self._plan, TOKENS)}
        self._sentence_plan = self._plan.for_sentences()
        if user_words:
            self._plan.use(ACCENTED, user_words=user_words.literal_table)
        if not self.uses_classifier:
            self._plan.use(ACCENTED, dictionary=(self.model.lexicon if dictionary is None else dictionary).table)
            return
        self.model.install(self._plan)
        if dictionary:
            self._plan.set(believes_dictionary=not known_phrases(self.model).is_general(dictionary))
            self._plan.use(ACCENTED, dictionary=dictionary.table)
            self._plan.use(BARE, dictionary=dictionary.bare_table)

    @property
    def algorithm(self) -> str:
        return self._algorithm

    @property
    def dictionary(self) -> Dictionary | None:
        return self._dictionary

    @property
    def model(self) -> Model:
        return self._model or Model.bundled()

    @property
    def uses_classifier(self) -> bool:
        return bool(_STEPS[self._algorithm] & CLASSIFY)

    @cached_property
    def known_words(self) -> Dictionary:
        """Every word in the lists that this segmenter consults."""
        lexicon = self.model.lexicon if self.uses_classifier or self._dictionary is None else ()
        return Dictionary([*lexicon, *(self._dictionary or ()), *(self._user_words or ())])

    def _way_of(self, style: str) -> tuple[Plan, int]:
        """The plan and the form that give a style. Those that respell are made when first asked for."""
        if style not in STYLES:
            raise VwsError(f"unknown style {style!r}. Choose from {', '.join(STYLES)}")
        if style not in self._ways:
            from .styles.plans import respelling_for

            respeller, segmenter = respelling_for(style, self, self._user_words)
            self._ways[style] = segmenter._plan.with_respeller(respeller), TOKENS
        return self._ways[style]

    def segment(self, text: str, style: str = "inline") -> str:
        """The text with the whitespace inside each word turned into `_`. `tokens` style also spaces punctuation."""
        return run_text(*self._way_of(style), _checked(text))

    def words(self, text: str) -> list[str]:
        """Words and punctuation, as exact slices of the text."""
        words = run_text(self._plan, LINES, _checked(text)).split("\n")
        words.pop()
        return words

    def spans(self, text: str) -> list[tuple[int, int]]:
        """The character offsets of `words`."""
        return run_spans(self._plan, _checked(text))

    def sentences(self, text: str) -> list[str]:
        """The text's sentences, as exact slices. Abbreviations, initials and list numbers end none."""
        return run_text(self._sentence_plan, LINES, _checked(text)).split("\n")[:-1]

    def sentence_spans(self, text: str) -> list[tuple[int, int]]:
        """The character offsets of `sentences`."""
        return run_spans(self._sentence_plan, _checked(text))

    def segment_bytes(
        self, data: bytes | bytearray | memoryview, style: str = "inline", *, sentences: bool = False
    ) -> memoryview:
        """`segment` for UTF-8, with no decoding. Invalid bytes pass through.

        With `sentences`, each sentence is a line of the result, and there are no other lines.
        """
        try:
            rows = Rows.of_one(data)
        except TypeError as error:
            raise WrongTypeError(f"data must be bytes, not {type(data).__name__}") from error
        if sentences:
            rows = Rows.of_one(run(self._sentence_plan, LINES, rows).data)
        return run(*self._way_of(style), rows).data.data

    @overload
    def segment_batch(
        self, texts: Column, style: str = ..., threads: int = ..., *, sentences: bool = ...
    ) -> Column: ...

    @overload
    def segment_batch(
        self, texts: Strings, style: str = ..., threads: int = ..., *, sentences: bool = ...
    ) -> list[str | None]: ...

    def segment_batch(self, texts: Texts, style: str = "inline", threads: int = 1, *, sentences: bool = False) -> Texts:
        """Segments a list, a pandas or Polars Series, or an Arrow array, into the same kind. Nulls stay null.

        `threads=-1` uses every core. With `sentences`, each result has one sentence a line.
        """
        from .batches import segment_like  # Arrow is slow to import, and single texts do not need it.

        if sentences:
            texts = segment_like(self._sentence_plan, TOKENS, texts, thread_count(threads))
        return segment_like(*self._way_of(style), texts, thread_count(threads))

    def words_batch(self, texts: Texts, threads: int = 1) -> Lists:
        """Each text's list of words: in a list for a list, a Polars Series for one of those, and otherwise as Arrow."""
        return _lists(self._plan, WORDS, texts, threads)

    def spans_batch(self, texts: Texts, threads: int = 1) -> Lists:
        """Each text's list of {start, end} character offsets, like `words_batch`."""
        return _lists(self._plan, SPANS, texts, threads)

    def sentences_batch(self, texts: Texts, threads: int = 1) -> Lists:
        """Each text's list of sentences, like `words_batch`."""
        return _lists(self._sentence_plan, WORDS, texts, threads)

    def analyze(self, texts: Texts) -> Tokens:
        """Every token of a batch, with its key, its type and the decision after it. A null is an empty row."""
        from .batches import all_rows

        return analyze(self._plan, all_rows(texts))

    def __reduce__(self) -> tuple[Any, ...]:
        return Segmenter, (self._algorithm, self._dictionary, self._user_words, self._model)

    def __repr__(self) -> str:
        return f"Segmenter(algorithm={self._algorithm!r}, dictionary={self._dictionary!r})"
