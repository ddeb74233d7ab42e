import itertools
import shutil

import pytest

from vws_core.spark.files import Location
from vws_core.spark.output.publishing import Output, data_files
from vws_core.spark.output.state import PartitionRecord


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
