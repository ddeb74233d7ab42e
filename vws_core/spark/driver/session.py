"""Starting Spark the same way under spark-submit, the vws command and the tests."""

import os
import shutil
import sys
import warnings
from collections.abc import Mapping
from typing import Any

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from vws_core.errors import VwsError

GATEWAY_PORT = "PYSPARK_GATEWAY_PORT"
"""The environment variable by which spark-submit hands over its JVM."""

_PROGRESS_BAR = "spark.ui.showConsoleProgress"
_PANDAS_WARNING = "PySpark does not yet fully support pandas"

# What only a new session can be given. Each gives way to the user's own --conf or spark-defaults.conf.
_DEFAULTS = {
    "spark.log.level": "OFF",
    "spark.executorEnv.PYTHONWARNINGS": f"ignore:{_PANDAS_WARNING}",
    # Spark runs one worker a core, so a worker's libraries must not start a thread a core.
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.NUMBA_NUM_THREADS": "1",
}
_LOCAL_DEFAULTS = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}


def start_session(name: str, conf: Mapping[str, str] | None = None) -> SparkSession:
    """Return the running session, or start one. `conf` holds Spark properties such as spark.master."""
    conf = conf or {}
    warnings.filterwarnings("ignore", _PANDAS_WARNING)
    if active := SparkSession.getActiveSession():
        _configure_running(active, conf)
        return active
    given = SparkConf().setAll(list(conf.items()))
    if GATEWAY_PORT not in os.environ:
        _prepare_own_jvm()
        given.setIfMissing(_PROGRESS_BAR, str(sys.stderr.isatty()).lower())
    # What spark-submit was told can be read only once Python is connected to the JVM, which has no public call.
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


def _configure_running(spark: SparkSession, conf: Mapping[str, str]) -> None:
    for key, value in conf.items():
        if spark.conf.get(key, None) == value:
            continue
        if not spark.conf.isModifiable(key):
            raise VwsError(f"{key} cannot be changed in a running Spark session; set it where that starts")
        spark.conf.set(key, value)


def _prepare_own_jvm() -> None:
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        raise VwsError("Spark needs Java 17 or later: put java on PATH, or set JAVA_HOME")
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)
    if sys.platform == "linux":
        os.environ["LC_ALL"] = "C.UTF-8"  # The JVM spells file names in the locale's encoding.
