"""A spaCy tokenizer, registered as `vws.Tokenizer.v1`."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab

from .. import flags
from ..dictionary import Dictionary
from ..errors import VwsError
from ..formats.files import naming, read_bytes
from ..model import Model
from ..segmenter import Segmenter

_SAVED_FORMAT = 1
_SURROGATE = re.compile("[\ud800-\udfff]")


@registry.tokenizers("vws.Tokenizer.v1")
def create_tokenizer(
    algorithm: str = flags.ALGORITHM.default,
    dictionary: str | None = None,
    user_words: list[str] | str | None = None,
    model: str | None = None,
) -> Callable[[Language], "Tokenizer"]:
    """`dictionary` and `model` are files. `user_words` is a file or a list."""
    flags.ALGORITHM.check(algorithm)
    return lambda nlp: Tokenizer(nlp.vocab, algorithm, dictionary, user_words, model)


class Tokenizer:
    """Makes each word a token. A saved one holds its word lists and model, so it needs their files no more."""

    def __init__(
        self,
        vocab: Vocab,
        algorithm: str = flags.ALGORITHM.default,
        dictionary: Dictionary | str | None = None,
        user_words: list[str] | str | None = None,
        model: Model | str | None = None,
    ) -> None:
        self.vocab = vocab
        self._algorithm = algorithm
        self._dictionary = dictionary
        self._user_words = user_words
        self._model = model

    @cached_property
    def segmenter(self) -> Segmenter:
        """Built on first use, since spaCy makes a tokenizer from the config before it loads the saved one."""
        if isinstance(self._user_words, str):
            self._user_words = Dictionary.load(self._user_words).words
        return Segmenter(self._algorithm, self._dictionary, self._user_words, self._model)

    def __call__(self, text: str) -> Doc:
        try:
            return self._doc(text)
        except UnicodeEncodeError:  # A `Doc` cannot hold half of a surrogate pair.
            return self._doc(_SURROGATE.sub("\ufffd", text))

    def _doc(self, text: str) -> Doc:
        """As in spaCy's own tokenizer, a token owns one space after it, and any other gap is a token."""
        words = []
        spaces = []
        position = 0
        for start, end in self.segmenter.spans(text):
            if start > position:
                words.append(text[position:start])
                spaces.append(False)
            has_space = text.startswith(" ", end)
            words.append(text[start:end])
            spaces.append(has_space)
            position = end + has_space
        if position < len(text):
            words.append(text[position:])
            spaces.append(False)
        return Doc(self.vocab, words, spaces)

    def to_bytes(self, **options: Any) -> bytes:
        segmenter = self.segmenter
        saved = {
            "format": _SAVED_FORMAT,
            "algorithm": segmenter.algorithm,
            "dictionary": None if segmenter.dictionary is None else segmenter.dictionary.words,
            "user_words": self._user_words,
            "model": None if self._model is None else segmenter.model.to_bytes(),
        }
        return srsly.msgpack_dumps(saved)

    def from_bytes(self, data: bytes, **options: Any) -> Self:
        saved = srsly.msgpack_loads(data)
        if saved.get("format") != _SAVED_FORMAT:
            raise VwsError("this pipeline's tokenizer was saved by another tokenizer, or by a newer vws")
        self._algorithm = saved["algorithm"]
        self._dictionary = None if saved["dictionary"] is None else Dictionary(saved["dictionary"])
        self._user_words = saved["user_words"]
        self._model = None if saved["model"] is None else Model.from_bytes(saved["model"], "the pipeline's model")
        self.__dict__.pop("segmenter", None)
        return self

    def to_disk(self, path: str | Path, **options: Any) -> None:
        with naming(path):
            Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **options: Any) -> Self:
        return self.from_bytes(read_bytes(path))
