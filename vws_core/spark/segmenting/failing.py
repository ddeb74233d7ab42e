"""The status and the message for each way in which a job can fail."""

from py4j.protocol import Py4JError, Py4JNetworkError
from pyspark.errors import PySparkException, PythonException

from vws_core.errors import VwsError
from vws_core.spark import status
from vws_core.spark.storage.hadoop import cause_of
from vws_core.spark.storage.location import StorageError
from vws_core.spark.table.lease import OutputBusyError
from vws_core.spark.table.listing import NoDataError
from vws_core.spark.table.passes import MiscountError

EXPECTED_ERRORS = (VwsError, PySparkException, Py4JError, ConnectionError, MiscountError)
_JVM_GONE = "the JVM has stopped"


def status_of(error: Exception) -> int:
    if isinstance(error, OutputBusyError):
        return status.BUSY
    if isinstance(error, NoDataError):
        return status.NO_DATA
    if isinstance(error, VwsError) and not isinstance(error, StorageError):
        return status.REFUSED
    return status.CRASHED


def message_of(error: Exception) -> str:
    if isinstance(error, VwsError):
        return str(error)
    hint = "For Spark's log, add --conf spark.log.level=WARN"
    if is_out_of_memory(error):
        hint = "Raise --executor-memory, or in local mode --driver-memory"
    return f"Spark failed: {_cause(error)}\nPublished partitions are intact. {hint}."


def is_out_of_memory(error: Exception) -> bool:
    return "OutOfMemoryError" in _text(error)


def _cause(error: Exception) -> str:
    if isinstance(error, ConnectionError | Py4JNetworkError):
        return _JVM_GONE
    try:
        return _text(error).strip() if isinstance(error, PythonException) else cause_of(error)
    except (Py4JError, OSError):
        return _JVM_GONE


def _text(error: Exception) -> str:
    try:
        return str(error)
    except (Py4JError, OSError):  # Only the JVM could tell.
        return ""
