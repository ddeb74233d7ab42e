"""Takes records of any format through a segmenter, or gives just their text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from ...errors import VwsError
from ..columns import TextColumn
from ..sources import Source, one_string
from ..text import text_blocks
from . import Input, load_format
from .arrays import STRING, bytes_of, concatenated
from .batches import Fault, Faults, Records, Result, Results


def _error(records: Records, faults: Faults, *more_advice: str) -> VwsError:
    """About the first of the faults."""
    row = min(faults)
    sentences = filter(None, [faults[row].reason, faults[row].advice, *more_advice])
    return VwsError(f"{records.source_name}, {records.place(row)}: {'. '.join(sentences)}")


def read_texts(inputs: Sequence[Input], columns: Sequence[TextColumn]) -> Iterator[pa.Array]:
    """All of the text, as valid UTF-8. A row of plain text holds many lines."""
    for source, format_name in inputs:
        if format_name == "text":
            yield from map(one_string, text_blocks([source]))
            continue
        for records in load_format(format_name).read(source, columns):
            for column in columns:
                texts, faults = records.texts(column)
                if faults:
                    raise _error(records, faults)
                yield texts


def read_lines(inputs: Sequence[Input], columns: Sequence[TextColumn]) -> Iterator[bytes]:
    """All of the text, in blocks, with a line break after each record's."""
    for texts in read_texts(inputs, columns):
        yield bytes_of(concatenated(texts.drop_null(), "\n"))


@dataclass
class Segmenting:
    """One run over some inputs. It counts the records that it has seen."""

    segment: Callable[[pa.Array], pa.Array]
    columns: Sequence[TextColumn]
    keeps_bad_records: bool = False
    records_seen: int = 0
    bad_records: int = 0

    def results(self, inputs: Sequence[Input]) -> Results:
        partition_names = list(dict.fromkeys(name for source, _ in inputs for name in source.partitions))
        new_names = [column.output for column in self.columns]
        if self.keeps_bad_records:
            new_names += [column.error for column in self.columns]
        if taken := set(partition_names) & set(new_names):
            raise VwsError(f"the input's folders already give '{min(taken)}'. Name another with --output-column")

        def schemas() -> dict[str, pa.Schema] | None:
            found = {source.name: load_format(name).schema(source, self.columns) for source, name in inputs}
            return None if any(schema is None for schema in found.values()) else found

        def batches() -> Iterator[Result]:
            for source, format_name in inputs:
                for records in load_format(format_name).read(source, self.columns):
                    added = self._new_columns(records)
                    rows = len(added[new_names[0]])
                    yield Result(records, _partition_columns(source, partition_names, records, rows) | added)

        return Results(batches(), partition_names + new_names, schemas)

    def _new_columns(self, records: Records) -> dict[str, pa.Array]:
        segmented = {}
        errors = {}
        bad_rows: set[int] = set()
        for column in self.columns:
            texts, faults = records.texts(column)
            if faults and not self.keeps_bad_records:
                raise _error(records, faults, "--keep-bad-records keeps such records, with the reason")
            segmented[column.output] = self.segment(texts)
            if self.keeps_bad_records:
                errors[column.error] = _reasons(faults, len(texts))
            bad_rows.update(faults)
        self.records_seen += len(texts)
        self.bad_records += len(bad_rows)
        for name in segmented | errors:
            if records.has(name):
                raise VwsError(f"{records.source_name} already has '{name}'. Name another with --output-column")
        return segmented | errors


def _partition_columns(source: Source, names: list[str], records: Records, rows: int) -> dict[str, pa.Array]:
    """Some writers keep such a column in the file too."""
    missing = [name for name in names if not records.has(name)]
    return {name: pa.repeat(pa.scalar(source.partitions.get(name), STRING), rows) for name in missing}


def _reasons(faults: Faults, rows: int) -> pa.Array:
    reasons: list[str | None] = [None] * rows
    for row, fault in faults.items():
        reasons[row] = _with_record(fault)
    return pa.array(reasons, STRING)


def _with_record(fault: Fault) -> str:
    """A record that has no columns to go in is kept after the reason."""
    if not fault.unread:
        return fault.reason
    return f"{fault.reason}: {fault.unread.decode(errors='backslashreplace')}"
