"""What a run did: report.json, report.html and the closing table."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from vws_core import __version__
from vws_core.selection.report.terminal import aligned
from vws_core.spark.input.reading import Failure
from vws_core.spark.output.state import Counts
from vws_core.spark.settings import Settings

FORMAT = 1
_MOST_LINES = 40


class Report:
    def __init__(self, settings: Settings, job: str) -> None:
        self._settings, self._job = settings, job
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self.considered: set[str] = set()
        self.processed: dict[str, str] = {}  # partition -> why
        self.failures: list[Failure] = []
        self.without_input: list[str] = []
        self.pruned: list[str] = []
        self.counts: dict[str, Counts] = defaultdict(Counts)
        self.choices: dict[str, dict[str, Any]] = {}

    def add(self, partition: str, reason: str, corpora: Mapping[str, Counts]) -> None:
        self.processed[partition] = reason
        for corpus, counts in corpora.items():
            self.counts[corpus] += counts

    def replace_failures(self, partitions: Collection[str], failures: Iterable[Failure]) -> None:
        self.failures = [*(old for old in self.failures if old.partition not in partitions), *failures]

    @property
    def unchanged(self) -> int:
        return len(self.considered - self.processed.keys() - {failure.partition for failure in self.failures})

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": __version__,
            "job": self._job,
            "started": self._started.isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - self._clock, 1),
            "settings": asdict(self._settings),
            "totals": _rounded(sum(self.counts.values(), Counts())),
            "partitions": {
                "processed": self.processed,
                "unchanged": self.unchanged,
                "without_input": self.without_input,
                "pruned": self.pruned,
            },
            "failures": [failure._asdict() for failure in self.failures],
            "corpora": {name: choice | _rounded(self.counts[name]) for name, choice in self.choices.items()},
        }

    def summary(self) -> str:
        if self._settings.dry_run:
            lines = [f"would segment {name or 'the table'}: {why}" for name, why in self.processed.items()]
            lines += [f"would remove {name}: its input is gone" for name in self.pruned]
            outcome = f"Dry run, nothing written. Partitions: {len(self.processed):,} to segment"
        else:
            lines = [*self._table(), ""] if self.choices else []
            lines += _capped([f"{name}: {c['advice']}" for name, c in self.choices.items() if c["advice"]])
            outcome = f"Partitions: {len(self.processed):,} segmented"
        lines += _capped([f"FAILED {failure.file}: {failure.reason}" for failure in self.failures])
        others = {
            "unchanged": self.unchanged,
            "failed": len({failure.partition for failure in self.failures}),
            "kept though their input is gone (--prune removes them)": len(self.without_input),
            "pruned": len(self.pruned),
        }
        outcome += "".join(f", {count:,} {label}" for label, count in others.items() if count)
        lines.append(f"{outcome}, in {time.monotonic() - self._clock:.1f} s.")
        if not self._settings.dry_run:
            lines.append(f"Report: {self._settings.output.rstrip('/')}/_vws/report.html")
        return "\n".join(map(_printable, lines))

    def _table(self) -> list[str]:
        def cells(corpus: str, dictionary: str, counts: Counts) -> tuple[str, ...]:
            numbers = (f"{number:,}" for number in (counts.rows, counts.syllables, counts.bad_rows))
            return (corpus, dictionary, *numbers, f"{counts.seconds:.1f}")

        custom = " (customised)" * self._settings.customize
        largest = sorted(self.choices, key=lambda name: -self.counts[name].syllables)[:_MOST_LINES]
        rows: list[tuple[str, ...]] = [("corpus", "dictionary", "rows", "syllables", "bad rows", "seconds")]
        for name in sorted(largest):
            rows.append(cells(name, (self.choices[name]["dictionary"] or "none") + custom, self.counts[name]))
        if len(self.choices) > 1:
            rows.append(cells(f"all {len(self.choices):,} corpora", "", sum(self.counts.values(), Counts())))
        return aligned(rows, labels=2)


def _rounded(counts: Counts) -> dict[str, float]:
    return vars(counts) | {"seconds": round(counts.seconds, 3)}


def _capped(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return lines if more <= 0 else [*lines[:_MOST_LINES], f"... and {more:,} more in report.json"]


def _printable(line: str) -> str:
    """Corpus names come from data, and must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in line)
