import re
from pathlib import Path

import pyarrow as pa
import pytest
from chispa import assert_df_equality
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import CountVectorizer
from pyspark.sql import functions as F

from tests.spark.tables import TEXT, write, write_words
from vws_core import Model, Segmenter, VwsError
from vws_core.spark import WordSegmenter, register, segment, words

TEXTS = [TEXT, "", None, "Uống trà sữa nướng."]
MINE = Segmenter(user_words=["trà sữa nướng"])


@pytest.fixture
def texts(spark):
    return spark.createDataFrame([(text,) for text in TEXTS], "text string")


def expected(spark, segmenter, style="inline"):
    rows = [(None, None) if t is None else (segmenter.segment(t, style=style), segmenter.words(t)) for t in TEXTS]
    return spark.createDataFrame(rows, "segmented string, words array<string>")


def test_column_functions_equal_the_library(spark, texts):
    assert_df_equality(texts.select(segment("text"), words(F.col("text"))), expected(spark, Segmenter()))
    mine = texts.select(segment("text", MINE, style="tokens"), words("text", MINE))
    assert_df_equality(mine, expected(spark, MINE, "tokens"))


def test_sql_functions_equal_the_library(spark, texts):
    register(spark, MINE)
    found = spark.sql("select vws_segment(text) segmented, vws_words(text) words from {texts}", texts=texts)
    assert_df_equality(found, expected(spark, MINE))
    assert tuple(spark.sql("select vws_segment(null), vws_words(null)").first()) == (None, None)


def test_invalid_utf8_passes_through_without_failing_the_task(spark, tmp_path):
    write(tmp_path / "1.parquet", pa.array(["Việt Nam ".encode() + b"\xff"], pa.binary()).view(pa.string()))
    found = spark.read.parquet(str(tmp_path)).select(F.hex(segment("text")), F.size(words("text"))).first()
    assert tuple(found) == ("Việt_Nam ".encode().hex().upper() + "FF", 2)


def test_functions_and_the_stage_work_on_a_stream(spark, tmp_path):
    write(tmp_path / "in/1.parquet", TEXTS)
    stream = spark.readStream.schema("text string").parquet(str(tmp_path / "in"))
    stream = WordSegmenter().transform(stream).select("segmented", words("text"))
    writer = stream.writeStream.trigger(availableNow=True).option("checkpointLocation", str(tmp_path / "c"))
    writer.start(str(tmp_path / "out")).awaitTermination()
    assert_df_equality(spark.read.parquet(str(tmp_path / "out")), expected(spark, Segmenter()))


def test_a_saved_pipeline_carries_its_model_and_dictionary(texts, tmp_path):
    dictionary, model = tmp_path / "odd.txt", tmp_path / "my.model"
    write_words(dictionary, "đến trường")
    model.write_bytes(Model.bundled().to_bytes())
    stage = WordSegmenter(outputCol="words", asWords=True, algorithm="mm", userWords=["trà sữa nướng"])
    stage.setParams(dictionary=dictionary, model=model)
    texts = texts.dropna()
    fitted = Pipeline(stages=[stage, CountVectorizer(inputCol="words", outputCol="counts")]).fit(texts)
    fitted.save(str(tmp_path / "saved"))
    dictionary.unlink()
    model.unlink()

    loaded = PipelineModel.load(str(tmp_path / "saved"))

    assert {"đến trường", "trà sữa nướng", "xe"} <= set(loaded.stages[1].vocabulary)
    assert loaded.transform(texts).collect() == fitted.transform(texts).collect()


def test_mistakes_are_named_on_the_driver(texts):
    with pytest.raises(VwsError, match="style is 'spaced'"):
        segment("text", style="spaced")
    with pytest.raises(VwsError, match="no parameter 'inputcol'"):
        WordSegmenter(inputcol="text")
    with pytest.raises(VwsError, match="'text' already exists"):
        WordSegmenter(outputCol="text").transform(texts)


def test_the_manuals_examples_run(spark, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    manual = Path("docs/spark-library.md").read_text(encoding="utf-8")
    examples, names = re.findall(r"```python\n(.*?)```", manual, re.DOTALL), {}
    for example in examples:
        exec(example, names)
    assert {"row", "fitted"} <= names.keys()
