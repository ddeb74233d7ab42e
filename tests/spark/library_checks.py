"""What must hold of `CorpusSegmenter` on any session. Run as a script, it checks the library on a Connect server."""

import sys
from pathlib import Path

import pyarrow as pa

from scripts.sample import SAMPLE
from vws_core import Dictionary, Segmenter
from vws_core.selection.choose import choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.request import Request

LISTS = SAMPLE / "dictionaries"
ROWS = [(file.stem, line) for file in (SAMPLE / "corpora").iterdir() for line in file.read_text("utf-8").splitlines()]
ROWS.sort(key=lambda row: len(row[1]))  # So that the corpora are mixed.
SCHEMA = "corpus string, text string"


def check_the_estimator(spark, folder):
    from vws_core.spark import CorpusSegmenter, CorpusSegmenterModel

    frame = spark.createDataFrame(ROWS, SCHEMA).coalesce(2)
    CorpusSegmenter(dictionaries=LISTS.as_uri(), customize=True).fit(frame).write().overwrite().save(str(folder))
    model = CorpusSegmenterModel.load(str(folder))

    request = Request({file.stem: Dictionary.load(file) for file in sorted(LISTS.iterdir())}, customize=True)
    expected = choose([CorpusRows(*map(pa.array, zip(*ROWS, strict=True)))], request)
    assert model.choices == {"computing": "software", "cooking": "dishes", "health": "medicine"}
    assert model.report == {corpus: choice.report for corpus, choice in expected.items()}
    assert model.wordLists == {corpus: choice.word_list.decode() for corpus, choice in expected.items()}

    rows = [*ROWS, ("unseen", ROWS[-1][1]), (None, ROWS[-1][1]), ("health", None)]
    segmenters = {corpus: Segmenter(dictionary=choice.dictionary) for corpus, choice in expected.items()}
    segmented = [text and segmenters.get(corpus, Segmenter()).segment(text) for corpus, text in rows]
    assert segmented != Segmenter().segment_batch([text for _, text in rows])
    assert [row.segmented for row in model.transform(spark.createDataFrame(rows, SCHEMA)).collect()] == segmented


def check_on_connect(address, folder):
    from pyspark.sql import SparkSession

    from vws_core.spark import WordSegmenter, register, words

    spark = SparkSession.builder.remote(address).getOrCreate()
    (folder / "old/metadata").mkdir(parents=True)
    check_the_estimator(spark, folder / "old")
    register(spark, Segmenter(user_words=["trà sữa nướng"]))
    texts = spark.sql("select 'trà sữa nướng' text, vws_segment('trà sữa nướng') sql")
    (folder / "mine.txt").write_text("trà sữa", "utf-8")
    stage = WordSegmenter(algorithm="mm", dictionary=folder / "mine.txt")
    row = stage.transform(texts).withColumn("words", words("text", Segmenter("mm", ["sữa nướng"]))).first()
    assert tuple(row)[1:] == ("trà_sữa_nướng", "trà_sữa nướng", ["trà", "sữa nướng"])
    assert not [name for name in sys.modules if name.startswith("vws_core.spark.") and "storage" in name]


if __name__ == "__main__":
    check_on_connect(sys.argv[1], Path(sys.argv[2]))
