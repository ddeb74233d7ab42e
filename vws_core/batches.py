"""Turns the containers that users hold texts in into the kernel's rows, and its output back into them."""

import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from .errors import VwsError, WrongTypeError
from .kernel.calls import (
    INLINE,
    TOKENS,
    WORDS,
    Plan,
    Rows,
    Written,
    encode_strings,
    map_in_threads,
    run,
    run_inline,
    run_strings,
)

_MAX_OFFSET = np.iinfo(np.int32).max
_LIST_PIECE = 1 << 15  # Characters.
_MOST_BYTES_INTO_LISTS = 1 << 27
_SPAN = pa.struct([("start", pa.int64()), ("end", pa.int64())])
_WITH_OFFSETS = {
    pa.string(): np.int32,
    pa.binary(): np.int32,
    pa.large_string(): np.int64,
    pa.large_binary(): np.int64,
}


def _is_series(texts: Any, library: str) -> bool:
    return library in sys.modules and isinstance(texts, sys.modules[library].Series)


def _without_nulls(texts: list[Any]) -> tuple[list[int], np.ndarray]:
    """Puts "" in place of each None or NaN. Gives where those were, and every length."""
    with suppress(TypeError):
        return [], np.fromiter(map(str.__len__, texts), np.int64, len(texts))
    nulls = [row for row, text in enumerate(texts) if not isinstance(text, str)]
    for row in nulls:
        if not (texts[row] is None or _is_missing(texts[row])):
            raise VwsError(f"a batch must hold only strings and nulls, but item {row} is {type(texts[row]).__name__}")
        texts[row] = ""
    return nulls, _without_nulls(texts)[1]


def _is_missing(value: Any) -> bool:
    return (isinstance(value, float) and np.isnan(value)) or value is getattr(sys.modules.get("pandas"), "NA", None)


def _as_list(texts: Any) -> list[Any]:
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):  # Going through one would give its columns' names.
        raise WrongTypeError(f"a batch is a list of texts, not {type(texts).__name__}. Pass one of its columns")
    try:
        items = iter(texts)
    except TypeError as error:
        raise WrongTypeError(f"a batch is a list of texts, not {type(texts).__name__}") from error
    return list(items)


def _from_list(texts: list[Any]) -> pa.Array:
    nulls, lengths = _without_nulls(texts)
    rows, _ = encode_strings(texts, lengths)
    is_valid = np.ones(len(texts), bool)
    is_valid[nulls] = False
    return _strings(rows.data, rows.offsets, pa.large_string(), pa.array(is_valid).buffers()[1])


def to_arrow(texts: Any) -> pa.ChunkedArray:
    """Strings or bytes in a layout with offsets. Arrow input is not copied."""
    if isinstance(texts, str | bytes):
        raise VwsError("a batch is a list of texts. For one text, call segment, words or spans")
    try:
        if _is_series(texts, "polars"):
            texts = texts.to_arrow()
        elif _is_series(texts, "pandas"):
            texts = pa.array(texts)
        elif not isinstance(texts, pa.Array | pa.ChunkedArray):
            texts = _from_list(_as_list(texts))
    except (pa.ArrowException, UnicodeError) as error:
        raise VwsError(f"a batch must hold only strings and nulls: {error}") from error
    chunks = texts if isinstance(texts, pa.ChunkedArray) else pa.chunked_array([texts])
    if chunks.type in _WITH_OFFSETS:
        return chunks
    value_type = chunks.type.value_type if pa.types.is_dictionary(chunks.type) else chunks.type
    if chunks.null_count == len(chunks):
        return pa.chunked_array([pa.nulls(len(chunks), pa.large_string())])
    if value_type not in (pa.string(), pa.large_string(), pa.string_view()):
        raise VwsError(f"a batch must hold only strings and nulls, not {chunks.type}")
    return chunks.cast(pa.large_string())


def rows_of(array: pa.Array) -> Rows:
    if not len(array):
        return Rows(b"", np.zeros(1, np.int64))
    _, offsets, data = array.buffers()
    element = np.dtype(_WITH_OFFSETS[array.type])
    offsets = np.frombuffer(offsets, element, len(array) + 1, array.offset * element.itemsize)
    if array.null_count and np.diff(offsets)[array.is_null().to_numpy(zero_copy_only=False)].any():
        return rows_of(array.fill_null(""))  # Arrow lets a null hide bytes.
    return Rows(data or b"", offsets.astype(np.int64, copy=False))


def all_rows(texts: Any) -> Rows:
    chunks = to_arrow(texts)
    return rows_of(chunks.chunk(0) if chunks.num_chunks == 1 else chunks.cast(pa.large_binary()).combine_chunks())


