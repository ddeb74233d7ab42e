"""Labelled text that dictionaries are checked against, as the columns `corpus` and `text`."""

from collections.abc import Collection
from dataclasses import replace
from itertools import product

from pyspark.sql import DataFrame, SparkSession

from vws_core import VwsError
from vws_core.formats.folders import is_hidden
from vws_core.formats.gold import parse_gold
from vws_core.spark.routing import ONLY_CORPUS
from vws_core.spark.segmenting.resources import files_by_stem
from vws_core.spark.segmenting.texts import read_texts
from vws_core.spark.settings import Settings
from vws_core.spark.storage import locate
from vws_core.spark.table import parquet


def read_gold(spark: SparkSession, settings: Settings) -> DataFrame:
    """Parquet is laid out like the input. Any other file is named after its corpus."""
    place = locate(spark, settings.gold)
    entries = place.entries() if place.is_file() else place.walk(lambda folder: not is_hidden(folder)).entries
    if any(entry.name.endswith(parquet.ENDING) for entry in entries):
        return read_texts(spark, replace(settings, input=settings.gold, partitions=()), lambda texts, _: texts)
    rows: list[tuple[str, str]] = []
    for stem, file in files_by_stem(place, "labelled files").items():
        corpora = {stem, ONLY_CORPUS} if place.is_file() else {stem}
        rows += product(corpora, parse_gold(file.read_named(), str(file)))
    return spark.createDataFrame(rows, "corpus string, text string")


def require_gold_for_some(corpora: Collection[str], gold: DataFrame) -> None:
    """Labels that belong to no corpus would otherwise be ignored in silence."""
    labelled = {row.corpus for row in gold.select("corpus").distinct().collect()}
    if corpora and labelled.isdisjoint(corpora):
        raise VwsError(
            f"the labelled text is for none of the corpora: name each file after its corpus, as in {min(corpora)}.txt"
        )
