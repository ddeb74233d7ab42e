"""The steps that Spark spreads over executors, on one machine."""

from collections.abc import Iterable

from .choice import Choice, decide
from .request import Request
from .summary import reduce_shards, summarise
from .survey import Batch, survey


def choose(batches: Iterable[Batch], request: Request) -> dict[str, Choice]:
    """A choice for each corpus that has syllables. Memory grows with the vocabulary, not with the text."""
    summaries = summarise(reduce_shards([survey(batches, request)], request))
    return {summary.name: Choice.of(*decide(summary, request), request.candidates) for summary in summaries}
