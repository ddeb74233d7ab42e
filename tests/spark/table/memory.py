"""A table whose files are lists of rows in memory, under the real planner."""

import itertools
import zlib
from collections import Counter

import numpy as np

from scripts.faults.history import Ending
from vws_core.spark.table.changes import Sighting
from vws_core.spark.table.deciding import Rules, SharedRows
from vws_core.spark.table.identity import content_of
from vws_core.spark.table.listing import file_at
from vws_core.spark.table.planning import Situation, plan
from vws_core.spark.table.records import Record


def hash_of(row):
    return zlib.crc32(repr(row).encode()) * 0x9E3779B1 - (1 << 63)


class Memory:
    """A row is an id, or else a string, which stands for a row that has only text."""

    def __init__(self, renames_by_copying=False):
        self.renames_by_copying = renames_by_copying
        self.files, self.rows, self.records = {}, {}, {}
        self.clock = itertools.count(1)
        self.is_streamed = False
        self.plan = None
        self.reads = 0

    def put(self, path, rows):
        self.files[path] = file_at(path, len(rows), next(self.clock))
        self.rows[self.files[path]] = list(rows)

    def remove(self, path):
        del self.files[path]

    def move(self, path, target):
        old = self.files.pop(path)
        self.files[target] = file_at(target, old.size, next(self.clock) if self.renames_by_copying else old.modified)
        self.rows[self.files[target]] = self.rows[old]

    def published(self, partition=""):
        return sorted(self.read(self.records.get(partition, Record()).output_files(partition)).elements())

    def read(self, files):
        return Counter(row for file in files for row in self.rows[file])

    def content(self, file):
        rows = self.rows[file]
        content = content_of(np.array([hash_of(row) for row in rows], np.int64))
        return content._replace(witnesses=()) if len(rows) == 1 and isinstance(rows[0], str) else content

    def complete(self, changes):
        return {}

    def survey(self, files, witnesses):
        self.reads += len(files)
        seen = {file: frozenset(map(hash_of, self.rows[file])).intersection(witnesses) for file in files}
        return {file: Sighting(self.content(file), seen[file]) for file in files}

    def compare(self, questions):
        overlaps = {}
        for partition, question in questions.items():
            self.reads += sum(map(len, question))
            published, held, arrived = map(self.read, question)
            is_keyed = all(isinstance(row, int) and uses == 1 for row, uses in arrived.items())
            shared = content_of(np.array([hash_of(row) for row in ((published - held) & arrived).elements()], np.int64))
            overlaps[partition] = SharedRows(shared.rows, shared.checksum, is_keyed)
        return overlaps

    def run(self, run, repeats="ask", **situation):
        inputs = {partition: [] for partition in self.records}
        for file in self.files.values():
            inputs.setdefault(file.partition, []).append(file)
        rules = Rules(run.is_stream, self.is_streamed, run.prune, run.force, "skip" if run.skips_repeats else repeats)
        self.plan = plan(Situation(inputs, self.records, **{"wanted": set(inputs)} | situation), rules, self)
        if run.death is not None and run.death < 0.5:
            return Ending(set(), has_died=True)
        self.records = (
            self.records | self.plan.notes | {name: self.write(task) for name, task in self.plan.tasks.items()}
        )
        self.records = {name: record for name, record in self.records.items() if record is not None}
        self.is_streamed |= run.is_stream and bool(self.plan.tasks)
        failed = {failure.file.partition for failure in self.plan.failures}
        return Ending(failed, run.death is not None, self.plan.notes.keys() | self.plan.tasks.keys())

    def write(self, task):
        if task.removes_partition:
            return None
        carried = self.read(task.carried) - self.read(task.subtracted)
        assert carried.total() == task.carried_rows
        name = f"part-{next(self.clock)}"
        record = task.record({file: self.content(file) for file in task.files}, {name: 1})
        self.rows[record.output_files(task.partition)[-1]] = list((carried + self.read(task.files)).elements())
        assert record.rows == self.read(record.output_files(task.partition)).total()
        return record