def _strings(data: np.ndarray, offsets: np.ndarray, like: pa.DataType, validity: pa.Buffer | None) -> pa.Array:
    if offsets[-1] > _MAX_OFFSET and _WITH_OFFSETS[like] is np.int32:
        raise VwsError("the result is past the 2 GiB that an Arrow string array holds. Cast to large_string first")
    buffers = [validity, pa.py_buffer(offsets.astype(_WITH_OFFSETS[like], copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(like, len(offsets) - 1, buffers)


def _to_array(output: Written, form: int, source: pa.Array) -> pa.Array:
    if form in (INLINE, TOKENS):
        validity = source.is_valid().buffers()[1] if source.null_count else None
        return _strings(output.data, output.row_offsets, source.type, validity)
    if form == WORDS:
        offsets = np.zeros(len(output.marks) + 1, _WITH_OFFSETS[source.type])
        offsets[1:] = output.marks
        values = _strings(output.data, offsets, source.type, None)
    else:
        values = pa.StructArray.from_arrays(list(output.marks), fields=list(_SPAN))
    nulls = source.is_null() if source.null_count else None
    return pa.ListArray.from_arrays(pa.array(output.row_offsets, pa.int32()), values, mask=nulls)


def _split(chunks: pa.ChunkedArray, piece_bytes: int, threads: int) -> Iterable[pa.Array]:
    for chunk in chunks.chunks or [pa.array([], chunks.type)]:
        first = 0
        for piece in rows_of(chunk).pieces(piece_bytes, threads):
            yield chunk.slice(first, len(piece.offsets) - 1)
            first += len(piece.offsets) - 1


def transform(plan: Plan, form: int, texts: Any, threads: int) -> Any:
    """An Arrow array gives one, and so does a Polars Series. Anything else gives a chunked array."""
    chunks = to_arrow(texts)

    def process(array: pa.Array) -> pa.Array:
        return _to_array(run(plan, form, rows_of(array)), form, array)

    if threads > 1 and form == INLINE and isinstance(texts, pa.Array):
        # One array must come back, and joining pieces afterwards would be work for one thread.
        return _to_array(run_inline(plan, rows_of(chunks.chunk(0)), threads), form, chunks.chunk(0))
    # Lists are sized for one word a byte, so a huge chunk of them goes in pieces even on one thread.
    piece_bytes = sys.maxsize if form in (INLINE, TOKENS) else _MOST_BYTES_INTO_LISTS
    results = map_in_threads(process, list(_split(chunks, piece_bytes, threads)), threads)
    if isinstance(texts, pa.Array):
        return results[0] if len(results) == 1 else pa.concat_arrays(results)
    if _is_series(texts, "polars"):
        return type(texts)(texts.name, pa.chunked_array(results))
    return pa.chunked_array(results)


def _segment_list(plan: Plan, form: int, texts: list[Any], threads: int) -> list[str | None]:
    """A piece at a time, so that the wider copies of the text stay in the CPU's cache."""
    nulls, lengths = _without_nulls(texts)
    ends = np.cumsum(lengths)
    cuts = np.unique(ends.searchsorted(range(_LIST_PIECE, ends.max(initial=0), _LIST_PIECE)))
    pieces = [slice(first, stop) for first, stop in pairwise([0, *cuts, len(texts)])]
    results = map_in_threads(lambda piece: run_strings(plan, form, texts[piece], lengths[piece]), pieces, threads)
    segmented: list[str | None] = list(chain.from_iterable(results))
    for row in nulls:
        segmented[row] = None
    return segmented


def segment_like(plan: Plan, form: int, texts: Any, threads: int) -> Any:
    """Segments into the kind of container that `texts` is."""
    if isinstance(texts, pa.Array | pa.ChunkedArray | str | bytes) or _is_series(texts, "polars"):
        return transform(plan, form, texts, threads)
    if not _is_series(texts, "pandas"):
        return _segment_list(plan, form, _as_list(texts), threads)
    import pandas as pd

    values: Any
    if isinstance(texts.dtype, pd.ArrowDtype):
        values = pd.arrays.ArrowExtensionArray(transform(plan, form, texts, threads))
    elif isinstance(texts.dtype, pd.StringDtype):
        values = texts.dtype.__from_arrow__(transform(plan, form, texts, threads))
    else:
        return pd.Series(_segment_list(plan, form, texts.tolist(), threads), texts.index, object, texts.name)
    return pd.Series(values, texts.index, name=texts.name)
