"""A dictionary for each corpus, from one pass over them all."""

import json
from collections.abc import Iterable, Iterator, Mapping

import pyarrow as pa
from pyspark.sql import DataFrame

from vws_core import Dictionary, Model
from vws_core.selection.choice import Choice, Verdict, decide
from vws_core.selection.request import Request
from vws_core.selection.summary import summarise
from vws_core.spark.statistics import reduce_by_corpus, survey_texts, unpack


def choose_dictionaries(
    texts: DataFrame,
    candidates: Mapping[str, Dictionary],
    *,
    model: Model,
    algorithm: str,
    select: str,
    customize: bool,
    pinned: Mapping[str, str],
    gold: DataFrame | None = None,
    save_sets: str | None = None,
) -> dict[str, Choice]:
    """`texts` and `gold` have the columns `corpus` and `text`. A corpus with no syllables gets no choice."""
    request = Request(dict(candidates), model, algorithm, select, customize, dict(pinned), bool(save_sets))
    shared = texts.sparkSession.sparkContext.broadcast(request)

    def decide_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for shard in unpack(batches):
            for summary in summarise(shard):
                verdict = json.dumps(vars(decide(summary, shared.value)))
                yield pa.record_batch({"corpus": [summary.name], "verdict": [verdict]})

    try:
        summaries = reduce_by_corpus(survey_texts(texts, gold, shared), shared)
        rows = summaries.mapInArrow(decide_partition, "corpus string, verdict string").collect()
    finally:
        shared.destroy()
    return {corpus: Verdict(**json.loads(verdict)).choice(request) for corpus, verdict in sorted(rows)}
