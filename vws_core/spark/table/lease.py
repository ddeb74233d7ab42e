"""One run at a time on an output: a lease that its holder renews, and that lapses when the holder dies."""

import json
import os
import socket
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path

from vws_core.errors import VwsError
from vws_core.spark.storage.location import Location, StorageError

RENEW_SECONDS = 2.0
LAPSE_SECONDS = 30.0
_LOOK_SECONDS = 0.25


class OutputBusyError(VwsError):
    """Another run holds the output."""


class Lease:
    """Each run writes a file of its own and then looks for others, which needs no atomic create.

    Liveness is judged by whether a file's content changes, so the machines' clocks need not agree.
    """

    def __init__(self, folder: Location, output: str) -> None:
        self.run = uuid.uuid4().hex[:16]
        self._folder = folder
        self._output = output
        self._released = threading.Event()
        self._renewer = threading.Thread(target=self._renew, daemon=True)

    def acquire(self) -> None:
        self._outwait(self._rivals())
        self._write()
        self._renewer.start()
        try:
            rivals = self._rivals()
            # Of two runs that start together, the one with the lower name goes on.
            if any(rival < self.run for rival in rivals):
                raise OutputBusyError(f"another run has just started on {self._output}")
            self._outwait(rivals)
        except BaseException:
            self.release()
            raise

    def check(self) -> None:
        """Stop a run that was paused for so long that another took its place."""
        if not (self._folder / self.run).exists():
            raise OutputBusyError(f"this run stalled and another took over {self._output}")

    def release(self) -> None:
        self._released.set()
        self._renewer.join()
        (self._folder / self.run).delete()
        self._folder.delete_if_empty()

    def _rivals(self) -> list[str]:
        return [entry.name for entry in self._folder.entries() if entry.name != self.run]

    def _outwait(self, rivals: list[str]) -> None:
        deadline = time.monotonic() + LAPSE_SECONDS
        for rival in rivals:
            file = self._folder / rival
            first_seen = None
            while file.exists() and time.monotonic() < deadline:
                holder = _read_holder(file)
                if holder and _is_known_dead(holder):
                    break
                if holder and first_seen and holder != first_seen:
                    raise OutputBusyError(
                        f"another run (process {holder['pid']} on {holder['host']}) is writing {self._output}"
                    )
                first_seen = first_seen or holder
                time.sleep(_LOOK_SECONDS)
            file.delete()

    def _write(self) -> None:
        holder = {"host": socket.gethostname(), "pid": os.getpid(), "system": _system(), "at": time.time()}
        (self._folder / self.run).write(json.dumps(holder).encode())

    def _renew(self) -> None:
        while not self._released.wait(RENEW_SECONDS):
            with suppress(StorageError):  # A lapse that matters is caught by `check`.
                if (self._folder / self.run).exists():
                    self._write()


def _read_holder(file: Location) -> dict[str, object] | None:
    try:
        return dict(json.loads(file.read()))
    except (ValueError, StorageError):  # Caught in the middle of a renewal, or just released.
        return None


def _system() -> str | None:
    """Names the space in which a process id has meaning, where Linux tells."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()}"
    except OSError:
        return None


def _is_known_dead(holder: dict[str, object]) -> bool:
    if holder["system"] is None or holder["system"] != _system():
        return False
    try:
        os.kill(int(str(holder["pid"])), 0)
        return Path(f"/proc/{holder['pid']}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except ProcessLookupError:
        return True
    except OSError:
        return False
