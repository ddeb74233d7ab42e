"""What Parquet footers tell before any row is read: damage, columns, row counts and how a file splits."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from vws_core.spark.files import StorageError
from vws_core.spark.input.listing import InputFile

_USUAL_FOOTER_BYTES = 4096
_SHORT_ROW_BYTES = 64  # A footer understates text that is stored as indices into a list of its values.


@dataclass(frozen=True)
class Footer:
    schema: pa.Schema
    has_int96: bool
    rows: int
    decoded_bytes: int
    largest_row_group: int  # in decoded bytes; Spark cannot split a row group between tasks

    @property
    def has_long_rows(self) -> bool:
        return self.decoded_bytes > 2 * _SHORT_ROW_BYTES * self.rows


def read_footers(files: Sequence[InputFile]) -> dict[InputFile, Footer | str]:
    """Each file's footer, or the reason why it has none."""
    on_disk = all(file.location.local for file in files)
    with ThreadPoolExecutor(1 if on_disk else 16) as pool:  # Threads hide a remote store's latency.
        return dict(zip(files, pool.map(_read_footer, files), strict=True))


def _read_footer(file: InputFile) -> Footer | str:
    try:
        tail = file.location.read(max(0, file.size - _USUAL_FOOTER_BYTES))
        if not tail.endswith(b"PAR1"):
            return "it is not a Parquet file, or only part of one"
        length = int.from_bytes(tail[-8:-4], "little") + 8
        if len(tail) < length <= file.size:
            tail = file.location.read(file.size - length)
        metadata = pq.read_metadata(pa.BufferReader(tail))
        schema = metadata.schema.to_arrow_schema().remove_metadata()
    except (StorageError, OSError, pa.ArrowException) as error:
        return str(error).strip()
    groups = [
        max(group.total_byte_size, group.num_rows * _SHORT_ROW_BYTES)
        for group in map(metadata.row_group, range(metadata.num_row_groups))
    ]
    has_int96 = any(column.physical_type == "INT96" for column in metadata.schema)
    return Footer(schema, has_int96, metadata.num_rows, sum(groups), max(groups, default=0))
