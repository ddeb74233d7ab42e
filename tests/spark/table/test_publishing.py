import itertools
import shutil

import pytest

from scripts.faults.histories import DiedError, mortal
from vws_core.spark.storage import locate
from vws_core.spark.table.publishing import Output, Staged
from vws_core.spark.table.records import Record

CHANGES = {
    "replacing": (["a=1/b=1", "a=1/b=2"], ["new"]),
    "replacing an unpartitioned table": ([""], ["new"]),
    "appending": (["a=1"], ["old", "new"]),
    "removing": (["a=1/b=1"], []),
}


def names(*generations):
    return sorted(f"{generation}{number}.parquet" for generation in generations for number in range(2))


def publish(root, partitions, generations):
    output = Output(root)
    with output.claimed():
        changes = dict.fromkeys(partitions, Staged(None, None))
        for partition in partitions if generations else ():
            folder = output.stagings.new(partition) / "rows"
            for name in names(generations[-1]):
                (folder / name).write(b"rows")
            changes[partition] = Staged(Record(outputs=dict.fromkeys(names(*generations), 4)), folder)
        output.publish(changes)


def visible(folder):
    return [entry.name for entry in folder.entries() if entry.name.endswith(".parquet")]


def check_death_at_every_step(folder, partitions, generations, is_atomic):
    old, new = names("old"), names(*generations)
    outcomes = set()
    for steps in itertools.count():
        root = folder / f"{steps}/out"
        publish(root, partitions, ["old"])
        (root / partitions[-1] / "notes.txt").write(b"a user's own")
        with mortal(type(root), steps):
            try:
                publish(root, partitions, generations)
                break
            except DiedError:
                pass
        for partition in partitions:
            seen = visible(root / partition)
            assert seen in (old, new) if is_atomic else set(seen) <= set(old) or set(seen) <= set(new)
        output = Output(root)
        with output.claimed():
            recorded = sorted(output.state.partitions.get(partitions[0], Record()).outputs)
        assert [visible(root / partition) for partition in partitions] == [recorded] * len(partitions)
        assert (root / partitions[-1] / "notes.txt").read() == b"a user's own"
        assert not [entry for entry in root.parent.walk(lambda name: True).entries if "work" in entry.name]
        outcomes.add(tuple(recorded))
    assert outcomes == {tuple(old), tuple(new)}


@pytest.mark.parametrize("change", CHANGES)
def test_publishing_on_a_local_disk_survives_death_at_every_step(spark, tmp_path, change):
    check_death_at_every_step(locate(spark, str(tmp_path)), *CHANGES[change], is_atomic="replacing" in change)


def test_a_commit_whose_staged_files_were_deleted_is_taken_back(spark, tmp_path):
    root = locate(spark, str(tmp_path / "out"))
    publish(root, ["a=1"], ["old"])
    for steps in itertools.count():
        with mortal(type(root), steps), pytest.raises(DiedError):
            publish(root, ["a=1"], ["new"])
        if b"new0" in (root / "_vws/state.json").read():
            break
    shutil.rmtree(tmp_path / ".out.vws-work")

    output = Output(root)
    with output.claimed():
        assert sorted(output.state.partitions["a=1"].outputs) == visible(root / "a=1") == names("old")
