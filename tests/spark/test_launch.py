import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from scripts.spark_jobs import Submitted
from tests.spark.tables import read, write
from vws_core.spark.files import Location
from vws_core.spark.launch import submit
from vws_core.spark.output.publishing import Output
from vws_core.spark.settings import Settings, parse_config

EXAMPLE = Path(__file__).parents[2] / "conf/segment.toml"


def test_the_example_settings_are_the_defaults_and_cover_every_key():
    assert Settings(**parse_config(EXAMPLE.read_bytes(), "example")) == Settings()
    uncommented = re.sub(r"(?m)^# (?=\S+ = )", "", EXAMPLE.read_text(encoding="utf-8"))
    assert parse_config(uncommented.encode(), "example").keys() == {key.name for key in fields(Settings)}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (b'text-column = "body"', "unknown key 'text-column'; did you mean 'text_column'"),
        (b'customize = "yes"', "customize must be true or false"),
        (b'partitions = "a=1"', "partitions must be a list"),
        (b'algorithm = "best"', "algorithm is 'best'"),
        (b"input = /data", "is not valid TOML"),
        ('input = "á"'.encode("utf-16"), "is not UTF-8"),
        (b'input = "in"', "give --output"),
    ],
)
def test_a_bad_config_is_refused_by_name(tmp_path, capsys, config, message):
    (tmp_path / "job.toml").write_bytes(config)
    assert submit("segment", ["--config", str(tmp_path / "job.toml")]) == 2
    assert message in capsys.readouterr().err


def test_help_needs_no_pyspark():
    script = "import sys; sys.modules['pyspark'] = None; from vws_core.spark.launch import submit; "
    script += "submit('stream', ['--help']); sys.exit(submit('segment', ['--input', 'a', '--output', 'b']))"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "--checkpoint" in done.stdout and "Exit status" in done.stdout
    assert done.returncode == 2 and "extra `spark`" in done.stderr


def test_flags_override_the_config_and_the_exit_status_tells_the_outcome(site, capsys, other_file_system):
    write(site.input / "corpus=tin/1.parquet", ["Việt Nam."])
    config = site.folder / "job.toml"
    config.write_text(f"input = '{site.input}'\r\noutput = 'unused'\r\nstyle = 'tokens'", encoding="utf-8-sig")
    arguments = ["--config", other_file_system(config), "--output", str(site.output)]

    assert submit("segment", arguments) == 0
    assert read(site.output) == {"corpus=tin": ["Việt_Nam ."]}
    table = r"corpus +dictionary +rows +syllables +bad rows +seconds\ntin +none +1 +2 +0 +\d+\.\d\n"
    assert re.match(table, capsys.readouterr().out)

    (site.input / "corpus=tin/2.parquet").write_text("not Parquet")
    assert submit("segment", arguments) == 3
    assert "2.parquet: it is not a Parquet file" in capsys.readouterr().out

    with Output(Location.of(site.spark, str(site.output))).claimed():
        assert submit("segment", arguments) == 4


def test_spark_submit_copes_with_its_default_heap_and_the_locale_of_cron(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    write(tmp_path / "in/corpus=báo chí/1.parquet", ["Việt Nam", "a" * (130 << 20)])
    job = Submitted("jobs/segment.py", "--input", tmp_path / "in", "--output", tmp_path / "out")
    job.finish()
    assert read(tmp_path / "out") == {"corpus=báo chí": [None, "Việt_Nam"]}
