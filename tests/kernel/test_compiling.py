import shutil
import subprocess
import sys
from pathlib import Path

from numba import types

import vws_core
from vws_core.kernel.compiling import EntryPoint


def test_editing_any_kernel_file_changes_the_name_of_the_cached_code(tmp_path):
    shutil.copytree(
        Path(vws_core.__file__).parent,
        tmp_path / "vws_core",
        ignore=shutil.ignore_patterns("*.kernel", "*.model"),
    )

    def fingerprint():
        code = "from vws_core.kernel.compiling import _fingerprint; print(_fingerprint())"
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path)

    before = fingerprint()
    assert fingerprint() == before
    for path in ("kernel/tokens.py", "model/layout.py"):
        with (tmp_path / "vws_core" / path).open("a") as source:
            source.write("# edited\n")
        after = fingerprint()
        assert after != before
        before = after


def test_damaged_machine_code_is_compiled_again(tmp_path, monkeypatch):
    def double(number):
        return 2 * number

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert EntryPoint(double, (types.int64,)).run(21) == 42
    [cached] = tmp_path.glob("*.kernel")
    whole = cached.read_bytes()
    middle = len(whole) // 2
    damaged = whole[:middle] + bytes(512) + whole[middle + 512 :]
    cached.write_bytes(damaged)
    assert EntryPoint(double, (types.int64,)).run(21) == 42
    assert cached.read_bytes() != damaged
