"""The fields that the term classifier is fitted and measured on, and our labels of their phrases."""

import re
from pathlib import Path

from scripts.corpora import data_path
from vws_core import Dictionary
from vws_core.formats.files import read_text

HELD_OUT_FIELDS = ("regulations-medical", "tech-ml")
TRAINING_FIELDS = (
    *("conversation", "news", "questions", "tech-docs", "tech-machine-translated"),
    *("regulations-agriculture-environment", "regulations-education-culture"),
    *("regulations-finance", "regulations-science-industry"),
)


def field_lines(field: str) -> list[str]:
    """With the labelling tool's underscores."""
    return read_text(data_path(f"model-labelled/fields/{field}.txt.xz")).splitlines()


def read_labels(name: str) -> dict[str, Dictionary]:
    """By label: word, either or phrase."""
    text = read_text(Path(__file__).with_name(f"{name}-labels.txt"))
    sections = re.findall(r"^\[(\w+)\]$([^\[]*)", text, re.MULTILINE)
    return {label: Dictionary(phrases.split()) for label, phrases in sections}
