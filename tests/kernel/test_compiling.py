import shutil
import subprocess
import sys
from pathlib import Path

import vws_core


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
    with (tmp_path / "vws_core/kernel/tokens.py").open("a") as source:
        source.write("# edited\n")
    assert fingerprint() != before
