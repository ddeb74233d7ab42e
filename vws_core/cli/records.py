"""Reading and writing JSON Lines and Parquet. Under `vws segment` records gain a column, and keep the rest."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import VwsError
from ..formats.files import naming, read_bytes
from .reading import Source

_PARQUET_BATCH_ROWS = 16384


@dataclass(frozen=True)
class JsonBatch:
    """Records beside their lines, so that numbers and escapes are written back as they came."""

    lines: list[str]
    records: list[dict[str, Any]]


Batch: TypeAlias = JsonBatch | pa.RecordBatch
Segmented = Iterable[tuple[Batch, pa.Array]]


def _text_batches(source: Source, column: str) -> Iterator[Batch]:
    for block in source.line_blocks():
        yield pa.record_batch({column: pa.array(block.splitlines(), pa.large_string())})


def _json_batches(source: Source, column: str) -> Iterator[Batch]:
    number = 0
    for block in source.line_blocks():
        batch = JsonBatch([], [])
        for line in map(str.strip, map(bytes.decode, block.splitlines())):
            number += 1
            if not line:
                continue
            try:
                record = json.loads(line)
            except (ValueError, RecursionError) as error:
                raise VwsError(f"{source.name}, line {number}: not one JSON object a line ({error})") from error
            if not isinstance(record, dict) or not isinstance(record.get(column, 0), str | None):
                raise VwsError(f"{source.name}, line {number}: no text in the field '{column}'. See --text-column")
            batch.lines.append(line)
            batch.records.append(record)
        if batch.records:
            yield batch


def _opened(path: Path) -> AbstractContextManager[Path | IO[bytes]]:
    """People also call a file `.parquet.gz` when only its pages are compressed."""
    with path.open("rb") as file:
        return nullcontext(path) if file.read(4) == b"PAR1" else pa.BufferReader(read_bytes(path))


def _parquet_batches(source: Source, column: str) -> Iterator[Batch]:
    if source.path is None:
        raise VwsError("Parquet cannot be read from a pipe. Name the file")
    try:
        with naming(source.name), _opened(source.path) as stored, pq.ParquetFile(stored) as file:
            if column not in (names := file.schema_arrow.names):
                raise VwsError(f"{source.name} has no column '{column}', only {', '.join(names)}. See --text-column")
            if names.count(column) > 1:
                raise VwsError(f"{source.name} has more than one column '{column}'")
            if not file.metadata.num_rows:
                yield pa.RecordBatch.from_pylist([], file.schema_arrow)
            for batch in file.iter_batches(_PARQUET_BATCH_ROWS):
                batch[column].validate(full=True)
                source.advance(source.path.stat().st_size * len(batch) // file.metadata.num_rows)
                yield batch
    except pa.ArrowException as error:
        raise VwsError(f"{source.name} is not sound Parquet: {error}") from error


READERS = {"text": _text_batches, "jsonl": _json_batches, "parquet": _parquet_batches}


def texts_of(batch: Batch, column: str) -> Any:
    """A list or an Arrow array."""
    return [record[column] for record in batch.records] if isinstance(batch, JsonBatch) else batch[column]


def segment_batches(
    source: Source, input_format: str, text_column: str, output_column: str, segment: Callable[[Any], Any]
) -> Segmented:
    for batch in READERS[input_format](source, text_column):
        texts = texts_of(batch, text_column)
        fields = batch.records if isinstance(batch, JsonBatch) else [batch.schema.names]
        if any(output_column in names for names in fields):
            raise VwsError(f"{source.name} already has '{output_column}'. Name another with --output-column")
        try:
            yield batch, segment(pa.array(texts, pa.large_string()) if isinstance(texts, list) else texts)
        except (VwsError, UnicodeError) as error:
            raise VwsError(f"{source.name}, column '{text_column}': {error}") from error


def _strings(segmented: pa.Array) -> list[str | None]:
    """Some Parquet writers store text as plain bytes."""
    try:
        return segmented.cast(pa.large_string()).to_pylist()
    except pa.ArrowInvalid:
        raise VwsError("the text column holds bytes that are not UTF-8, which only Parquet output can keep") from None


def _spelled(value: object) -> str:
    """A value that JSON has no type for."""
    with suppress(UnicodeDecodeError):
        if isinstance(value, bytes):
            return value.decode()
    return str(value)


_to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_spelled).encode


def _json_line(record: dict[str, Any]) -> str:
    try:
        return _to_json(record)
    except ValueError:  # JSON has no NaN or infinity, so they become null.
        return _to_json(json.loads(json.dumps(record, default=_spelled), parse_constant=lambda _: None))


def _write_text(batches: Segmented, column: str, out: IO[bytes]) -> None:
    """A record stays one line."""
    for _, segmented in batches:
        out.write("".join(" ".join((text or "").splitlines()) + "\n" for text in _strings(segmented)).encode())
        out.flush()


def _write_json(batches: Segmented, column: str, out: IO[bytes]) -> None:
    name = _to_json(column)
    for batch, segmented in batches:
        lines = batch.lines if isinstance(batch, JsonBatch) else map(_json_line, batch.to_pylist())
        pairs = zip(lines, _strings(segmented), strict=True)
        out.write("".join(f"{line[:-1]}, {name}: {_to_json(text)}}}\n" for line, text in pairs).encode())
        out.flush()


def _write_parquet(batches: Segmented, column: str, out: IO[bytes]) -> None:
    with ExitStack() as closing:
        writer = None
        for batch, segmented in batches:
            try:
                if isinstance(batch, JsonBatch):
                    batch = pa.RecordBatch.from_struct_array(pa.array(batch.records))
                table = pa.table(batch.append_column(column, segmented))
                writer = writer or closing.enter_context(pq.ParquetWriter(out, table.schema))
                table = pa.concat_tables([writer.schema.empty_table(), table], promote_options="permissive")
                writer.write_table(table.cast(writer.schema))
            except (pa.ArrowException, ValueError, OverflowError) as error:
                reason = str(error).splitlines()[0][:200]
                raise VwsError(f"Parquet needs the same fields and types in every record: {reason}") from error
        if writer is None:
            pq.write_table(pa.table({column: pa.array([], pa.string())}), out)


WRITERS = {"text": _write_text, "jsonl": _write_json, "parquet": _write_parquet}
