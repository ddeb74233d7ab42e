import gzip
import json
import subprocess
import sys
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from vws_core import Dictionary
from vws_core.cli import vws


@pytest.fixture
def run(tmp_path, monkeypatch, plain_lines, plain_words):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/few.txt").write_text("\n".join(plain_words[:3]), "utf-8")
    (tmp_path / "lists/many.txt").write_text("\n".join(plain_words), "utf-8")
    (tmp_path / "lists/.DS_Store").write_bytes(b"\0\xff")
    (tmp_path / "text.txt").write_text("\n".join(plain_lines), "utf-8")
    return lambda command, stdin=None: CliRunner().invoke(vws, command.split(), input=stdin)


def test_rank_lists_the_best_first(run, tmp_path):
    ranking = json.loads(run("rank text.txt --dictionaries lists --algorithm mm --json").stdout)
    assert [(entry["name"], entry["chosen"]) for entry in ranking] == [("many", True), ("few", False)]
    assert {"rdor", "rcor", "rsor", "dor", "cor", "sor", "f1"} <= ranking[0].keys()
    assert "Choice: many." in run("rank text.txt --dictionaries lists --report page.html").stdout
    assert "many ✓" in (tmp_path / "page.html").read_text("utf-8")


def test_every_way_to_keep_a_corpus_gives_the_same_figures(run, tmp_path, plain_lines):
    text = "\n".join(plain_lines)
    (tmp_path / "windows.txt").write_bytes(("\r\n\r\n".join(plain_lines) + "\r\n").encode("utf-8-sig"))
    (tmp_path / "mac.txt").write_bytes(unicodedata.normalize("NFD", "\r".join(plain_lines)).encode())
    (tmp_path / "wide.txt").write_bytes(text.encode("utf-16"))
    (tmp_path / "text.txt.gz").write_bytes(gzip.compress(text.encode()))
    (tmp_path / "text.jsonl").write_text("\n".join(json.dumps({"text": line}) for line in [*plain_lines, None]))
    (tmp_path / "table/day=1").mkdir(parents=True)
    (tmp_path / "table/_SUCCESS").touch()
    pq.write_table(pa.table({"body": plain_lines}), tmp_path / "table/day=1/part.parquet")
    expected = json.loads(run("rank text.txt --dictionaries lists --json").stdout)
    others = ("windows.txt", "mac.txt", "wide.txt --encoding utf-16", "text.txt.gz", "text.jsonl", "-")
    for corpus in (*others, "table --text-column body"):
        assert json.loads(run(f"rank {corpus} --dictionaries lists --json", text).stdout) == expected, corpus


def test_rank_judges_by_labels_when_given_some(run, tmp_path):
    (tmp_path / "gold.txt").write_text("Sinh_viên đang nghiên cứu lịch sử .\n", "utf-8")
    ranking = json.loads(run("rank text.txt --dictionaries lists --algorithm mm --gold gold.txt --json").stdout)
    assert (ranking[0]["name"], ranking[0]["f1"]) == ("few", 100)


def test_customize_writes_a_list_that_loads(run, tmp_path, plain_words):
    assert run("customize text.txt --dictionary lists/few.txt -o mine.txt").exit_code == 0
    assert Dictionary.load(tmp_path / "mine.txt").fingerprint == Dictionary(plain_words).fingerprint


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("rank empty.txt --dictionaries lists", "empty.txt holds no text"),
        ("rank text.txt --dictionaries nothing", "no dictionaries in nothing"),
        ("rank text.txt --dictionaries empty.txt", "empty.txt holds no words"),
        ("rank latin.txt --dictionaries lists", "latin.txt is not utf-8"),
        ("rank text.txt --dictionaries lists --report text.txt", "would overwrite text.txt"),
        ("customize text.txt -o text.txt", "would overwrite text.txt"),
        ("customize text.txt --dictionary lists/few.txt -o lists/few.txt", "would overwrite"),
        ("customize short.txt -o mine.txt", "no words of two or more syllables"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(run, tmp_path, command, message):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "nothing").mkdir()
    (tmp_path / "latin.txt").write_bytes("tôi là".encode("latin-1"))
    (tmp_path / "short.txt").write_text("đi.", "utf-8")
    result = run(command)
    assert result.exit_code == 1
    assert message in result.stderr


def test_the_commands_need_only_the_base_install(run):
    script = """
import sys
class Absent:
    def find_spec(self, name, *_):
        if name in ("pandas", "pyspark", "scipy", "sklearn"):
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Absent())
from vws_core.cli import vws
vws("rank text.txt --dictionaries lists".split(), standalone_mode=False)
vws("customize text.txt -o mine.txt --report page.html".split())
"""
    subprocess.run([sys.executable, "-c", script], check=True)
