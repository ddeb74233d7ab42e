"""Checks that Spark gives what one machine does, and that it copes with many corpora and with junk."""

import os
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scripts.corpora import KINDS_OF_TEXT as CORPORA
from scripts.corpora import data_path, raw_text
from scripts.dictionary_choice.findings import Findings
from scripts.dictionary_choice.setup import Setup
from scripts.spark_jobs import Submitted
from vws_core import Dictionary
from vws_core.selection.choose import choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.request import Request

_LINES_OF_EACH_CORPUS = 20_000
_DICTIONARIES = 20
_FEW_CORPORA = 10
_MANY_CORPORA = 1000
_MOST_SLOWDOWN = 2
_ROWS_IN_GROUP = 50_000
_MILLION = 10**6
_TOKENS_IN_ROW = 100


def same_on_spark(setup: Setup) -> Findings:
    # The other checks run without PySpark.
    from vws_core.spark.choosing.distributed import choose_dictionaries
    from vws_core.spark.driver.session import start_session

    rows = [{"corpus": corpus, "text": line} for corpus in CORPORA for line in raw_text(corpus)[:_LINES_OF_EACH_CORPUS]]
    table = pa.Table.from_pylist(rows)
    request = Request(setup.seven, setup.model, customize=True)
    batch = CorpusRows(table["corpus"].combine_chunks(), table["text"])
    expected = choose([batch], request)
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    spark = start_session("dictionary choice", {"spark.master": "local[2]"})
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(table, Path(folder, "text.parquet"))
        for partitions in (1, 7):
            texts = spark.read.parquet(folder).repartition(partitions)
            actual = choose_dictionaries(texts, request)
            is_same = all(
                (actual[corpus].report, actual[corpus].word_list) == (choice.report, choice.word_list)
                for corpus, choice in expected.items()
            )
            yield f"{partitions} partitions give one machine's reports and word lists: {is_same}", is_same
    spark.stop()


def many_corpora(setup: Setup) -> Findings:
    texts = pa.array([line for corpus in CORPORA for line in raw_text(corpus)])
    seconds = {}
    for corpora, copies in ((_FEW_CORPORA, 1), (_MANY_CORPORA, 1), (_MANY_CORPORA, 4)):
        with tempfile.TemporaryDirectory() as folder:
            lists = _write_dictionaries(Path(folder, "lists"), list(setup.seven.values()))
            source = _write_corpora(Path(folder, "in"), texts, corpora, copies)
            arguments = ["--input", source, "--output", Path(folder, "out"), "--dictionaries", lists]
            seconds[corpora, copies] = Submitted("jobs/segment.py", *map(str, arguments)).finish().seconds
        size = f"{copies * texts.nbytes / _MILLION:.0f} MB"
        yield f"{corpora:,} corpora, {_DICTIONARIES} dictionaries, {size}: {seconds[corpora, copies]:.1f} s", None
    ratio = seconds[_MANY_CORPORA, 1] / seconds[_FEW_CORPORA, 1]
    times = _MANY_CORPORA // _FEW_CORPORA
    yield f"{times} times the corpora in the same bytes take {ratio:.2f} times as long", ratio <= _MOST_SLOWDOWN


def _write_dictionaries(folder: Path, real: list[Dictionary]) -> Path:
    """The real lists, then every second word of each, then every third."""
    folder.mkdir()
    for number in range(_DICTIONARIES):
        skipped, which = divmod(number, len(real))
        words = real[which].words[skipped :: skipped + 1]
        (folder / f"{number}.txt").write_text("\n".join(words), "utf-8")
    return folder


def _write_corpora(folder: Path, texts: pa.Array, corpora: int, copies: int) -> Path:
    folder.mkdir()
    corpus_of_row = np.arange(len(texts)) * corpora // len(texts)
    for copy in range(copies):
        names = ((corpus_of_row + copy) % corpora).astype(str)
        pq.write_table(pa.table({"corpus": names, "text": texts}), folder / f"{copy}.parquet", _ROWS_IN_GROUP)
    return folder


def junk_tokens(setup: Setup) -> Findings:
    for millions in (1, 50):
        with tempfile.TemporaryDirectory() as folder:
            source = _write_junk(Path(folder, "in"), millions)
            lists = data_path("dictionaries")
            job = Submitted("jobs/rank.py", "--input", source, "--output", folder, "--dictionaries", lists)
            usage = job.finish()
        memory = f"driver {usage.driver_bytes >> 20} MB, largest worker {usage.worker_bytes >> 20} MB"
        is_exact = f"{millions * _MILLION:,} distinct" in job.log
        yield f"{millions} million distinct tokens, counted exactly: {memory}, {usage.seconds:.0f} s", is_exact


def _write_junk(folder: Path, millions: int) -> Path:
    folder.mkdir()
    for part in range(millions):
        numbers = pa.array(part * _MILLION + np.arange(_MILLION)).cast(pa.string())
        rows = pa.ListArray.from_arrays(np.arange(0, _MILLION + 1, _TOKENS_IN_ROW), numbers)
        pq.write_table(pa.table({"text": pc.binary_join(rows, " x")}), folder / f"{part}.parquet")
    return folder
