"""What `words_batch` and its like give for a Python list: real lists, which also answer as Arrow does."""

from typing import Any

import pyarrow as pa


class Row(list[Any]):
    def as_py(self) -> list[Any]:
        return list(self)


class ArrowList(list[Row | None]):
    """Hugging Face's `Dataset.map` insists on a list, and programs written for 0.2.0 expect a chunked array.

    It has the array's methods, and Arrow takes the array back from it with no copy. So it is only for reading.
    """

    def __init__(self, array: pa.ChunkedArray) -> None:
        super().__init__(None if row is None else Row(row) for row in array.to_pylist())
        self._array = array

    def to_pylist(self) -> list[list[Any] | None]:
        return [None if row is None else row.as_py() for row in self]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._array, name)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return ArrowList(self._array[index])
        return super().__getitem__(index)

    def __arrow_array__(self, type: pa.DataType | None = None) -> pa.Array:  # Arrow passes `type` by name.
        array = self._array.chunk(0) if self._array.num_chunks == 1 else self._array.combine_chunks()
        return array if type is None else array.cast(type)

    def __reduce__(self) -> tuple[Any, ...]:
        return ArrowList, (self._array,)
