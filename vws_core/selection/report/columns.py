"""The columns of a table of candidates, which the terminal and the page share."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Column(NamedTuple):
    key: str
    title: str
    number_format: str
    meaning: str

    def cell(self, figures: Mapping[str, float]) -> str:
        return format(figures[self.key], self.number_format)


_MEASURED = (
    Column("f1", "F1", ".2f", "Measured against your labels."),
    Column("gain", "gain", "+.2f", "The F1 points that it adds to using no dictionary."),
)
_CHANGES = Column("changes", "changes", ",", "The places in the sample that it cuts otherwise than no dictionary does.")
_DIFFERENCES = Column("differences", "differences", ",", "The model's words in the sample that it does not give.")
_COUNTED = (
    Column("coverage", "coverage", ".1%", "The share of the corpus's uses of multi-syllable words that it holds."),
    Column("fit", "fit", ".3f", "Coverage, discounted for the entries that the corpus does not use."),
    Column("rsor", "RSOR", ".4f", "RDOR × RCOR."),
    Column("rdor", "RDOR", ".4f", "The share of its distinct syllables that the corpus uses."),
    Column("rcor", "RCOR", ".4f", "The share of the corpus's distinct syllables that it holds."),
    Column("sor", "SOR", ".4f", "DOR × COR."),
    Column("dor", "DOR", ".4f", "The share of its multi-syllable words that are words of the corpus."),
    Column("cor", "COR", ".4f", "The share of the corpus's distinct multi-syllable words that it holds."),
)


def columns_of(report: Mapping[str, Any]) -> list[Column]:
    """For one corpus's report. Only labels measure F1, so without them the table shows what was counted."""
    if report.get("statistics", {}).get("words_from") == "labels":
        wanted = [*_MEASURED, _CHANGES, *_COUNTED]
    elif report.get("check", {}).get("differences_without_dictionary"):  # So the dictionary replaces the model.
        wanted = [_DIFFERENCES, _CHANGES, *_COUNTED]
    else:
        wanted = [_CHANGES, *_COUNTED]
    return [column for column in wanted if all(column.key in figures for figures in report["candidates"].values())]
