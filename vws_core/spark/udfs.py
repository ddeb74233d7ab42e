"""Running a function over Arrow arrays as a vectorised UDF, on every supported Spark and pandas."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import pandas_udf

Batches = Iterator[tuple[pa.Array, ...]]
ArrowFunction = Callable[[Batches], Iterator[pa.Array]]


def vectorized(function: ArrowFunction, result_type: str) -> Any:
    """A UDF of `function`, which gets each batch as a tuple of arrays and yields one array for it."""

    # Spark reads the kind of each UDF from its annotations, and passes tuples for several arguments.
    def over_pandas(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
        arrays = (tuple(_from_pandas(series) for series in _as_tuple(batch)) for batch in batches)
        for result in function(arrays):
            yield _to_pandas(result)

    def over_arrow(batches: Iterator[pa.Array]) -> Iterator[pa.Array]:
        return function(tuple(map(_as_text, _as_tuple(batch))) for batch in batches)

    over_pandas.__name__ = over_arrow.__name__ = function.__name__
    if result_type.startswith("array") and hasattr(F, "arrow_udf"):
        # Through pandas, Spark makes a Python list of each row's array.
        return F.arrow_udf(over_arrow, result_type)
    return pandas_udf(over_pandas, result_type)  # type: ignore[call-overload]


def as_argument(text: Column) -> Column:
    """Before pandas 3, strings become Python objects, and one invalid byte would fail the whole task."""
    return text if int(pd.__version__.partition(".")[0]) >= 3 else text.cast("binary")


def _as_tuple(batch: Any) -> tuple[Any, ...]:
    return batch if isinstance(batch, tuple) else (batch,)


def _from_pandas(series: pd.Series) -> pa.Array:
    array = pa.array(series, type=pa.large_binary() if series.dtype == object else None)
    return _as_text(array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array)


def _to_pandas(array: pa.Array) -> pd.Series:
    if not pa.types.is_list(array.type):
        return pd.Series(pd.arrays.ArrowExtensionArray(array))
    # Before Spark 4.1 an array's items must be Python strings, which cannot hold invalid UTF-8.
    rows = array.cast(pa.list_(pa.binary())).to_pylist()
    return pd.Series([row and [item.decode(errors="replace") for item in row] for row in rows], dtype=object)


def _as_text(array: pa.Array) -> pa.Array:
    if array.type in (pa.binary(), pa.large_binary()):
        return array.cast(pa.large_binary()).view(pa.large_string())
    return array.cast(pa.large_string()) if array.type in (pa.string(), pa.null()) else array
