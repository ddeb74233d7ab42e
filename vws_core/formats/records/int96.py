"""Reads Parquet's INT96 timestamps exactly.

They have nanoseconds, and any year. Arrow's nanoseconds wrap around outside the years 1677 to 2262, so that 9999
becomes 1816, and its microseconds drop the last three digits. Neither is reported.
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import VwsError
from .arrays import with_leaves

_NANOSECONDS_A_MICROSECOND = 1000
_MOST_MICROSECONDS = np.iinfo(np.int64).max // _NANOSECONDS_A_MICROSECOND - 1


def exact_reading(
    file: pq.ParquetFile, reopen: Callable[[str], pq.ParquetFile], is_from_spark: bool, source_name: str
) -> tuple[str, pa.Schema]:
    """The unit in which to read the file's INT96 columns, and its schema then. `file` reads nanoseconds."""
    paths = [column.path for column in file.schema if column.physical_type == "INT96"]
    if not paths:
        return "ns", file.schema_arrow
    if is_from_spark:
        return "us", pa.schema(with_leaves(pa.struct(file.schema_arrow), _as_spark_means_it))
    has_nanoseconds = False
    has_far_dates = False
    with reopen("us") as coarse:
        for path in paths:
            pairs = zip(file.iter_batches(columns=[path]), coarse.iter_batches(columns=[path]), strict=True)
            for fine_batch, coarse_batch in pairs:
                microseconds = _integers(coarse_batch)
                # The product wraps around just as Arrow's did, so only the last three digits can differ.
                has_nanoseconds |= bool((_integers(fine_batch) != microseconds * _NANOSECONDS_A_MICROSECOND).any())
                has_far_dates |= bool((np.abs(microseconds) > _MOST_MICROSECONDS).any())
        if not has_nanoseconds:
            return "us", coarse.schema_arrow
    if has_far_dates:
        raise VwsError(
            f"{source_name}: its INT96 timestamps ({', '.join(paths)}) have both nanoseconds and "
            "years outside 1677 to 2262, and no Arrow type holds both"
        )
    return "ns", file.schema_arrow


def _as_spark_means_it(kind: pa.DataType) -> pa.DataType:
    """Spark writes microseconds in UTC. Without the zone it would read the output as local times."""
    return pa.timestamp("us", "UTC") if kind == pa.timestamp("ns") else kind


def _integers(batch: pa.RecordBatch) -> np.ndarray:
    """The timestamps of a batch that has just one column of them, however deeply nested."""
    values = batch.column(0)
    while values.type.num_fields:
        values = values.flatten()[-1] if pa.types.is_struct(values.type) else values.values
    return values.drop_null().cast(pa.int64()).to_numpy()
