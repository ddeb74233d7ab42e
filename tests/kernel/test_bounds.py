import os
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest


@pytest.mark.parametrize("checks_indexes", ["0", "1"])
def test_no_bytes_make_the_kernel_step_outside_its_buffers(checks_indexes, pytestconfig):
    result = subprocess.run(
        [sys.executable, "-m", "tests.kernel.fenced"],
        cwd=pytestconfig.rootpath,
        env=os.environ | {"NUMBA_BOUNDSCHECK": checks_indexes},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) > 10_000


def test_invalid_utf8_passes_through_unchanged(segmenter):
    rows = pa.array([b"\xff " + "học sinh".encode() + b" \xe1\xbb", b"\xc0\xa0"], pa.binary())
    assert segmenter.segment_batch(rows).to_pylist() == [
        b"\xff " + "học_sinh".encode() + b" \xe1\xbb",
        b"\xc0\xa0",
    ]


@pytest.mark.parametrize("threads", [1, 2])
def test_an_array_whose_offsets_run_backwards_is_refused(segmenter, threads):
    offsets = pa.array([0, 90_000, 100_000, 10], pa.int32()).buffers()[1]
    damaged = pa.Array.from_buffers(pa.binary(), 3, [None, offsets, pa.py_buffer(b"a " * 50_000)])
    with pytest.raises(ValueError, match="offsets"):
        segmenter.segment_batch(damaged, threads=threads)


def test_any_buffer_is_read_as_the_bytes_that_it_holds(segmenter):
    data = "học sinh giỏi.".encode() * 4
    doubled = np.frombuffer(data, np.uint8).repeat(2)
    buffers = [memoryview(data[::-1])[::-1], doubled[::2], np.frombuffer(data, np.uint16), bytearray(data)]
    for buffer in [*buffers, np.frombuffer(data, np.uint8).reshape(2, -1)]:
        assert segmenter.segment_bytes(buffer) == segmenter.segment_bytes(data)
    assert segmenter.segment_bytes(b"") == b""
