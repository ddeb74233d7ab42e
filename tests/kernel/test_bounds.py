import os
import subprocess
import sys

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
