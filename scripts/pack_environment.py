"""Pack vws, its libraries and its compiled kernel for `spark-submit --archives FILE#environment`.

Run it with the Python that the executors have, on the same kind of machine: the archive links to that
interpreter and does not hold it. PySpark is left out, since a cluster brings its own.
"""

import os
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import click
import venv_pack

PROJECT = Path(__file__).parents[1]
# The driver and the workers exchange pickles and Arrow buffers, so they get the same versions.
LIBRARIES = ("numba", "numpy", "pandas", "pyarrow", "jinja2")


@click.command(help=__doc__)
@click.argument("archive", type=Path, default="build/environment.tar.gz")
def main(archive: Path) -> None:
    if not archive.name.endswith(".tar.gz"):
        raise click.UsageError("ARCHIVE must end in .tar.gz")
    with tempfile.TemporaryDirectory() as folder:
        python = f"{folder}/bin/python"
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        pins = [f"{library}=={version(library)}" for library in LIBRARIES]
        subprocess.run(
            [python, "-m", "pip", "install", "-q", "--disable-pip-version-check", PROJECT, *pins], check=True
        )
        # Compiled into the package's own folder, so that workers start warm and need write nothing.
        environment = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
        warm_up = "from vws_core.kernel import warm_up; warm_up()"
        subprocess.run([python, "-I", "-c", warm_up], check=True, env=environment)
        archive.parent.mkdir(parents=True, exist_ok=True)
        venv_pack.pack(folder, str(archive), force=True, compress_level=1)
    click.echo(f"{archive}: {archive.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
