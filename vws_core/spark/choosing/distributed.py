"""A dictionary for each corpus, from one pass over them all. `selection.local` is its twin on one machine."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame

from vws_core.errors import VwsError
from vws_core.selection.choose import Choice, decide, require_labels
from vws_core.selection.count.totals import total_by_corpus
from vws_core.selection.request import Request
from vws_core.spark.choosing.statistics import reduce_by_corpus, survey_texts, unpack, write_sets
from vws_core.spark.storage.hadoop import cause_of

_VERDICTS = "corpus string, report string, word_list binary"
_RESULT_LIMIT = "spark.driver.maxResultSize"


def choose_dictionaries(
    texts: DataFrame,
    request: Request,
    gold: DataFrame | None = None,
    save_sets: str = "",
    check_rows: Callable[[int], None] | None = None,
) -> dict[str, Choice]:
    """`texts` and `gold` have the columns `corpus` and `text`. A corpus with no syllables gets no choice.

    `check_rows` is given the number of rows of `texts` that were read, before anything is saved.
    """
    shared = texts.sparkSession.sparkContext.broadcast(replace(request, saves_sets=bool(save_sets)))

    def decide_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows_read: list[int] = []
        for shard in unpack(batches, rows_read):
            for summary in total_by_corpus(shard):
                report, word_list = decide(summary, shared.value)
                columns = [summary.name], [json.dumps(report)], pa.array([word_list], pa.binary())
                yield pa.record_batch(list(columns), ["corpus", "report", "word_list"])
        columns = pa.nulls(1, pa.string()), [json.dumps(sum(rows_read))], pa.nulls(1, pa.binary())
        yield pa.record_batch(list(columns), ["corpus", "report", "word_list"])

    parcels = survey_texts(texts, gold, shared)
    try:
        if save_sets:
            parcels.persist()
        results = reduce_by_corpus(parcels, shared).mapInArrow(decide_partition, _VERDICTS).collect()
        verdicts = [result for result in results if result.corpus is not None]
        if check_rows is not None:
            check_rows(sum(int(result.report) for result in results if result.corpus is None))
        if save_sets:
            write_sets(parcels, [verdict.corpus for verdict in verdicts], save_sets)
    except (PySparkException, Py4JJavaError) as error:
        if request.customize and _RESULT_LIMIT in (cause := cause_of(error)):
            raise VwsError(
                f"the customised word lists are too large for the driver ({cause}); customise fewer corpora in a "
                "run, with --partitions, or raise that property and the driver's memory"
            ) from None
        raise
    finally:
        parcels.unpersist()
        shared.destroy()
    choices = {
        corpus: Choice.of(json.loads(report), None if words is None else bytes(words), request.candidates)
        for corpus, report, words in sorted(verdicts)
    }
    for corpus, choice in choices.items():
        require_labels(corpus, choice.report)
    return choices
