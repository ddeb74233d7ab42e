import os
import shutil
import subprocess
import sys
from pathlib import Path

from numba import types

import vws_core
from scripts import build_hook
from vws_core.kernel.compiling import EntryPoint


def test_editing_any_kernel_file_changes_the_name_of_the_cached_code(tmp_path):
    shutil.copytree(
        Path(vws_core.__file__).parent,
        tmp_path / "vws_core",
        ignore=shutil.ignore_patterns("*.kernel", "*.model"),
    )

    def fingerprint():
        code = "from vws_core.kernel.machine_code import _fingerprint; print(_fingerprint())"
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


ENCODE = (
    "import numpy as np; from vws_core.kernel.calls import encode_strings;"
    "print(bytes(encode_strings(['é'], np.array([1]))[0].data).hex())"
)


def start(code, folder, cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "PYTHONPATH": str(folder)}
    return subprocess.Popen([sys.executable, "-c", code], cwd=folder, env=environment, stdout=-1, stderr=-1, text=True)


def test_processes_that_start_together_compile_once_with_one_message(tmp_path, pytestconfig):
    workers = [start(ENCODE, pytestconfig.rootpath, tmp_path) for _ in range(3)]
    outputs, messages = zip(*(worker.communicate() for worker in workers), strict=True)
    assert outputs == ("c3a9\n",) * 3
    assert len("".join(messages).splitlines()) == 1


def test_code_built_for_a_level_of_processor_is_used_whatever_the_cache_is(tmp_path, monkeypatch):
    package = tmp_path / "vws_core"
    shutil.copytree(Path(vws_core.__file__).parent, package, ignore=shutil.ignore_patterns("*.kernel", "*.model"))
    monkeypatch.setattr(build_hook, "_COMPILE", ENCODE)  # One small function stands for them all.
    assert build_hook.start_compiling(tmp_path, package / "kernel/compiled", "generic").communicate()[0] == "c3a9\n"
    assert start(ENCODE, tmp_path, tmp_path / "cache").communicate() == ("c3a9\n", "")
    assert not (tmp_path / "cache").exists()
