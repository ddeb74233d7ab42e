"""Random histories of an input and of the runs over it, checked against a reference that knows each row by its id."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

Rows = frozenset[int]
Files = dict[str, Rows]  # by name

PARTITIONED = ("day=1", "day=2")
UNPARTITIONED = ("",)
_NAMES = ("export.parquet", "a.parquet", "b.parquet", "c.parquet", "sub/a.parquet", "sub/d.parquet")
_MOST_ROWS_A_FILE = 5
_SHARE_OF_RUNS = 0.45
_SHARE_OF_MOVES = 0.05
_SHARE_OF_A_FLAG = 0.15


@dataclass(frozen=True)
class Run:
    is_stream: bool = False
    prune: bool = False
    force: bool = False
    skips_repeats: bool = False
    death: float | None = None  # how far through its file operations the run dies, from 0 to 1


@dataclass(frozen=True)
class Ending:
    failed: set[str]  # partitions
    has_died: bool = False
    committed: set[str] = field(default_factory=set)  # the partitions whose change a dead run had committed


class System(Protocol):
    """An input and an output, with the jobs between them."""

    renames_by_copying: bool

    def put(self, path: str, rows: Rows) -> None: ...

    def remove(self, path: str) -> None: ...

    def move(self, path: str, target: str) -> None: ...

    def run(self, run: Run) -> Ending: ...

    def published(self, partition: str) -> list[int]: ...


@dataclass
class Partition:
    files: Files = field(default_factory=dict)
    seen: Files = field(default_factory=dict)  # the files at the last run
    untouched: set[Rows] = field(default_factory=set)  # those of them that have not been written again
    deleted: set[Rows] = field(default_factory=set)  # earlier files whose rows are kept
    published: Rows = frozenset()

    def expected(self, run: Run, is_streamed: bool) -> Rows | None:
        """The reference: the rows that a run must leave, or None where it must fail and change nothing."""
        present = union(self.files.values())
        keeps_rows = is_streamed or run.is_stream
        if run.prune and (run.force or not keeps_rows):
            return present
        if keeps_rows:
            return present | self.published
        cut = {name: rows for name, rows in self.seen.items() if not rows <= present}
        new_files = {name for name, rows in self.files.items() if rows not in self.seen.values()}
        whole = union(rows for rows in (*self.seen.values(), *self.deleted) if rows <= present)
        is_compaction = bool(whole) and whole == present & self.published
        is_all_new = bool(cut and new_files) and not self.untouched & set(self.files.values())
        if is_all_new and not is_compaction:
            return present
        if overwritten := union(rows for name, rows in cut.items() if name in new_files):
            return present if self.published - present <= overwritten else None
        if is_all_new and present - self.published:
            return None
        return present | self.published

    def may_fail(self, run: Run, is_streamed: bool) -> bool:
        """Where a name is reused and part of some file comes back beside other old rows, a run may have to ask."""
        present = union(self.files.values())
        gone = [rows for rows in (*self.seen.values(), *self.deleted) if rows not in self.files.values()]
        is_reused = any(self.seen.get(name, rows) != rows for name, rows in self.files.items())
        is_mixed = (
            any(rows & present and not rows <= present for rows in gone) and len(self.seen) + len(self.deleted) > 1
        )
        return is_reused and is_mixed and not (run.is_stream or is_streamed or run.prune)

    def settle(self, rows: Rows) -> None:
        present = union(self.files.values())
        self.deleted = {old for old in (*self.seen.values(), *self.deleted) if old <= rows - present}
        self.seen = dict(self.files)
        self.untouched = set(self.files.values())
        self.published = rows


def union(sets: Iterable[Rows]) -> Rows:
    return frozenset().union(*sets)


class History:
    def __init__(self, system: System, seed: int, partitions: tuple[str, ...], share_of_deaths: float) -> None:
        self._system = system
        self._random = random.Random(seed)
        self._ids = itertools.count()
        self._partitions = {name: Partition() for name in partitions}
        self._share_of_deaths = share_of_deaths
        self._share_of_streams = self._random.choice((0.0, 0.15, 0.5))
        self._is_streamed = False
        self._is_settled = False
        self._is_moving = False
        self.steps: list[str] = []
        self.counts: Counter[str] = Counter()

    def step(self) -> None:
        """Change the input or run a job. A wrong row raises AssertionError, with the steps so far."""
        has_input = any(partition.files for partition in self._partitions.values())
        chance = self._random.random()
        if self._is_moving or (has_input and chance < _SHARE_OF_RUNS):
            self._run()
        elif has_input and self._is_settled and chance > 1 - _SHARE_OF_MOVES and len(self._partitions) > 1:
            self._move_between_partitions()
        else:
            self._change_input()

    def _note(self, kind: str, detail: object) -> None:
        self.counts[kind] += 1
        self.steps.append(f"{kind} {detail}")

    def _new_rows(self) -> Rows:
        return frozenset(next(self._ids) for _ in range(self._random.randint(1, _MOST_ROWS_A_FILE)))

    def _change_input(self) -> None:
        choose = self._random.choice
        name, partition = choose(list(self._partitions.items()))
        before = dict(partition.files)
        files = partition.files
        free = [each for each in _NAMES if each not in files]
        restorable = sorted((rows for rows in partition.deleted if not rows & union(files.values())), key=min)
        kinds = ["replace all", *(["add", "add"] if free else []), *(["restore"] if free and restorable else [])]
        if files:
            kinds += ["delete", "delete", "compact", "overwrite", "extend", "edit", *(["rename"] if free else [])]
        kind = choose(kinds)
        victim = choose(sorted(files)) if files else ""
        if kind == "rename":
            target = choose(free)
            files[target] = files.pop(victim)
            self._system.move(_path(name, victim), _path(name, target))
            before = dict(files)
            if self._system.renames_by_copying:
                partition.untouched.discard(files[target])
        elif kind == "add":
            files[choose(free)] = self._new_rows()
        elif kind == "restore":
            files[choose(free)] = choose(restorable)
        elif kind == "delete":
            del files[victim]
        elif kind == "overwrite":
            files[victim] = self._new_rows()
        elif kind == "extend":
            files[victim] |= self._new_rows()
        elif kind == "edit":
            files[victim] = (files[victim] - {choose(sorted(files[victim]))}) | self._new_rows()
        elif kind == "compact":
            parts = self._random.sample(sorted(files), self._random.randint(1, len(files)))
            rows = union(files.pop(part) for part in parts)
            files[choose([*free, *parts])] = rows
        else:
            files.clear()
            files[choose(_NAMES)] = self._new_rows()
        for gone in before.keys() - files.keys():
            self._system.remove(_path(name, gone))
        for file, rows in files.items():
            if before.get(file) != rows:
                self._system.put(_path(name, file), rows)
                partition.untouched.discard(rows)
        self._is_settled = False
        self._note(kind, f"{name}: { ({file: sorted(rows) for file, rows in files.items()}) }")

    def _move_between_partitions(self) -> None:
        (name, origin), (other, target) = self._random.sample(sorted(self._partitions.items()), 2)
        movable = sorted(origin.files.keys() - target.files.keys())
        if not movable:
            self._change_input()
            return
        file = self._random.choice(movable)
        rows = origin.files.pop(file)
        target.files[file] = rows
        del origin.seen[file]
        origin.published -= rows
        self._system.move(_path(name, file), _path(other, file))
        self._is_moving = True  # Only a file that is not changed as well can be followed.
        self._note("move", f"{file} from {name} to {other}")

    def _run(self) -> None:
        chance = self._random.random
        is_stream = chance() < self._share_of_streams
        prune = not is_stream and chance() < _SHARE_OF_A_FLAG
        force = not is_stream and chance() < (0.5 if prune else _SHARE_OF_A_FLAG)
        # A file that was moved by copying has a new time, so a stream's output would ask about it.
        skips_repeats = self._is_moving and self._system.renames_by_copying
        run = Run(is_stream, prune, force, skips_repeats, chance() if chance() < self._share_of_deaths else None)
        expected = {name: each.expected(run, self._is_streamed) for name, each in self._partitions.items()}
        unsure = {name for name, each in self._partitions.items() if each.may_fail(run, self._is_streamed)}
        self._note("stream" if is_stream else "batch", run)
        ending = self._system.run(run)
        self.counts["deaths"] += ending.has_died

        seen = {name: self._system.published(name) for name in self._partitions}
        for name, partition in self._partitions.items():
            rows = None if name in unsure & ending.failed else expected[name]
            self._require(len(seen[name]) == len(set(seen[name])), f"{name} has doubled rows: {seen[name]}")
            if rows is not None and (name in ending.committed or not ending.has_died):
                self._is_streamed |= is_stream and (rows != partition.published)
                partition.settle(rows)
            if not ending.has_died:
                self._require((rows is None) == (name in ending.failed), f"{name}: {ending}, for {rows}")
                wanted = sorted(partition.published)
                self._require(sorted(seen[name]) == wanted, f"{name} has {sorted(seen[name])}, not {wanted}")
        self.counts["refusals"] += len(ending.failed)
        self._is_moving &= ending.has_died
        self._is_settled = not ending.has_died and not ending.failed

    def _require(self, holds: bool, fault: str) -> None:
        if not holds:
            raise AssertionError("\n".join([*self.steps, fault]))


def _path(partition: str, name: str) -> str:
    return f"{partition}/{name}".lstrip("/")
