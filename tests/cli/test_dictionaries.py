import gzip
import json
import subprocess
import sys
import unicodedata

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.selection.plain import LINES, WORDS
from vws_core import Dictionary


@pytest.fixture
def run(vws, folder):
    (folder / "lists").mkdir()
    (folder / "lists/few.txt").write_text("\n".join(WORDS[:3]), "utf-8")
    (folder / "lists/many.txt").write_text("\n".join(WORDS), "utf-8")
    (folder / "lists/.DS_Store").write_bytes(b"\0\xff")
    (folder / "text.txt").write_text("\n".join(LINES), "utf-8")
    return lambda command, stdin=None, fails=False: vws(*command.split(), stdin=stdin, fails=fails)


def test_rank_lists_the_best_first(run, folder):
    ranking = json.loads(run("rank text.txt --dictionaries lists --algorithm mm --json").stdout)
    assert [(entry["name"], entry["chosen"]) for entry in ranking] == [("many", True), ("few", False)]
    assert {"rdor", "rcor", "rsor", "dor", "cor", "sor", "f1"} <= ranking[0].keys()
    assert "Choice: many." in run("rank text.txt --dictionaries lists --report page.html").stdout
    assert "many ✓" in (folder / "page.html").read_text("utf-8")


def test_every_way_to_keep_a_corpus_gives_the_same_figures(run, folder):
    text = "\n".join(LINES)
    (folder / "windows.txt").write_bytes(("\r\n\r\n".join(LINES) + "\r\n").encode("utf-8-sig"))
    (folder / "mac.txt").write_bytes(unicodedata.normalize("NFD", "\r".join(LINES)).encode())
    (folder / "wide.txt").write_bytes(text.encode("utf-16"))
    (folder / "text.txt.gz").write_bytes(gzip.compress(text.encode()))
    (folder / "text.jsonl").write_text("\n".join(json.dumps({"text": line}) for line in [*LINES, None]))
    (folder / "table/day=1").mkdir(parents=True)
    (folder / "table/_SUCCESS").touch()
    pq.write_table(pa.table({"body": LINES}), folder / "table/day=1/part.parquet")
    expected = json.loads(run("rank text.txt --dictionaries lists --json").stdout)
    others = ("windows.txt", "mac.txt", "wide.txt --encoding utf-16", "text.txt.gz", "text.jsonl", "-")
    for corpus in (*others, "table --text-column body"):
        assert json.loads(run(f"rank {corpus} --dictionaries lists --json", text).stdout) == expected, corpus


def test_a_folder_gives_the_files_that_the_spark_job_would_read(run, folder):
    (folder / "table/_source=web").mkdir(parents=True)
    (folder / "table/_source=web/text.txt").write_text("\n".join(LINES), "utf-8")
    expected = run("rank text.txt --dictionaries lists").stdout
    for half_copied in ("table/more.txt._COPYING_", "lists/more.txt._COPYING_"):
        (folder / half_copied).write_text("máy bay", "utf-8")
    assert run("rank table --dictionaries lists").stdout == expected
    (folder / "lists/few.csv").write_text("máy bay", "utf-8")
    assert "few.csv and few.txt in lists" in run("rank table --dictionaries lists", fails=True).stderr


def test_segmented_text_is_ranked_and_customised_like_its_raw_text(run, folder):
    run("segment text.txt -o segmented.txt")
    for command in ("rank {} --dictionaries lists --json", "customize {0} -o {0}.words"):
        assert run(command.format("segmented.txt")).stdout == run(command.format("text.txt")).stdout
    assert (folder / "segmented.txt.words").read_bytes() == (folder / "text.txt.words").read_bytes()


def test_rank_judges_by_labels_when_given_some(run, folder):
    (folder / "gold.txt").write_text("Sinh_viên đang nghiên cứu lịch sử .\n", "utf-8")
    ranking = json.loads(run("rank text.txt --dictionaries lists --algorithm mm --gold gold.txt --json").stdout)
    assert (ranking[0]["name"], ranking[0]["f1"]) == ("few", 100)


def test_customize_writes_a_list_that_loads(run, folder):
    assert run("customize text.txt --dictionary lists/few.txt -o mine.txt").exit_code == 0
    assert Dictionary.load(folder / "mine.txt").fingerprint == Dictionary(WORDS).fingerprint
    printed = run("customize text.txt --dictionary lists/few.txt -o - --report page.html").stdout_bytes
    assert printed == (folder / "mine.txt").read_bytes()


def test_a_persons_edits_survive_customising_again(run, folder):
    run("customize text.txt -o mine.txt")
    file = folder / "mine.txt"
    rows = [row for row in file.read_text("utf-8").splitlines() if not row.startswith("lịch sử")]
    rows = [f"# {row}" if row.startswith("kinh tế") else row for row in rows]
    file.write_bytes("\r\n".join([*sorted(rows), "chè khúc bạch"]).encode("utf-8-sig"))
    expected = Dictionary.load(file)
    assert list(expected.holds(["lịch sử", "kinh tế", "chè khúc bạch", "văn hóa"])) == [0, 0, 1, 1]
    for _ in range(2):
        assert "Your edits are kept: 3" in run("customize text.txt -o mine.txt").stderr
        assert Dictionary.load(file).fingerprint == expected.fingerprint
    run("customize text.txt --dictionary mine.txt -o next.txt")
    assert Dictionary.load(folder / "next.txt").fingerprint == expected.fingerprint

    file.write_text(file.read_text("utf-8").replace("# lịch sử", "lịch sử").replace("chè khúc bạch\n", ""), "utf-8")
    run("customize text.txt -o mine.txt")
    assert list(Dictionary.load(file).holds(["lịch sử", "kinh tế", "chè khúc bạch"])) == [1, 0, 0]


def test_edits_to_a_list_without_a_record_survive_and_a_damaged_record_is_refused(run, folder):
    file = folder / "mine.txt"
    rows = ["# --- Added: the corpus's own words, and their uses ---", "# lịch sử\t9", "máy bay\t1", "chè khúc bạch"]
    rows += ["# --- Dropped, and how often each would have joined syllables of different words ---", "đã phát\t3"]
    file.write_text("\n".join(rows), "utf-8")
    run("customize text.txt -o mine.txt")
    assert list(Dictionary.load(file).holds(["lịch sử", "máy bay", "chè khúc bạch", "đã phát"])) == [0, 0, 1, 1]
    file.write_bytes(damaged := file.read_bytes()[:-20])
    assert "were changed" in run("customize text.txt -o mine.txt", fails=True).stderr
    assert file.read_bytes() == damaged


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("rank empty.txt --dictionaries lists", "empty.txt holds no text"),
        ("rank text.txt --dictionaries nothing", "no dictionaries in nothing"),
        ("rank text.txt --dictionaries empty.txt", "empty.txt holds no words"),
        ("rank latin.txt --dictionaries lists", "latin.txt, line 1: invalid UTF-8"),
        ("rank text.txt --dictionaries lists --report text.txt", "would overwrite text.txt"),
        ("rank text.txt --dictionaries lists --gold text.txt", "joins no syllables"),
        ("customize text.txt -o text.txt", "would overwrite text.txt"),
        ("customize text.txt --dictionary lists/few.txt -o lists/few.txt", "would overwrite"),
        ("customize short.txt -o mine.txt", "no words of two or more syllables"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(run, folder, command, message):
    (folder / "empty.txt").touch()
    (folder / "nothing").mkdir()
    (folder / "latin.txt").write_bytes("tôi là".encode("latin-1"))
    (folder / "short.txt").write_text("đi.", "utf-8")
    result = run(command, fails=True)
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
