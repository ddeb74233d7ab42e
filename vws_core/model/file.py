"""A trained model and its file: a NumPy .npz archive of plain arrays, with a versioned JSON header."""

import io
import json
import os
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np

from ..dictionary import Dictionary
from ..errors import VwsError
from ..fingerprints import fingerprint_of_arrays
from ..formats.files import read_bytes, replacing
from ..kernel.calls import Plan
from ..text.phrases import Phrases
from .classifier import Classifier, shape_of
from .layout import ACCENTED, MAX_WORD_SYLLABLES, SCALE, describe_layout
from .misspellings import ELEMENTS, Misspellings

# Format 2 adds the layout to the header, and may hold misspellings.
FORMAT_VERSION = 2
_SPELLINGS = ("accented", "bare")


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    classifiers: tuple[Classifier, ...]
    """For accented text, then for text without diacritics. A model with the poster's features has the first only."""
    lexicon_text: bytes
    low_confidence: tuple[float, float]
    """Post-processing checks a gap whose log-odds lie between these."""
    about: Mapping[str, Any] = field(default_factory=dict)
    misspellings: Misspellings | None = None
    version: int = FORMAT_VERSION
    """The format that it is saved in. A model that was read keeps its own, and so its fingerprint."""

    @staticmethod
    @cache
    def bundled() -> "Model":
        return Model.from_bytes((resources.files(__package__) / "bundled.model").read_bytes(), "the bundled model")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        return cls.from_bytes(read_bytes(path), os.fspath(path))

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "the model") -> "Model":
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
                header = json.loads(arrays["header"].tobytes())
                if header["version"] > FORMAT_VERSION:
                    raise VwsError(f"{name} has model format {header['version']}, which needs a newer vws")
                if header["version"] > 1 and header["layout"] != describe_layout():
                    raise VwsError(f"{name} was trained for another layout of features than this vws has")
                spellings = _SPELLINGS[: header["spellings"]]
                model = cls(
                    classifiers=tuple(_read_classifier(arrays, spelling) for spelling in spellings),
                    lexicon_text=arrays["lexicon"].tobytes(),
                    low_confidence=tuple(header["low_confidence"]),
                    about=header["about"],
                    misspellings=_read_misspellings(arrays),
                    version=header["version"],
                )
            model.install(Plan())  # Builds the tables, so that damage shows now.
        except VwsError:
            raise
        except (zipfile.BadZipFile, KeyError, IndexError, TypeError, ValueError, EOFError) as error:
            raise VwsError(f"{name} is not a vws model, or is damaged ({error})") from error
        return model

    def _arrays(self) -> dict[str, np.ndarray]:
        header = {
            "version": self.version,
            "spellings": len(self.classifiers),
            "low_confidence": self.low_confidence,
            "about": dict(self.about),
        }
        if self.version > 1:
            header["layout"] = describe_layout()
        arrays = {
            "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
            "lexicon": np.frombuffer(self.lexicon_text, np.uint8),
        }
        for spelling, classifier in zip(_SPELLINGS, self.classifiers, strict=False):
            arrays |= {f"{spelling}/{name}": array for name, array in _arrays_of(classifier).items()}
        if self.misspellings:
            arrays |= {f"misspellings/{name}": getattr(self.misspellings, name) for name in ELEMENTS}
        return arrays

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **self._arrays())
        return buffer.getvalue()

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(Path(path)) as file:
            file.write(self.to_bytes())

    @cached_property
    def fingerprint(self) -> str:
        """The same for the same contents, whichever version of NumPy writes the file."""
        return fingerprint_of_arrays(self._arrays())

    @cached_property
    def lexicon(self) -> Dictionary:
        """The words of two or more syllables that the model counted in its training text."""
        return Dictionary(self.lexicon_text.decode().splitlines(), name="lexicon")

    @property
    def adapts_to_spelling(self) -> bool:
        return len(self.classifiers) > 1

    def install(self, plan: Plan) -> None:
        lowest, highest = (round(bound * SCALE) for bound in self.low_confidence)
        plan.set(adapts_to_spelling=self.adapts_to_spelling, unsure_from=lowest, unsure_to=highest)
        for spelling in range(max(1, len(self.classifiers))):
            self.classifiers[spelling].compiled.install(plan, spelling)
        plan.use(ACCENTED, **self._misspelling_tables)

    @cached_property
    def _misspelling_tables(self) -> dict[str, np.ndarray]:
        return self.misspellings.tables(self.classifiers[ACCENTED]) if self.misspellings else {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        brief = {key: value for key, value in self.about.items() if key not in ("inputs", "started_from")}
        return f"<Model {brief}>"


def _arrays_of(classifier: Classifier) -> dict[str, np.ndarray]:
    phrase_keys, phrase_syllables = np.unique(classifier.phrases.keys, return_inverse=True)
    return {
        "syllable_keys": classifier.syllable_keys,
        "syllable_payloads": classifier.syllable_payloads,
        "syllable_weights": classifier.syllable_weights,
        "phrase_keys": phrase_keys,
        "phrase_syllables": phrase_syllables.astype(np.min_scalar_type(len(phrase_keys))),
        "phrase_lengths": classifier.phrases.lengths.astype(np.uint8),
        "phrase_payloads": classifier.phrase_payloads,
        "pair_weights": classifier.pair_weights,
        **{f"template/{' '.join(axes)}": weights for axes, weights in classifier.template_weights.items()},
    }


def _read_classifier(arrays: Mapping[str, np.ndarray], spelling: str) -> Classifier:
    def read(name: str, element: type) -> np.ndarray:
        return arrays[f"{spelling}/{name}"].astype(element, casting="safe", copy=False)

    lengths = read("phrase_lengths", np.uint8)
    if lengths.max(initial=0) > MAX_WORD_SYLLABLES:
        raise ValueError("a phrase is too long")
    templates = [name.split("/")[2] for name in arrays if name.startswith(f"{spelling}/template/")]
    return Classifier(
        read("syllable_keys", np.int64),
        read("syllable_payloads", np.uint8),
        read("syllable_weights", np.int16),
        Phrases(read("phrase_keys", np.int64)[arrays[f"{spelling}/phrase_syllables"]], lengths),
        read("phrase_payloads", np.uint8),
        read("pair_weights", np.int16),
        {
            tuple(name.split()): read(f"template/{name}", np.int16).reshape(shape_of(tuple(name.split())))
            for name in templates
        },
    )


def _read_misspellings(arrays: Mapping[str, np.ndarray]) -> Misspellings | None:
    if not any(name.startswith("misspellings/") for name in arrays):
        return None
    parts = {name: arrays[f"misspellings/{name}"].astype(element, casting="safe") for name, element in ELEMENTS.items()}
    return Misspellings(**parts)
