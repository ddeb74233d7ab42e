"""What is asked of a selection."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any

from ..dictionary import Dictionary
from ..errors import VwsError
from ..model import Model
from ..model.known_phrases import KnownPhrases, known_phrases
from ..segmenter import Segmenter
from .customise import Edits
from .overlap import Vocabularies


@dataclass(frozen=True)
class Request:
    candidates: Mapping[str, Dictionary]
    model: Model = field(default_factory=Model.bundled)
    algorithm: str = "hybrid"
    select: str = "auto"
    customize: bool = False
    pinned: Mapping[str, str] = field(default_factory=dict)
    """The name of a candidate, by corpus."""
    pinned_by_default: str | None = None
    """The candidate for every corpus that `pinned` does not name."""
    saves_sets: bool = False
    edits: Mapping[str, Edits] = field(default_factory=dict)
    """By corpus, what a person changed in the list that customising last made."""

    def require_pins_offered(self) -> None:
        for corpus, name in self.pinned.items():
            if name not in self.candidates:
                offered = ", ".join(self.candidates) or "none"
                raise VwsError(f"the corpus {corpus!r} is pinned to {name!r}, but the dictionaries are: {offered}")

    def __reduce__(self) -> tuple[Any, ...]:
        """Executors have the bundled model already, and can rebuild what is cached."""
        settings = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        if self.model is Model.bundled():
            del settings["model"]
        return partial(Request, **settings), ()

    @property
    def uses_classifier(self) -> bool:
        """Whether a dictionary adds to the model, rather than being all that the algorithm knows."""
        return self.segmenters[None].uses_classifier

    @cached_property
    def judge(self) -> Segmenter:
        """Stands in for labels where there are none."""
        return Segmenter(model=self.model)

    @cached_property
    def segmenters(self) -> dict[str | None, Segmenter]:
        """By candidate. None is no dictionary."""
        options: list[tuple[str | None, Dictionary | None]] = [(None, None), *self.candidates.items()]
        return {name: Segmenter(self.algorithm, words, model=self.model) for name, words in options}

    @cached_property
    def vocabularies(self) -> Vocabularies:
        return Vocabularies(list(self.candidates.values()))

    @cached_property
    def fallback(self) -> Dictionary:
        """What the algorithm matches with when it is given no dictionary."""
        return Dictionary() if self.uses_classifier else self.model.lexicon

    @cached_property
    def general_lists(self) -> frozenset[str]:
        """The candidates that are general dictionaries. The others are lists of terms."""
        return frozenset(name for name, words in self.candidates.items() if self.known_phrases.is_general(words))

    @cached_property
    def records(self) -> dict[str, float]:
        """By general dictionary: of its entries that the model has met, the share that it met as words."""
        return {name: self.known_phrases.share_of_words(self.candidates[name].hashes) for name in self.general_lists}

    @property
    def known_phrases(self) -> KnownPhrases:
        return known_phrases(self.model)
