"""What the Spark checks and benchmarks share: tables of real text, and jobs as watched processes."""

import math
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scripts.corpora import KINDS_OF_TEXT, raw_text

PROJECT = Path(__file__).parents[1]
QUICK_JVM = "-XX:TieredStopAtLevel=1"  # Short runs end before the optimising compiler pays for itself.
QUICK_SESSION = {
    "spark.master": "local[2]",
    "spark.sql.shuffle.partitions": "4",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.extraJavaOptions": QUICK_JVM,
}


def read_properties(file: str | Path | None) -> dict[str, str]:
    """Those in a file such as spark-submit's --properties-file takes."""
    lines = Path(file).read_text().splitlines() if file else []
    return dict(line.split(maxsplit=1) for line in lines if line.strip() and not line.startswith("#"))


def real_text(corpus: str) -> pa.Array:
    return pa.array(raw_text(corpus), pa.string())


def write_real_table(root: Path, gigabytes: float) -> int:
    """Write the three corpora again for each of as many days as make that size. Returns the bytes of text."""
    corpora = {corpus: real_text(corpus) for corpus in KINDS_OF_TEXT}
    daily_bytes = sum(pc.sum(pc.binary_length(texts)).as_py() for texts in corpora.values())
    days = max(1, math.floor(gigabytes * 1e9 / daily_bytes + 0.5))
    for corpus, texts in corpora.items():
        files = [root / f"corpus={corpus}/date={day:03}/text.parquet" for day in range(days)]
        for file in files:
            file.parent.mkdir(parents=True)
        pq.write_table(pa.table({"id": range(len(texts)), "text": texts}), files[0], row_group_size=50_000)
        for file in files[1:]:
            file.hardlink_to(files[0])
    return int(days * daily_bytes)


@dataclass
class Usage:
    seconds: float
    cores: float  # busy on the whole machine, on average
    jvm_bytes: int  # the peaks of resident memory
    driver_bytes: int
    worker_bytes: int


class Submitted:
    """A script under spark-submit."""

    def __init__(self, script: str, *arguments: object, spark: Sequence[str] = ("--master", "local[2]")) -> None:
        tools = Path(sys.executable).parent
        environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PATH": f"{tools}:{os.environ['PATH']}"}
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # A killed JVM tidies nothing.
        self._log = Path(self._scratch.name) / "log"
        environment["SPARK_LOCAL_DIRS"] = self._scratch.name
        command = [str(tools / "spark-submit"), *spark, str(PROJECT / script), *map(str, arguments)]
        self.started = time.monotonic()
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=subprocess.STDOUT, env=environment)
        self._jvm = psutil.Process(self.process.pid)

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def wait_until(self, has_happened: Callable[[], object], timeout: float = 150) -> bool:
        """Whether it happened before the job ended."""
        while self.process.poll() is None:
            with suppress(FileNotFoundError):
                if has_happened():
                    return True
            if time.monotonic() - self.started > timeout:
                self.kill()
                raise TimeoutError(self.log)
            time.sleep(0.003)
        return False

    def descendants(self, command_holds: str = "") -> list[psutil.Process]:
        found = []
        with suppress(psutil.Error):
            for child in self._jvm.children(recursive=True):
                with suppress(psutil.Error):
                    found += [child] if command_holds in " ".join(child.cmdline()) else []
        return found

    def kill(self, victim: str = "all") -> None:
        """SIGKILL for "all" of its processes, or only for the driver's "jvm" or its "python"."""
        victims = {
            "all": [self._jvm, *self.descendants()],
            "jvm": [self._jvm],
            "python": self.descendants("jobs/"),
        }
        for process in victims[victim]:
            with suppress(psutil.Error):
                process.send_signal(signal.SIGKILL)
        self.process.wait()

    def finish(self) -> Usage:
        """Wait for success."""
        peaks = {"jvm": 0, "driver": 0, "worker": 0}
        psutil.cpu_percent(percpu=True)
        while self.process.poll() is None:
            for process in [self._jvm, *self.descendants()]:
                with suppress(psutil.Error):
                    # A fork of the JVM bears its thread's name, so go by the command.
                    command = process.cmdline()
                    is_jvm = any(program.endswith("java") for program in command[:1])
                    kind = "jvm" if is_jvm else "worker" if "pyspark.daemon" in command else "driver"
                    peaks[kind] = max(peaks[kind], _peak_memory(process))
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(0.5)
        seconds = time.monotonic() - self.started
        if self.process.returncode:
            raise RuntimeError(f"exit status {self.process.returncode}:\n{self.log}")
        return Usage(seconds, sum(psutil.cpu_percent(percpu=True)) / 100, *peaks.values())


def _peak_memory(process: psutil.Process) -> int:
    with suppress(OSError, IndexError):  # Linux remembers the peak between two looks.
        return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) << 10
    return int(process.memory_info().rss)
