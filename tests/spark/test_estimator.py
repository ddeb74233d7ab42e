import pytest
from pyspark.ml import Pipeline, PipelineModel

from tests.spark.library_checks import LISTS, ROWS, SCHEMA, check_the_estimator
from tests.spark.tables import write, write_words
from vws_core import Dictionary, VwsError
from vws_core.spark import CorpusSegmenter


def test_it_gives_one_machines_choices_and_lists_and_saves_them(spark, tmp_path):
    check_the_estimator(spark, tmp_path / "saved")


def test_a_saved_pipeline_carries_its_candidates_and_its_model_takes_a_stream(spark, tmp_path):
    write_words(tmp_path / "lists/odd.txt", "đến trường")
    stage = CorpusSegmenter(dictionaries=tmp_path / "lists", pinned={"all": "odd"}, algorithm="mm", asWords=True)
    Pipeline(stages=[stage]).save(str(tmp_path / "unfitted"))
    (tmp_path / "lists/odd.txt").unlink()
    write(tmp_path / "in/1.parquet", ["Học sinh đến trường"])
    Pipeline.load(str(tmp_path / "unfitted")).fit(spark.read.parquet(str(tmp_path / "in"))).save(str(tmp_path / "fit"))

    stream = spark.readStream.schema("text string").parquet(str(tmp_path / "in"))
    writer = PipelineModel.load(str(tmp_path / "fit")).transform(stream).writeStream.trigger(availableNow=True)
    writer.option("checkpointLocation", str(tmp_path / "c")).start(str(tmp_path / "out")).awaitTermination()
    assert spark.read.parquet(str(tmp_path / "out")).first().segmented == ["Học", "sinh", "đến trường"]
    with pytest.raises(VwsError, match="fit needs a batch"):
        CorpusSegmenter().fit(stream)


def test_a_reviewed_list_keeps_its_edits(spark, tmp_path):
    (tmp_path / "all.txt").write_text("# --- Added ---\n# sinh viên\t1\nchè khúc bạch\n", "utf-8")
    frame = spark.createDataFrame([("Sinh viên đọc lịch sử.",)], "text string").coalesce(1)
    listed = CorpusSegmenter(customize=True, editedLists=tmp_path).fit(frame).wordLists["all"]
    assert set(Dictionary.from_bytes(listed.encode())) == {"chè khúc bạch", "lịch sử"}


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"corpusCol": "site"}, "no corpus column 'site'"),
        ({"select": "best"}, "select is 'best'"),
        ({"dictionaries": LISTS, "pinned": {"health": "sport"}}, "pinned to 'sport'"),
        ({"dictionaries": LISTS / "absent"}, "cannot read"),
        ({"editedLists": LISTS}, "needs customize"),
    ],
)
def test_mistakes_are_named_before_any_text_is_read(spark, params, message):
    with pytest.raises(VwsError, match=message):
        CorpusSegmenter(**params).fit(spark.createDataFrame(ROWS, SCHEMA))
