"""Tables whose log says which of their files count. The others hold doubled and deleted rows."""

import json
from contextlib import suppress
from urllib.parse import unquote

from vws_core.errors import VwsError
from vws_core.spark.storage.location import Entry, Location, RefusedError, Tree

_LOG_FOLDERS = {"_delta_log": "a Delta", ".hoodie": "a Hudi"}
_ICEBERG = "an Iceberg"
_ICEBERG_LOG = "metadata"
_ICEBERG_DATA = "data"
_ICEBERG_ENDINGS = (".metadata.json", ".metadata.json.gz")
_STREAM_LOG = "_spark_metadata"
_COMPACT = ".compact"


class TableLogs:
    """Refuses Delta, Hudi and Iceberg tables above or below a folder, and follows the log of Spark's file sink."""

    def __init__(self, root: Location) -> None:
        self._root = root
        self._sinks: dict[str, Location] = {}  # by the path, from the root, of the files that each governs
        for folder in (root, *root.ancestors()):
            with suppress(RefusedError):  # The job need not be allowed to look above its input.
                self._look_at(folder)

    def _look_at(self, folder: Location) -> None:
        for name, kind in _LOG_FOLDERS.items():
            if (folder / name).exists():
                raise _refusal(folder, kind)
        if folder.name == _ICEBERG_DATA and folder.parent is not None:
            logs = (folder.parent / _ICEBERG_LOG).entries()
            if any(log.name.endswith(_ICEBERG_ENDINGS) for log in logs):
                raise _refusal(folder.parent, _ICEBERG)
        if (folder / _STREAM_LOG).exists():
            self._sinks.setdefault("", folder)

    def live_entries(self, tree: Tree) -> list[Entry]:
        """The tree's entries, but for the files that a log disowns."""
        for entry in tree.entries:
            folder, _, name = entry.name.rpartition("/")
            if name in _LOG_FOLDERS:
                raise _refusal(self._root / folder, _LOG_FOLDERS[name])
            if name.endswith(_ICEBERG_ENDINGS) and f"/{folder}".endswith(f"/{_ICEBERG_LOG}"):
                raise _refusal(self._root / folder.rpartition("/")[0], _ICEBERG)
            if name == _STREAM_LOG:
                self._sinks[f"{folder}/".lstrip("/")] = self._root / folder
        entries = tree.entries
        for prefix, sink in self._sinks.items():
            names = committed_files(sink)
            entries = [
                each for each in entries if not each.name.startswith(prefix) or each.name.split("/")[-1] in names
            ]
        return entries


def committed_files(sink: Location) -> set[str]:
    """The names of the files that Spark's file sink has committed, each of which is unique.

    Its log has a file for each batch: a version, and then a line of JSON for each data file. One that ends in .compact
    repeats all before it. Spark's own reader would find no files in a sink that has been moved.
    """
    log = sink / _STREAM_LOG
    batches = [entry.name for entry in log.entries() if entry.name.removesuffix(_COMPACT).isdecimal()]
    names = set()
    for batch in sorted(batches, key=lambda name: int(name.removesuffix(_COMPACT)), reverse=True):
        _, *lines = (log / batch).read().splitlines()
        names |= {unquote(json.loads(line)["path"].rpartition("/")[2]) for line in lines}
        if batch.endswith(_COMPACT):
            break
    return names


def _refusal(table: Location, kind: str) -> VwsError:
    return VwsError(
        f"{table} is {kind} table, whose folders also hold deleted rows; read it with Spark, and use "
        "vws_core.spark.CorpusSegmenter or vws_core.spark.segment on the DataFrame"
    )
