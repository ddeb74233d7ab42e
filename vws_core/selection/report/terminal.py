"""A corpus's report for a terminal."""

from collections.abc import Sequence
from typing import Any

_FORMATS = {"gain": "+.2f", "f1": ".2f", "fit": ".3f", "coverage": ".1%"} | dict.fromkeys(
    ("rsor", "rdor", "rcor", "sor", "dor", "cor"), ".4f"
)


def describe(report: dict[str, Any]) -> str:
    """The candidates, best first, then the counts and the choice."""
    candidates, seen = report["candidates"], report["statistics"]
    measures = [name for name in _FORMATS if any(name in figures for figures in candidates.values())]
    rows = [["dictionary", *(name if name in ("gain", "fit", "coverage") else name.upper() for name in measures)]]
    rows += [[name, *(format(its[key], _FORMATS[key]) for key in measures)] for name, its in candidates.items()]
    counts = (
        f"{seen['syllables']:,} syllables, {seen['distinct_syllables']:,} distinct. {seen['words']:,} "
        f"multi-syllable words from the {seen['words_from']}, {seen['distinct_words']:,} distinct."
    )
    choice = f"Choice: {report['dictionary'] or 'no dictionary'}. {report['reason']}"
    return "\n".join([*([*aligned(rows, labels=1), ""] if candidates else []), counts, choice])


def aligned(rows: Sequence[Sequence[str]], labels: int) -> list[str]:
    """A table's lines. The first `labels` columns stand to the left, and the figures after them to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([*map(str.ljust, row[:labels], widths), *map(str.rjust, row[labels:], widths[labels:])])
        for row in rows
    ]
