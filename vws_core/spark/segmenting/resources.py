"""The files that the settings name: the model, user words and candidate dictionaries."""

from dataclasses import dataclass

from pyspark.sql import SparkSession

from vws_core import Dictionary, Model, VwsError
from vws_core.formats.files import plain_stem
from vws_core.formats.folders import names_by_stem
from vws_core.selection.request import Request
from vws_core.spark.settings import Settings
from vws_core.spark.storage import locate
from vws_core.spark.storage.location import Location


@dataclass(frozen=True)
class Resources:
    model: Model
    model_file: bytes  # empty for the bundled model
    user_words: Dictionary
    candidates: dict[str, Dictionary]

    def request(self, settings: Settings) -> Request:
        """The selection that these settings ask for."""
        return Request(
            self.candidates, self.model, settings.algorithm, settings.select, settings.customize, settings.pinned
        )


def load_resources(spark: SparkSession, settings: Settings) -> Resources:
    model_file = locate(spark, settings.model).read_named() if settings.model else b""
    model = Model.from_bytes(model_file, settings.model) if settings.model else Model.bundled()
    user_words = Dictionary()
    candidates = {}
    if settings.user_words:
        user_words = Dictionary.from_bytes(locate(spark, settings.user_words).read_named(), settings.user_words)
    if settings.dictionaries:
        for name, file in files_by_stem(locate(spark, settings.dictionaries), "dictionaries").items():
            candidates[name] = Dictionary.from_bytes(file.read_named(), name, str(file))
    resources = Resources(model, model_file, user_words, candidates)
    resources.request(settings).require_pins_offered()
    return resources


def files_by_stem(place: Location, what: str) -> dict[str, Location]:
    """The files in a folder, or one file."""
    if place.is_file():
        return {plain_stem(place.name): place}
    if not place.exists():
        raise VwsError(f"{place} does not exist")
    names = (entry.name for entry in place.entries() if not entry.is_folder)
    return {stem: place / name for stem, name in names_by_stem(names, str(place), what).items()}
