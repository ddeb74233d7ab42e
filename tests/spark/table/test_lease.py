import json
import threading
import time
from contextlib import suppress

import pytest

from vws_core.spark.storage import locate
from vws_core.spark.table import lease
from vws_core.spark.table.lease import Lease, OutputBusyError


@pytest.fixture
def leases(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(lease, "RENEW_SECONDS", 0.1)
    monkeypatch.setattr(lease, "LAPSE_SECONDS", 1.5)
    return locate(spark, str(tmp_path / "leases"))


def test_a_second_run_is_refused_while_the_first_lives(leases):
    first, second = Lease(leases, "out"), Lease(leases, "out")
    first.acquire()
    with pytest.raises(OutputBusyError, match=r"another run \(process \d+ on .*\) is writing out"):
        second.acquire()
    first.check()
    first.release()
    second.acquire()
    second.release()


def test_of_runs_that_start_together_exactly_one_goes_on(leases):
    winners = []

    def start():
        with suppress(OutputBusyError):
            (mine := Lease(leases, "out")).acquire()
            winners.append(mine)

    threads = [threading.Thread(target=start) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(winners) == 1
    winners[0].release()


def test_a_silent_run_on_another_machine_lapses_and_is_fenced_off(leases):
    stalled, successor = Lease(leases, "out"), Lease(leases, "out")
    holder = {"host": "elsewhere", "pid": 1, "system": "another", "at": time.time()}
    (leases / stalled.run).write(json.dumps(holder).encode())
    successor.acquire()
    with pytest.raises(OutputBusyError, match="took over"):
        stalled.check()
    successor.release()
