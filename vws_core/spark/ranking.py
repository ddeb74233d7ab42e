"""The job that ranks dictionaries for every corpus, and segments nothing."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

import click

from vws_core import __version__
from vws_core.errors import VwsError
from vws_core.spark import status
from vws_core.spark.launch import run_command
from vws_core.spark.settings import Settings

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_ABOUT = "Rank the candidate dictionaries for each corpus, or save the corpora's sets, without segmenting."
_FLAGS = (
    *("input", "output", "dictionaries", "config", "text_column", "corpus_column", "algorithm", "model"),
    *("select", "gold", "save_sets", "partitions", "master", "conf"),
)
_MOST_PRINTED = 40


def submit(argv: Sequence[str]) -> int:
    return run_command("jobs/rank.py", _ABOUT, _FLAGS, run_ranking, argv)


def run_ranking(spark: "SparkSession", settings: Settings) -> int:
    from vws_core.selection.report.page import report_files
    from vws_core.selection.report.terminal import describe
    from vws_core.spark.choosing.distributed import choose_dictionaries
    from vws_core.spark.segmenting.gold import read_gold, require_gold_for_some
    from vws_core.spark.segmenting.resources import load_resources
    from vws_core.spark.segmenting.session import configured
    from vws_core.spark.segmenting.texts import read_texts
    from vws_core.spark.storage import locate

    if not settings.save_sets:
        settings.require("dictionaries")
    source = locate(spark, settings.input)
    folder = locate(spark, settings.output)
    for written in filter(None, (settings.output, settings.save_sets)):
        if source.contains(locate(spark, written)):
            raise VwsError(f"{written} is inside the input; choose a folder outside it")
    request = replace(load_resources(spark, settings).request(settings), customize=False)
    with configured(spark):
        gold = read_gold(spark, settings) if settings.gold else None
        choices = read_texts(
            spark, settings, lambda texts, check: choose_dictionaries(texts, request, gold, settings.save_sets, check)
        )
    if not choices:
        raise VwsError(f"{settings.input} holds no text")
    if gold is not None:
        require_gold_for_some(choices, gold)

    corpora = {name: choice.report for name, choice in choices.items()}
    # Where no reader of a table looks, in case the settings are the nightly job's.
    for suffix, content in report_files({"version": __version__, "settings": asdict(settings), "corpora": corpora}):
        (folder / f"_vws/ranking{suffix}").write(content)
    for name in list(corpora)[:_MOST_PRINTED]:
        click.echo(f"Corpus {name!r}\n{describe(corpora[name])}\n")
    click.echo(f"Report on {len(corpora):,} in all: {folder}/_vws/ranking.html")
    return status.SUCCESS
