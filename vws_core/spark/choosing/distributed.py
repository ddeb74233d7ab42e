"""A dictionary for each corpus, from one pass over them all. `selection.choose` is its twin on one machine."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import pyarrow as pa
from pyspark.sql import DataFrame, Row

from vws_core.errors import VwsError
from vws_core.selection.choose import Choice, decide, require_labels
from vws_core.selection.count.totals import total_by_corpus
from vws_core.selection.request import Request
from vws_core.spark.choosing.statistics import count_texts, reduce_by_corpus, unpack, write_sets
from vws_core.spark.shipping import ship

_VERDICTS = "corpus string, rows long, report string, word_list binary"
_VERDICT_SCHEMA = pa.schema(
    {"corpus": pa.string(), "rows": pa.int64(), "report": pa.string(), "word_list": pa.binary()}
)
_RESULT_LIMIT = "spark.driver.maxResultSize"


def choose_dictionaries(
    texts: DataFrame,
    request: Request,
    gold: DataFrame | None = None,
    save_sets: str = "",
    check_rows: Callable[[int], None] | None = None,
) -> dict[str, Choice]:
    """`texts` and `gold` have the columns `corpus` and `text`. A corpus with no syllables gets no choice.

    `check_rows` is given the number of rows of `texts` that were read, before anything is saved. Counts travel with
    the data, so a task that runs twice counts once.
    """
    shared = ship(texts.sparkSession, replace(request, saves_sets=bool(save_sets)))

    def decide_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for shard in unpack(batches):
            for totals in total_by_corpus(shard, shared.value):
                verdict: dict[str, object] = {"corpus": totals.name, "rows": totals.rows}
                if totals.lines:
                    report, word_list = decide(totals, shared.value)
                    verdict |= {"report": json.dumps(report), "word_list": word_list}
                yield pa.RecordBatch.from_pylist([verdict], _VERDICT_SCHEMA)

    parcels = count_texts(texts, gold, shared)
    try:
        if save_sets:
            parcels.persist()
        reduced = reduce_by_corpus(parcels, shared, request.customize)
        verdicts = _collect(reduced.mapInArrow(decide_partition, _VERDICTS), request)
        if check_rows is not None:
            check_rows(sum(verdict.rows for verdict in verdicts))
        verdicts = sorted(verdict for verdict in verdicts if verdict.report is not None)
        if save_sets:
            write_sets(parcels, [verdict.corpus for verdict in verdicts], save_sets)
    finally:
        if save_sets:
            parcels.unpersist()
        shared.destroy()
    choices = {}
    for corpus, _, report, word_list in verdicts:
        choices[corpus] = Choice.of(json.loads(report), word_list and bytes(word_list), request.candidates)
        require_labels(corpus, choices[corpus].report)
    return choices


def _collect(verdicts: DataFrame, request: Request) -> list[Row]:
    try:
        return verdicts.collect()
    except Exception as error:  # Classic Spark and Spark Connect share no class for this failure.
        if request.customize and _RESULT_LIMIT in str(error):
            raise VwsError(
                f"the customised word lists are larger than {_RESULT_LIMIT}; customise fewer corpora in a run, "
                "in the job with --partitions, or raise that property and the driver's memory"
            ) from None
        raise
