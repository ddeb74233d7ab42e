import pytest
from click.testing import CliRunner

from vws_core import cli


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def vws(folder):
    def run(*arguments, stdin=None, fails=False):
        result = CliRunner().invoke(cli.vws, arguments, stdin, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result

    return run
