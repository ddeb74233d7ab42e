import datetime
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from scripts.spark_jobs import Submitted
from tests.spark.tables import read, write
from vws_core import VwsError
from vws_core.spark import run_job
from vws_core.spark.launch import submit
from vws_core.spark.settings import Settings, parse_config
from vws_core.spark.storage import locate
from vws_core.spark.table.publishing import Output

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

    assert site.report["status"] == 3

    assert submit("segment", [*arguments, "--partitions", "corpus=other"]) == 5
    assert site.report["status"] == 5 and "fits corpus=other" in site.report["error"]

    with Output(locate(site.spark, str(site.output))).claimed():
        assert submit("segment", arguments) == 4


def test_run_job_works_in_a_session_that_it_did_not_start_and_leaves_it_as_it_was(site):
    old_day = datetime.date(1010, 7, 1)  # Spark's own defaults refuse to write it.
    write(site.input / "corpus=tin/1.parquet", ["Việt Nam"], day=[old_day])
    properties = site.spark.sql("set").collect()

    report = run_job(site.spark, input=site.input, output=site.output)

    assert report | {"seconds": 0} == site.report | {"seconds": 0}
    assert (report["status"], read(site.output, "day")) == (0, {"corpus=tin": [old_day]})
    assert site.spark.sql("set").collect() == properties
    (site.input / "corpus=tin/2.parquet").touch()
    with pytest.raises(VwsError, match=r"2\.parquet: it is not a Parquet file") as raised:
        run_job(site.spark, input=site.input, output=site.output)
    assert raised.value.report["status"] == 3
    with pytest.raises(VwsError, match="did you mean 'customize'"):
        run_job(site.spark, input=site.input, output=site.output, customise=True)


def test_the_folder_jobs_refuse_spark_connect(capsys):
    assert submit("segment", ["--input", "a", "--output", "b", "--master", "sc://127.0.0.1"]) == 2
    assert "Spark Connect" in capsys.readouterr().err


@pytest.mark.slow
def test_spark_submit_copes_with_its_default_heap_and_the_locale_of_cron(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    write(tmp_path / "in/corpus=báo chí/1.parquet", ["Việt Nam", "a" * (130 << 20)])
    job = Submitted("jobs/segment.py", "--input", tmp_path / "in", "--output", tmp_path / "out")
    job.finish()
    assert read(tmp_path / "out") == {"corpus=báo chí": [None, "Việt_Nam"]}
