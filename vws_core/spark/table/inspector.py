"""Answers the planner's questions about rows, by reading them with Spark."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pyarrow as pa
from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from vws_core.spark.table.changes import Change, Sighting
from vws_core.spark.table.columns import ClashError, Path, merged, row_hash
from vws_core.spark.table.deciding import SharedRows
from vws_core.spark.table.identity import CHECKSUM_RANGE, Content, content_of, runs_of
from vws_core.spark.table.passes import MiscountError, require_rows, run_pass
from vws_core.spark.table.planning import Question
from vws_core.spark.table.reading import FILE, HASH, PARTITION, SECOND_HASH, Reader, hashes
from vws_core.spark.table.records import File, Record, SourceFile

_SIDES = Question._fields
_KEY_HASH = "vws__key"
_COLUMNS_ADDED_BY_FORMAT_1 = 2  # The result and its error, which came last.


class SparkInspector:
    """It remembers its answers, since a round may be planned several times."""

    def __init__(self, reader: Reader, text_paths: Collection[Path]) -> None:
        """`text_paths` are the columns whose values may be equal in two rows by chance."""
        self._reader = reader
        self._text_paths = text_paths
        self.completed: dict[str, Record] = {}
        self._sightings: dict[File, Sighting] = {}
        self._overlaps: dict[str, tuple[Question, SharedRows]] = {}

    def complete(self, changes: Sequence[Change]) -> dict[str, Record]:
        reader = self._reader
        files = [file for change in changes for file in (*change.staying, *_outputs(change))]
        reader.open(file for file in files if file not in reader.faults)
        records = {change.partition: self._completed(change) for change in changes}
        self.completed |= records
        return records

    def _completed(self, change: Change) -> Record:
        reader = self._reader
        counts = {file: reader.footers[file].rows for file in change.staying if file in reader.footers}
        sources = [SourceFile.of(file, Content(counts.get(file, 0), None)) for file in change.staying]
        outputs = [file for file in _outputs(change) if file in reader.footers]
        rows = sum(reader.footers[file].rows for file in outputs)
        if len(outputs) < len(change.record.outputs):
            # What the lost files held is unknown, but a vanished file's rows may have been among it.
            rows = max(rows, sum(counts.values()) + len(change.vanished))
        names = (reader.footers[file].shape.schema.names for file in outputs)
        added = list(dict.fromkeys(name for each in names for name in each[-_COLUMNS_ADDED_BY_FORMAT_1:]))
        reader.added_columns[change.partition] = added
        schema = StructType()
        for file in outputs:
            try:
                schema = merged(schema, reader.schema_of(file))
            except ClashError as clash:
                if file not in reader.faults:
                    reader.fail({file: str(clash)})
        return replace(
            change.record,
            sources=sources + change.vanished,
            rows=rows,
            columns=schema.json(),
            written_columns=schema.json(),
            added_columns=added,
        )

    def survey(self, files: Sequence[File], witnesses: Collection[int]) -> dict[File, Sighting]:
        unread = [file for file in files if file not in self._sightings]
        if unread:
            self._reader.open(unread)
            self._sightings |= run_pass(self._reader, unread, lambda: self._survey(unread, witnesses))
        return {file: self._sightings[file] for file in files}

    def _survey(self, files: Sequence[File], witnesses: Collection[int]) -> dict[File, Sighting]:
        wanted = np.fromiter(witnesses, np.int64, len(witnesses))

        def sum_up(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            for batch in batches:
                row_hashes = batch[HASH].to_numpy()
                is_witness = np.isin(row_hashes, wanted)
                parts = []
                for number, places in runs_of(batch[FILE].to_numpy()):
                    seen = np.unique(row_hashes[places[is_witness[places]]])
                    parts.append([number, content_of(row_hashes[places]), seen.tolist()])
                yield pa.record_batch([[json.dumps(parts)]], ["parts"])

        rows = self._reader.scan({file: {FILE: number} for number, file in enumerate(files)}, hashes)
        contents = dict.fromkeys(files, Content())
        seen = defaultdict(set)
        for row in rows.select(FILE, HASH).mapInArrow(sum_up, "parts string").collect():
            for number, content, its_seen in json.loads(row.parts):
                file = files[number]
                contents[file] = contents[file].plus(Content(*content))
                seen[file].update(its_seen)
        require_rows(self._reader, {file: content.rows for file, content in contents.items()})
        return {file: Sighting(telling(self._reader, file, contents[file]), frozenset(seen[file])) for file in files}

    def compare(self, questions: Mapping[str, Question]) -> dict[str, SharedRows]:
        answered = {name for name, (question, _) in self._overlaps.items() if questions.get(name) == question}
        unanswered = {name: question for name, question in questions.items() if name not in answered}
        if unanswered:
            files = [file for question in unanswered.values() for side in question for file in side]
            self._reader.open(files)
            overlaps = run_pass(self._reader, files, lambda: self._compare(list(unanswered.values())))
            self._overlaps |= zip(unanswered, zip(unanswered.values(), overlaps, strict=True), strict=True)
        return {name: self._overlaps[name][1] for name in questions}

    def _compare(self, questions: Sequence[Question]) -> list[SharedRows]:
        def select(schema: StructType, left_out: Collection[Path]) -> list[Column]:
            key_hash = row_hash(schema, [*left_out, *self._text_paths])
            return [*hashes(schema, left_out), key_hash.alias(_KEY_HASH)]

        sides = []
        promised: Counter[tuple[int, str]] = Counter()
        for side in _SIDES:
            numbers = {name: int(name == side) for name in _SIDES}
            files = {}
            for place, question in enumerate(questions):
                for file in getattr(question, side):
                    files[file] = {PARTITION: place, **numbers}
                    promised[place, side] += self._reader.footers[file].rows
            if files:
                sides.append(self._reader.scan(files, select))
        uses = [F.sum(side).alias(side) for side in _SIDES]
        rows = reduce(lambda first, second: first.union(second), sides)
        distinct_rows = rows.groupBy(PARTITION, HASH, SECOND_HASH, _KEY_HASH).agg(*uses)
        orphans = F.greatest(F.col("published") - F.col("held"), F.lit(0))
        shared = F.least(orphans, F.col("arrived"))
        answers = (
            F.sum(shared).alias("shared"),
            F.sum(shared.cast("decimal(12,0)") * F.col(HASH)).alias("checksum"),
            F.count_distinct(F.when(F.col("arrived") > 0, F.col(_KEY_HASH))).alias("distinct_keys"),
        )
        totals = distinct_rows.groupBy(PARTITION).agg(*uses, *answers).collect()

        counted = Counter({(total[PARTITION], side): total[side] for total in totals for side in _SIDES})
        if counted != promised:
            raise MiscountError("the rows that were compared do not add up to those in the files' footers")
        overlaps = [SharedRows()] * len(questions)
        for total in totals:
            is_keyed = total.distinct_keys == total.arrived
            overlaps[total[PARTITION]] = SharedRows(total.shared, int(total.checksum) % CHECKSUM_RANGE, is_keyed)
        return overlaps


def telling(reader: Reader, file: File, content: Content) -> Content:
    """One row of one column, such as a message that says "ok", may well come twice, so it witnesses nothing."""
    if content.rows == 1 and len(reader.footers[file].shape.schema) == 1:
        return content._replace(witnesses=())
    return content


def _outputs(change: Change) -> list[File]:
    return change.record.output_files(change.partition)
