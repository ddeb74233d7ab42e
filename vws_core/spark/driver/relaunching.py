"""Running a local job again in a new process, whose JVM has a large heap and a UTF-8 locale.

spark-submit fixes both before any Python runs. Its 1 GB cannot hold rows of many megabytes, and cron's locale cannot
spell a Vietnamese folder's name.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping

from pyspark.sql import SparkSession

from vws_core.spark import status
from vws_core.spark.driver.session import GATEWAY_PORT, is_one_process

_RELAUNCHED = "VWS_RELAUNCHED"
_OF_ONE_START = ("spark.app.id", "spark.app.startTime", "spark.driver.port", "spark.executor.id")
_LOOK_SECONDS = 0.2


def can_relaunch(spark: SparkSession) -> bool:
    return _RELAUNCHED not in os.environ and is_one_process(str(spark.sparkContext.master))


def relaunch(spark: SparkSession, job: Callable[[Mapping[str, str]], int]) -> int:
    """Stop the session, and return the status of `job`, which the new process calls with Spark's properties."""
    conf = {key: value for key, value in spark.sparkContext.getConf().getAll() if key not in _OF_ONE_START}
    half_of_memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2
    conf.setdefault("spark.driver.memory", f"{half_of_memory >> 20}m")
    spark.stop()
    environment = {name: value for name, value in os.environ.items() if name != GATEWAY_PORT} | {_RELAUNCHED: "1"}
    launcher = os.getppid()
    # The properties go through a pipe, since they may hold secrets and anyone can read a command line.
    with subprocess.Popen([sys.executable, "-m", __name__], stdin=subprocess.PIPE, env=environment) as child:
        assert child.stdin is not None
        pickle.dump((job, conf), child.stdin)
        child.stdin.flush()
        while os.getppid() == launcher or GATEWAY_PORT not in os.environ:  # Killing spark-submit must end the job.
            try:
                return child.wait(_LOOK_SECONDS)
            except subprocess.TimeoutExpired:
                continue
    return status.CRASHED


def _exit_when_the_pipe_closes() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(status.CRASHED)


if __name__ == "__main__":
    run, properties = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_when_the_pipe_closes, daemon=True).start()
    sys.exit(run(properties))
