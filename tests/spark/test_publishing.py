import itertools
import json
import shutil
import threading
import time
from contextlib import suppress

import pytest

from vws_core import VwsError
from vws_core.spark import lock
from vws_core.spark.files import Location
from vws_core.spark.lock import Lease, OutputBusyError
from vws_core.spark.output import Output, data_files
from vws_core.spark.state import PartitionRecord, State


class Died(BaseException):
    pass


def publish(root, partitions, generation, keep=False):
    output = Output(root)
    with output.claimed():
        staged = []
        for partition in partitions:
            folder = output.new_staging()
            for number in range(2):
                (folder / f"{generation}{number}.parquet").write(b"rows")
            outputs = data_files(folder) | (output.files_of(partition) if keep else {})
            output.state.partitions[partition] = PartitionRecord({}, outputs, generation, {})
            staged.append((partition, folder))
        output.publish(staged)


def visible(folder):
    return sorted(str(file.relative_to(folder)) for file in folder.rglob("*.parquet"))


def files(partitions, *generations):
    return sorted(f"{p}/{g}{n}.parquet".lstrip("/") for p in partitions for g in generations for n in range(2))


def die_after(monkeypatch, steps):
    """From the given step on, nothing more reaches the disk, just as after a kill. Leases are let go."""
    counter = itertools.count()

    def mortal(operation):
        def step(location, *arguments):
            if "/leases" not in location.uri and next(counter) >= steps:
                raise Died
            return operation(location, *arguments)

        return step

    for name in ("write", "rename", "copy", "delete", "make_folder"):
        monkeypatch.setattr(Location, name, mortal(getattr(Location, name)))


@pytest.mark.parametrize("on_disk", [True, False], ids=["local", "no atomic swap"])
@pytest.mark.parametrize(
    ("partitions", "keep"),
    [(["a=1/b=1", "a=1/b=2"], False), ([""], False), (["a=1"], True)],
    ids=["replacing", "replacing an unpartitioned table", "appending"],
)
def test_publishing_survives_death_at_every_step(
    spark, tmp_path, monkeypatch, other_file_system, on_disk, partitions, keep
):
    def root_of(folder):
        return Location.of(spark, str(folder) if on_disk else other_file_system(folder))

    publish(root_of(tmp_path / "before"), partitions, "old")
    old, new = files(partitions, "old"), files(partitions, *(["old", "new"] if keep else ["new"]))
    outcomes = []
    for steps in itertools.count():
        folder = shutil.copytree(tmp_path / "before", tmp_path / f"out{steps}")
        root = root_of(folder)
        with monkeypatch.context() as patch:
            die_after(patch, steps)
            try:
                publish(root, partitions, "new", keep)
                break
            except Died:
                pass
        for partition in partitions:
            seen = visible(folder / partition)
            if keep:
                assert set(files([""], "old")) <= set(seen) <= set(files([""], "old", "new"))
            else:
                assert seen in (files([""], "old"), files([""], "new")) or (not seen and not on_disk)
        output = Output(root)
        with output.claimed():
            (generation,) = {record.recipe for record in output.state.partitions.values()}
        assert visible(folder) == {"old": old, "new": new}[generation]
        assert not (tmp_path / f".{folder.name}.vws-work").exists()
        outcomes.append(generation)
    assert set(outcomes) == {"old", "new"}
    assert visible(folder) == new


@pytest.fixture
def leases(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(lock, "RENEW_SECONDS", 0.1)
    monkeypatch.setattr(lock, "LAPSE_SECONDS", 1.5)
    return Location.of(spark, str(tmp_path / "leases"))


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
            (lease := Lease(leases, "out")).acquire()
            winners.append(lease)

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


def test_state_in_the_first_format_keeps_opening():
    stored = b"""{"format": 1, "layout": ["corpus"],
      "moves": [{"partition": "corpus=a", "staged": "staged/x"}],
      "partitions": {"corpus=a": {"inputs": {"1.parquet": "9 1"}, "outputs": {"p.parquet": 7}, "recipe": "r",
                                  "dictionaries": {"a": "f"}, "streamed": false}},
      "choices": {"a": {"name": "law", "fingerprint": "f", "word_list": "dictionaries/law-f.txt",
                        "method": "m", "source": "f", "candidates": "c", "report": {},
                        "awaits_text": false}}}"""
    state = State.from_bytes(stored, "state.json")
    assert state.partitions["corpus=a"].outputs == {"p.parquet": 7}
    assert json.loads(state.to_bytes()) == json.loads(stored)


@pytest.mark.parametrize(("stored", "message"), [(b'{"format": 2}', "later release"), (b'{"form', "damaged")])
def test_state_that_cannot_be_read_is_an_error_and_not_a_fresh_start(stored, message):
    with pytest.raises(VwsError, match=message):
        State.from_bytes(stored, "state.json")
