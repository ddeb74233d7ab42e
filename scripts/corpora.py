"""The data that the scripts read: the public data in the folder that VWS_DATA names, and our own labels."""

import os
import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path

from vws_core.formats.files import read_text
from vws_core.formats.gold import read_gold

KINDS_OF_TEXT = ("legal", "literature", "wikipedia")
OWN_LABELS = Path(__file__).parent / "model" / "labels"


def data_path(relative: str) -> Path:
    if not os.environ.get("VWS_DATA"):
        sys.exit("Set VWS_DATA to the folder of public data. docs/model.md says what it holds.")
    return Path(os.environ["VWS_DATA"]) / relative


def ud_vtb(split: str) -> list[str]:
    return read_gold([data_path(f"gold/ud-vtb/{split}.txt")])


def cvws() -> list[str]:
    return read_gold(data_path(f"gold/cvws/fold{number}.txt") for number in range(1, 6))


def model_labelled(kind: str) -> list[str]:
    return read_text(data_path(f"model-labelled/{kind}.txt.xz")).splitlines()


def fields() -> list[str]:
    """The names of the further kinds of text, for `model_labelled`."""
    paths = sorted(data_path("model-labelled/fields").glob("*.txt.xz"))
    return [f"fields/{path.name.removesuffix('.txt.xz')}" for path in paths]


def everyday() -> dict[str, list[str]]:
    """Text for measuring clear errors, by field. Nothing may train on it."""
    return {path.stem: read_gold([path]) for path in sorted(data_path("model-labelled/everyday").glob("*.txt"))}


def own_labels(name: str) -> list[str]:
    """The lines of one of this project's own model-labelled files."""
    lines = read_text(OWN_LABELS / f"{name}.txt").splitlines()
    return [line for line in lines if not line.startswith("#")]


def raw_text(kind: str) -> list[str]:
    return [line.replace("_", " ") for line in model_labelled(kind)]


def without_diacritics(text: str) -> str:
    letters = unicodedata.normalize("NFD", text).replace("đ", "d").replace("Đ", "D")
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _half_without_diacritics(text: str) -> str:
    """Every other run of four words."""
    return " ".join(without_diacritics(word) if place // 4 % 2 else word for place, word in enumerate(text.split(" ")))


SPELLINGS: dict[str, Callable[[str], str]] = {
    "clean": str,
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "lower case": str.lower,
    "ALL CAPITALS": str.upper,
    "Title Case": str.title,
    "no diacritics": without_diacritics,
    "half without": _half_without_diacritics,
    "lower, no diacritics": lambda text: without_diacritics(text).lower(),
}
