"""What a release stored must keep opening. Never write a released-* folder again; add one for a new format.

In released-0.1.0, the batch job published corpus a and saved its sets, and then the stream added corpus b.
In released-0.2.0, the batch job published the ids 1 and 2 with a customised list, and the stream added 3 to 6. Then
the file of 3 was deleted, and a batch run that took 7 was killed just after its commit.
"""

import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.ml import PipelineModel

from tests.spark.tables import read, stamps, write
from vws_core.spark.segmenting.streaming import run_stream

RELEASED = Path(__file__).with_name("released-0.1.0")
MODEL = Path(__file__).parents[1] / "format-1.model.xz"


def restore(site, released):
    shutil.copytree(released, site.folder, dirs_exist_ok=True)
    for file in site.input.rglob("*.parquet"):
        os.utime(file, (1e9, 1e9))  # As the state has it. Git keeps no times.
    seen_files = site.folder / "checkpoint/sources/0/0"
    seen_files.write_text(seen_files.read_text().replace("FOLDER", site.folder.as_uri()))
    return {"dictionaries": str(site.dictionaries), "model": str(MODEL), "algorithm": "mm", "select": "rsor"}


@pytest.fixture
def settings(site):
    return restore(site, RELEASED)


def fields(report, path=()):
    inner = report.items() if isinstance(report, dict) else ()
    return {path}.union(*(fields(value, (*path, key)) for key, value in inner))


def test_an_output_needs_no_work_and_its_report_keeps_every_field(site, settings):
    released = site.report
    released["partitions"]["processed"].clear()
    assert not site.run(**settings).processed
    assert fields(released) <= fields(site.report)
    assert json.loads((site.output / "_vws/state.json").read_bytes())["choices"].keys() == {"a", "b"}


def test_a_stream_goes_on_from_its_checkpoint_with_the_stored_dictionary(site, settings):
    (site.dictionaries / "sea.txt").unlink()
    published = stamps(site.output / "corpus=b")
    write(site.input / "corpus=b/2.parquet", ["cá thu lúa nước"])
    checkpoint = site.folder / "checkpoint"

    run_stream(site.spark, site.settings(**settings, checkpoint=str(checkpoint), trigger="available-now"))

    assert read(site.output) == {"corpus=a": ["lúa_nước ngô_khoai"], "corpus=b": ["cá_thu lúa nước", "cá_thu tôm_hùm"]}
    assert published.items() < stamps(site.output).items()
    assert (checkpoint / "sources/0/1").read_text().count(".parquet") == 1


def test_saved_sets_read_as_one_table_with_new_ones(site, settings):
    write(site.input / "corpus=c/1.parquet", ["cá cá"])
    site.run(**settings, save_sets=str(site.folder / "sets"))
    rows = pq.read_table(site.folder / "sets/set=syllables").to_pylist()
    assert sorted((row["corpus"], row["text"], row["count"]) for row in rows) == [
        *(("a", syllable, 1) for syllable in ("khoai", "lúa", "ngô", "nước")),
        ("c", "cá", 2),
    ]


def test_a_saved_pipeline_loads_with_its_parameters_and_dictionary(spark):
    texts = spark.createDataFrame([("cá thu xe đạp trà sữa nướng",)], "text string")
    row = PipelineModel.load(str(RELEASED / "pipeline")).transform(texts).first()
    assert row.words == ["cá thu", "xe", "đạp", "trà sữa nướng"]


def test_a_killed_run_of_0_2_0_is_finished_and_its_rows_come_under_the_new_rule(site):
    settings = restore(site, RELEASED.with_name("released-0.2.0")) | {"customize": True}
    expected = {"corpus=batch": [1, 2, 7], "corpus=stream": [3, 4, 5, 6]}

    report = site.run(**settings)

    assert not report.processed and not report.failures
    assert read(site.output, "id") == expected
    assert report.rows_without_input == {"corpus=stream": 1}
    assert not (site.folder / ".out.vws-work").exists()

    files = sorted((site.input / "corpus=stream").iterdir())
    pq.write_table(pa.concat_tables(pq.ParquetFile(file).read() for file in files), files[0].with_name("all.parquet"))
    for file in (*files, site.input / "corpus=batch/a.parquet"):
        file.unlink()
    assert not site.drain(**settings).processed
    assert len(site.run(**settings, force=True).processed) == 2
    assert read(site.output, "id") == expected
    assert read(site.output)["corpus=stream"][0] == "lúa_nước ngô_khoai 3"
