"""Starting Spark the same way under spark-submit, the vws command and the tests."""

import os
import shutil
import sys
import threading
import time
import warnings
from collections.abc import Mapping
from typing import Any

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from vws_core.errors import VwsError

_PROGRESS_BAR = "spark.ui.showConsoleProgress"
_PANDAS_WARNING = "PySpark does not yet fully support pandas"

# Each gives way to the user's own --conf or spark-defaults.conf.
_DEFAULTS = {
    "spark.log.level": "OFF",
    "spark.executorEnv.PYTHONWARNINGS": f"ignore:{_PANDAS_WARNING}",
    # Spark runs one worker a core, so a worker's libraries must not start a thread a core.
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.NUMBA_NUM_THREADS": "1",
    # Rows may be whole books: bound each buffer that Spark counts in rows.
    "spark.sql.parquet.columnarReaderBatchSize": "64",
    "spark.sql.execution.arrow.maxBytesPerBatch": str(16 << 20),
    # Spares each task a sort of all its rows by partition.
    "spark.sql.maxConcurrentOutputFileWriters": "8",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.int96RebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.int96RebaseModeInWrite": "CORRECTED",
}
_LOCAL_DEFAULTS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    # On one machine, starting a Spark job to list files costs more than listing them.
    "spark.sql.sources.parallelPartitionDiscovery.threshold": "1000000",
}
_OF_ONE_START = ("spark.app.id", "spark.app.startTime", "spark.driver.port", "spark.executor.id")


def start_session(name: str, conf: Mapping[str, str] | None = None) -> SparkSession:
    """Return the running session, or start one. `conf` holds Spark properties such as spark.master."""
    warnings.filterwarnings("ignore", _PANDAS_WARNING)
    if active := SparkSession.getActiveSession():
        return active
    given = SparkConf().setAll(list((conf or {}).items()))
    if "PYSPARK_GATEWAY_PORT" not in os.environ:
        _prepare_own_jvm()
        given.setIfMissing(_PROGRESS_BAR, str(sys.stderr.isatty()).lower())
    # What spark-submit was told can be read only once Python is connected to the JVM.
    SparkContext._ensure_initialized(conf=given)
    jvm: Any = SparkContext._jvm
    merged = SparkConf().setAll(given.getAll())
    master = merged.get("spark.master") or "local[*]"
    defaults = dict(_DEFAULTS)
    if master.startswith("local"):
        defaults |= _LOCAL_DEFAULTS
        os.environ.setdefault("PYSPARK_PYTHON", merged.get("spark.pyspark.python") or sys.executable)
    if is_one_process(master):
        defaults["spark.executor.killOnFatalError.depth"] = "0"  # Lets the job outlive a full heap.
    for key, value in defaults.items():
        merged.setIfMissing(key, value)
    # spark-submit pipes Python's output through the JVM, so only the JVM sees the terminal.
    merged.setIfMissing(_PROGRESS_BAR, str(jvm.System.console() is not None).lower())
    return SparkSession.builder.appName(name).config(conf=merged).getOrCreate()


def is_one_process(master: str) -> bool:
    return master.partition("[")[0] == "local"


def restart_roomier(spark: SparkSession) -> SparkSession:
    """Move a local session to a new JVM with a UTF-8 locale and, unless the user set a size, a large heap.

    spark-submit fixes both before any Python runs, and its 1 GB cannot hold rows of many megabytes.
    """
    conf = {key: value for key, value in spark.sparkContext.getConf().getAll() if key not in _OF_ONE_START}
    half_of_memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    conf.setdefault("spark.driver.memory", f"{half_of_memory >> 20}m")
    spark.stop()
    SparkContext._gateway = SparkContext._jvm = None
    if os.environ.pop("PYSPARK_GATEWAY_PORT", None):
        threading.Thread(target=_exit_with, args=(os.getppid(),), daemon=True).start()
    return start_session(conf["spark.app.name"], conf)


def _exit_with(parent: int) -> None:
    """Killing spark-submit must still end the job."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _prepare_own_jvm() -> None:
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise VwsError("Spark needs Java 17 or later: put java on PATH, or set JAVA_HOME")
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
    if sys.platform == "linux":
        os.environ["LC_ALL"] = "C.UTF-8"  # The JVM spells file names in the locale's encoding.
