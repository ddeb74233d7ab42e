"""The package as users get it: installed, and run far from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.texts import LABELLED, RAW
from vws_core import kernel
from vws_core.kernel import machine_code

pytestmark = pytest.mark.slow


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(params=["wheel", "git"])
def requirement(request, tmp_path, pytestconfig, monkeypatch):
    source = tmp_path / "source"
    shutil.copytree(pytestconfig.rootpath, source, ignore=shutil.ignore_patterns(".*", "build", "__pycache__"))
    # The build finds this machine's code compiled already, which saves a minute.
    monkeypatch.setenv("VWS_PROCESSORS", "native")
    kernel.warm_up()
    (source / "build/kernel").mkdir(parents=True)
    cache = Path(os.environ.get("NUMBA_CACHE_DIR") or Path(kernel.__file__).with_name("__pycache__"))
    for file in cache.glob(f"*{machine_code.file_ending()}"):
        shutil.copy(file, source / "build/kernel")
    if request.param == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source)
        return next(source.glob("dist/*.whl"))
    for step in ("init", "add .", "-c user.name=vws -c user.email=vws@example.com commit -m Snapshot"):
        run("git", *step.split(), cwd=source)
    return f"git+{source.as_uri()}"


def test_an_installed_package_runs_the_command_and_the_job(requirement, tmp_path):
    home = tmp_path / "env"
    venv.create(home)
    # Dependencies are borrowed. The checkout is not, since a borrowed folder's own .pth files are not read.
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run(home / "bin/python", *"-m pip install --no-deps --no-build-isolation --ignore-installed".split(), requirement)
    cache = tmp_path / "cache"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "SPARK_LOCAL_IP": "127.0.0.1", "PYTHONPATH": ""}
    environment.pop("PYSPARK_PYTHON", None)  # An earlier test's session sets it to the checkout's Python.
    settings = {"cwd": tmp_path, "env": environment}

    assert str(packages) in run(home / "bin/python", "-c", "import vws_core; print(vws_core)", **settings)
    assert run(home / "bin/vws", "segment", input=RAW[0], **settings) == LABELLED[0]
    blank = "spacy.blank('vi', config={'nlp': {'tokenizer': {'@tokenizers': 'vws.Tokenizer.v1'}}})"
    assert run(home / "bin/python", "-c", f"import spacy; print({blank}('học sinh')[0])", **settings) == "học sinh\n"
    pq.write_to_dataset(pa.table({"text": RAW[:2], "corpus": ["a", "b"]}), tmp_path / "in", ["corpus"])
    run(home / "bin/vws", "job", "--input", "in", "--output", "out", **settings)
    assert pq.read_table(tmp_path / "out")["segmented"].to_pylist() == LABELLED[:2]
    assert not cache.exists(), "the installed package compiled something"
