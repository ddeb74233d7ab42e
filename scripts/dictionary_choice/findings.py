"""What a check found, and how it is shown."""

from collections.abc import Iterator

import click

# What was measured, and whether it meets its target, if it has one.
Findings = Iterator[tuple[str, bool | None]]


def show(findings: Findings) -> bool:
    """Prints them, and tells whether any missed its target."""
    verdicts = []
    for finding, is_met in findings:
        verdicts.append("" if is_met is None else "met" if is_met else "MISSED")
        click.echo(f"{verdicts[-1]:7}{finding}")
    return "MISSED" in verdicts
