"""What a run did: report.json, report.html and the closing lines."""

import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any, NamedTuple

from vws_core import __version__
from vws_core.selection.report.terminal import aligned
from vws_core.spark import status
from vws_core.spark.segmenting.tallying import RowCounts
from vws_core.spark.settings import Settings
from vws_core.spark.table.deciding import Rules
from vws_core.spark.table.listing import Listing
from vws_core.spark.table.planning import UpdatePlan
from vws_core.spark.table.records import File
from vws_core.spark.table.state import State

FORMAT = 1
_MOST_LINES = 40


class ReportedFailure(NamedTuple):
    partition: str
    file: str
    reason: str


class Report:
    def __init__(self, settings: Settings, job: str) -> None:
        self._settings = settings
        self._job = job
        self._started = datetime.now(UTC)
        self._clock = time.monotonic()
        self._considered: set[str] = set()
        self._rules = Rules()
        self.processed: dict[str, str] = {}  # why, by partition
        self.pruned: list[str] = []
        self.without_input: list[str] = []
        self.rows_removed: Counter[str] = Counter()  # by partition
        self.rows_without_input: dict[str, int] = {}  # by partition
        self.failures: list[ReportedFailure] = []
        self.counts: dict[str, RowCounts] = defaultdict(RowCounts)  # by corpus
        self.choices: dict[str, dict[str, Any]] = {}

    def count(self, corpora: Mapping[str, RowCounts]) -> None:
        for corpus, counts in corpora.items():
            self.counts[corpus] += counts

    def note(
        self,
        listing: Listing,
        wanted: Collection[str],
        plan: UpdatePlan,
        state: State,
        failures: Iterable[tuple[File, str, str]],
    ) -> None:
        """Take in one round. Each failure is a file, its location and a reason."""
        self._rules = Rules(self._job == "stream", state.is_streamed)
        self._considered |= listing.partitions.keys() & wanted
        self.failures = [old for old in self.failures if not listing.covers(old.partition)]
        self.failures += dict.fromkeys(
            ReportedFailure(file.partition, place, reason) for file, place, reason in failures
        )
        kept = {name: record.kept_rows for name, record in (state.partitions | plan.notes).items() if record.departed}
        for name, task in plan.tasks.items():
            kept[name] = task.carried_rows + task.base.kept_rows
            self.rows_removed += Counter({name: task.removed_rows})
            if task.removes_partition:
                self.pruned.append(name)
            else:
                self.processed[name] = task.reason
        self.rows_without_input = {name: rows for name, rows in kept.items() if rows}
        gone = [name for name in wanted if name not in listing.partitions and not listing.is_obscured(name)]
        unlisted = [name for name in self.without_input if not listing.covers(name)]
        self.without_input = sorted({*gone, *unlisted}.difference(self.pruned))

    @property
    def status(self) -> int:
        return status.SOME_FAILED if self.failures else status.SUCCESS

    @property
    def unchanged(self) -> int:
        return len(self._considered - self.processed.keys() - {failure.partition for failure in self.failures})

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": __version__,
            "job": self._job,
            "status": self.status,
            "error": None,
            "started": self._started.isoformat(timespec="seconds"),
            "seconds": round(time.monotonic() - self._clock, 1),
            "settings": asdict(self._settings),
            "totals": _rounded(sum(self.counts.values(), RowCounts())),
            "partitions": {
                "processed": self.processed,
                "unchanged": self.unchanged,
                "without_input": self.without_input,
                "pruned": self.pruned,
                "rows_removed": dict(self.rows_removed),
                "rows_without_input": self.rows_without_input,
            },
            "failures": [failure._asdict() for failure in self.failures],
            "corpora": {name: choice | _rounded(self.counts[name]) for name, choice in self.choices.items()},
        }

    def summary(self) -> str:
        if self._settings.dry_run:
            lines = [f"would segment {_named(name)}: {why}" for name, why in self.processed.items()]
            lines += [f"would remove {_named(name)}: its input is gone" for name in self.pruned]
            outcome = f"Dry run, nothing written. Partitions: {len(self.processed):,} to segment"
        else:
            lines = [*self._table(), ""] if self.choices else []
            advice = {name: choice["advice"] for name, choice in self.choices.items()}
            lines += _capped([f"{name}: {text}" for name, text in advice.items() if text])
            outcome = f"Partitions: {len(self.processed):,} segmented"
        lines += self._lines_on_rows()
        lines += _capped([f"FAILED {failure.file}: {failure.reason}" for failure in self.failures])
        others = {
            "unchanged": self.unchanged,
            "failed": len({failure.partition for failure in self.failures}),
            "kept though their input is gone": len(self.without_input),
            "pruned": len(self.pruned),
        }
        outcome += "".join(f", {count:,} {label}" for label, count in others.items() if count)
        lines.append(f"{outcome}, in {time.monotonic() - self._clock:.1f} s.")
        if not self._settings.dry_run:
            lines.append(f"Report: {self._settings.output.rstrip('/')}/_vws/report.html")
        return "\n".join(map(_printable, lines))

    def _lines_on_rows(self) -> list[str]:
        removed = "would be removed" if self._settings.dry_run else "removed"
        lines = _capped([f"{_named(name)}: {_rows(count)} {removed}" for name, count in self.rows_removed.items()])
        kept = f"kept from deleted input files; {self._rules.pruning_flags} removes such rows"
        lines += _capped([f"{_named(name)}: {_rows(count)} {kept}" for name, count in self.rows_without_input.items()])
        return lines

    def _table(self) -> list[str]:
        def cells(corpus: str, dictionary: str, counts: RowCounts) -> tuple[str, ...]:
            numbers = (f"{number:,}" for number in (counts.rows, counts.syllables, counts.bad_rows))
            return (corpus, dictionary, *numbers, f"{counts.seconds:.1f}")

        custom = " (customised)" if self._settings.customize else ""
        largest = sorted(self.choices, key=lambda name: -self.counts[name].syllables)[:_MOST_LINES]
        rows: list[tuple[str, ...]] = [("corpus", "dictionary", "rows", "syllables", "bad rows", "seconds")]
        for name in sorted(largest):
            rows.append(cells(name, (self.choices[name]["dictionary"] or "none") + custom, self.counts[name]))
        if len(self.choices) > 1:
            rows.append(cells(f"all {len(self.choices):,} corpora", "", sum(self.counts.values(), RowCounts())))
        return aligned(rows, labels=2)


def _named(partition: str) -> str:
    return partition or "the table"


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _rounded(counts: RowCounts) -> dict[str, float]:
    return vars(counts) | {"seconds": round(counts.seconds, 3)}


def _capped(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return lines if more <= 0 else [*lines[:_MOST_LINES], f"... and {more:,} more in report.json"]


def _printable(line: str) -> str:
    """Corpus names come from data, and must not steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in line)
