"""A corpus's report for a terminal."""

from collections.abc import Sequence
from typing import Any

from .columns import columns_of


def describe(report: dict[str, Any]) -> str:
    """The choice and its reason, what it changes, and then the candidates, best first."""
    seen = report["statistics"]
    lines = [f"Choice: {report['dictionary'] or 'no dictionary'}. {report['reason']}"]
    examples = report.get("check", {}).get("examples", {}).get(report["dictionary"], [])
    lines += [f"  {change['before']} → {change['after']} ({change['count']:,})" for change in examples]
    if report["candidates"]:
        columns = columns_of(report)
        rows = [["dictionary", *(column.title for column in columns)]]
        rows += [[name, *(column.cell(its) for column in columns)] for name, its in report["candidates"].items()]
        lines += ["", *aligned(rows, labels=1), ""]
        lines += [f"{column.title}: {column.meaning}" for column in columns]
    counts = (
        f"{seen['syllables']:,} syllables, {seen['distinct_syllables']:,} distinct. {seen['words']:,} "
        f"multi-syllable words from the {seen['words_from']}, {seen['distinct_words']:,} distinct."
    )
    return "\n".join([*lines, "", counts])


def aligned(rows: Sequence[Sequence[str]], labels: int) -> list[str]:
    """A table's lines. The first `labels` columns stand to the left, and the figures after them to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        left = map(str.ljust, row[:labels], widths)
        right = map(str.rjust, row[labels:], widths[labels:])
        lines.append("  ".join([*left, *right]))
    return lines
