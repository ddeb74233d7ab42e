"""The files that the settings name: the model, user words, candidate dictionaries and labelled text."""

from dataclasses import dataclass

from pyspark.sql import SparkSession

from vws_core import Dictionary, Model, VwsError
from vws_core.files import plain_stem
from vws_core.spark.files import Location, is_hidden
from vws_core.spark.settings import Settings


@dataclass(frozen=True)
class Resources:
    model: Model
    user_words: Dictionary
    candidates: dict[str, Dictionary]


def load_resources(spark: SparkSession, settings: Settings) -> Resources:
    model, user_words, candidates = None, Dictionary(), {}
    if settings.model:
        model = Model.from_bytes(Location.of(spark, settings.model).read_named(), settings.model)
    if settings.user_words:
        user_words = Dictionary.from_bytes(Location.of(spark, settings.user_words).read_named(), settings.user_words)
    if settings.dictionaries:
        for name, file in files_by_stem(Location.of(spark, settings.dictionaries), "dictionaries").items():
            candidates[name] = Dictionary.from_bytes(file.read_named(), name, str(file))
    for corpus, name in settings.pinned.items():
        if name not in candidates:
            raise VwsError(
                f"the corpus {corpus!r} is pinned to {name!r}, but the dictionaries are: "
                f"{', '.join(candidates) or 'none (give --dictionaries)'}"
            )
    return Resources(model or Model.bundled(), user_words, candidates)


def files_by_stem(place: Location, what: str) -> dict[str, Location]:
    """The files in a folder, or one file."""
    entries = [entry for entry in place.entries() if not entry.is_folder and not is_hidden(entry.name)]
    if not entries:
        raise VwsError(f"there are no {what} in {place}" if place.exists() else f"{place} does not exist")
    folder = place.parent if place.is_file() else place
    files: dict[str, Location] = {}
    for entry in entries:
        stem = plain_stem(entry.name)
        if stem in files:
            raise VwsError(f"{files[stem]} and {entry.name} would both be named {stem!r}")
        files[stem] = folder / entry.name
    return files
