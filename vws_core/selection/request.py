"""What is asked of a selection."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..dictionary import Dictionary
from ..model import Model
from ..segmenter import Segmenter
from .known_phrases import KnownPhrases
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
    saves_sets: bool = False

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
    def entries(self) -> Vocabularies:
        """Of every dictionary that customisation might start from."""
        return Vocabularies([*self.candidates.values(), self.fallback]) if self.fallback else self.vocabularies

    @cached_property
    def known_phrases(self) -> KnownPhrases:
        return KnownPhrases(self.model)
