"""The syllable count that the jobs report and that speeds are stated in."""

import numpy as np
import pyarrow as pa


def count_syllables(texts: pa.Array) -> int:
    """The runs of bytes between ASCII spaces and control characters, much as `wc -w` counts."""
    texts = texts.cast(pa.large_string())
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    if offsets[0] == offsets[-1]:
        return 0
    is_ink = np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]] > ord(" ")
    row_starts = np.unique(offsets - offsets[0])[1:-1]
    starts_hidden_by_last_row = np.count_nonzero(is_ink[row_starts] & is_ink[row_starts - 1])
    return int(is_ink[0] + np.count_nonzero(is_ink[1:] > is_ink[:-1]) + starts_hidden_by_last_row)
