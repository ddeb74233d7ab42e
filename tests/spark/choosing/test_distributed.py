import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from chispa import assert_df_equality

from scripts.sample import SAMPLE
from scripts.spark_jobs import Submitted
from tests.spark.tables import TEXT, write
from vws_core import Dictionary, VwsError
from vws_core.selection.choose import choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.request import Request
from vws_core.spark import ranking
from vws_core.spark.choosing.distributed import choose_dictionaries

CANDIDATES = {file.stem: Dictionary.load(file) for file in (SAMPLE / "dictionaries").iterdir()}
ROWS = [(file.stem, line) for file in (SAMPLE / "corpora").iterdir() for line in file.read_text("utf-8").splitlines()]
SCHEMA = "corpus string, text string"


def batch_of(rows, is_labelled=False):
    return CorpusRows(*map(pa.array, zip(*rows, strict=True)), is_labelled)


@pytest.mark.parametrize("partitions", [1, 5])
def test_spark_gives_one_machines_reports_and_word_lists(spark, partitions):
    rows = [*ROWS, ("health", None), ("blank", " ")]
    gold = [("health", "Bệnh_nhân bị nhồi_máu_cơ_tim ."), ("absent", "Học_sinh")]
    texts = spark.createDataFrame(rows, SCHEMA).repartition(partitions)
    request = Request(CANDIDATES, customize=True)
    rows_read = []
    actual = choose_dictionaries(texts, request, spark.createDataFrame(gold, SCHEMA), check_rows=rows_read.append)
    assert rows_read == [len(rows)]
    expected = choose([batch_of(rows), batch_of(gold, True)], request)
    assert {corpus: choice.name for corpus, choice in actual.items()} == {
        "computing": "software",
        "cooking": "dishes",
        "health": "medicine",
    }
    for corpus, choice in expected.items():
        assert (actual[corpus].report, actual[corpus].word_list) == (choice.report, choice.word_list)


def test_invalid_text_is_counted_around_and_no_text_gives_no_choice(spark):
    texts = spark.sql("SELECT 'a' corpus, concat('xin ', cast(X'FF' AS string), ' chào') text")
    assert choose_dictionaries(texts, Request(CANDIDATES))["a"].report["statistics"]["syllables"] == 2
    assert choose_dictionaries(texts.limit(0), Request(CANDIDATES)) == {}


def test_raw_text_is_refused_as_labelled_text(spark):
    texts = spark.createDataFrame([("news", TEXT)], SCHEMA)
    with pytest.raises(VwsError, match="labelled text for news joins no syllables"):
        choose_dictionaries(texts, Request(CANDIDATES), gold=texts)


def test_saving_sets_replaces_only_the_corpora_just_counted(spark, tmp_path):
    def save(*rows):
        choose_dictionaries(spark.createDataFrame(rows, SCHEMA), Request({}), save_sets=str(tmp_path))

    save(("a/b", "Sinh viên, sinh viên."), ("c", "Cũ."))
    save(("c", "mới"))
    expected = [
        ("sinh", 2, "syllables", "a/b"),
        ("viên", 2, "syllables", "a/b"),
        ("sinh viên", 2, "words", "a/b"),
        ("mới", 1, "syllables", "c"),
    ]
    assert_df_equality(
        spark.read.parquet(str(tmp_path)),
        spark.createDataFrame(expected, "text string, count long, set string, corpus string"),
        ignore_row_order=True,
    )


def test_the_ranking_job_writes_its_reports_and_nothing_else(spark, tmp_path, capsys):
    source, target = tmp_path / "in", tmp_path / "out"
    pq.write_to_dataset(pa.table(list(zip(*ROWS, strict=True)), ["corpus", "text"]), source, ["corpus"])
    flags = ["--input", str(source), "--dictionaries", str(SAMPLE / "dictionaries"), "--output"]
    assert ranking.submit([*flags, str(target)]) == 0
    assert "Choice: dishes." in capsys.readouterr().out
    assert sorted(file.name for file in target.rglob("*.*")) == ["ranking.html", "ranking.json"]
    report = json.loads((target / "_vws/ranking.json").read_bytes())
    assert report["corpora"]["health"]["dictionary"] == "medicine"
    assert ranking.submit([*flags, str(source / "report")]) == 2


@pytest.mark.slow
def test_customised_lists_past_the_drivers_limit_are_refused_with_the_way_out(tmp_path):
    write(tmp_path / "in/1.parquet", [TEXT] * 8, corpus=list("abcdefgh"))
    flags = ["--input", tmp_path / "in", "--output", tmp_path / "out", "--customize", "--algorithm", "mm"]
    job = Submitted(
        "jobs/segment.py", *flags, spark=["--master", "local[2]", "--conf", "spark.driver.maxResultSize=1m"]
    )
    assert job.process.wait() == 2
    assert "customise fewer corpora" in job.log
