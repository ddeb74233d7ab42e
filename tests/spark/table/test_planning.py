from collections import Counter

import pytest

from scripts.faults.history import PARTITIONED, UNPARTITIONED, History, Run
from tests.spark.table.memory import Memory
from vws_core.spark.table import deciding

BATCH, STREAM = Run(), Run(is_stream=True)
both_jobs = pytest.mark.parametrize("job", [BATCH, STREAM], ids=["batch", "stream"])


def test_thousands_of_random_histories_give_the_references_rows():
    counts = Counter()
    for seed in range(3000):
        history = History(
            Memory(renames_by_copying=seed % 4 == 0),
            seed,
            PARTITIONED if seed % 3 else UNPARTITIONED,
            share_of_deaths=0.2,
        )
        for _ in range(25):
            history.step()
        counts += history.counts
    assert min(counts.values()) > 100, counts
    assert counts.keys() >= {"compact", "rename", "move", "restore", "edit", "stream", "deaths", "refusals"}


def table_of(job, **files):
    table = Memory()
    for name, rows in files.items():
        table.put(name, rows)
    table.run(job)
    return table


def reason(table):
    (failure,) = table.plan.failures
    return failure.reason


@both_jobs
def test_an_idle_run_reads_nothing_and_a_rename_or_a_compaction_writes_nothing(job):
    table = table_of(job, a=[1, 2], b=[3], c=[4])
    table.run(job)
    assert table.reads == 0
    table.move("a", "z")
    table.remove("b")
    table.remove("c")
    table.put("bc", [4, 3])
    table.run(job)
    assert not table.plan.tasks
    assert [source.name for source in table.records[""].sources] == ["bc", "z"]


@both_jobs
def test_a_compaction_that_has_not_yet_deleted_its_old_files_waits(job):
    table = table_of(job, a=[1, 2], b=[3])
    table.put("ab", [1, 2, 3])
    table.run(job)
    assert "still in the input" in reason(table)
    table.remove("a")
    assert table.run(job).failed
    table.remove("b")
    assert not table.run(job).failed
    assert table.published() == [1, 2, 3]


def test_an_export_that_is_written_again_with_one_row_corrected_replaces_that_row():
    table = table_of(BATCH, empty=[], a=[1, 2], b=[3, 4])
    for old, rows in {"empty": [], "a": [1, 2], "b": [3, 5]}.items():
        table.remove(old)
        table.put(f"{old} again", rows)
    table.run(BATCH)
    assert (table.published(), table.plan.tasks[""].removed_rows) == ([1, 2, 3, 5], 1)


@pytest.mark.parametrize(("job", "repeats", "rows"), [(Run(prune=True), "ask", [1, 3]), (BATCH, "skip", [1, 2, 3])])
def test_new_files_that_lack_one_whole_old_file_fail_until_the_user_says(job, repeats, rows):
    table = table_of(BATCH, a=[1], b=[2])
    table.remove("a")
    table.remove("b")
    table.put("c", [1, 3])
    table.run(BATCH)
    assert "but for those of b; pass --prune" in reason(table)
    table.run(job, repeats=repeats)
    assert table.published() == rows


def test_a_copy_holds_back_only_itself_in_a_stream_until_the_user_wants_it():
    table = table_of(STREAM, a=[1, 2])
    table.put("copy", [1, 2])
    table.put("b", [3])
    assert table.run(STREAM).failed
    assert table.published() == [1, 2, 3]
    table.run(STREAM, repeats="add")
    assert table.published() == [1, 1, 2, 2, 3]


@both_jobs
def test_equal_rows_that_came_together_all_survive_a_compaction_and_a_rewrite(job):
    table = table_of(job, a=["ok", "ok", "x"], b=["ok", "y"], c=["ok", "z"])
    table.remove("c")
    table.run(job)
    table.remove("a")
    table.remove("b")
    table.put("ab", ["ok", "ok", "ok", "x", "y", "new"])
    assert not table.run(job).failed
    table.run(Run(force=True))
    assert table.published() == ["new", "ok", "ok", "ok", "ok", "x", "y", "z"]


@pytest.mark.parametrize(("repeats", "rows"), [("add", ["ok", "ok", "x", "y"]), ("skip", ["ok", "x", "y"])])
def test_rows_that_may_be_equal_by_chance_fail_until_the_user_says(repeats, rows):
    table = table_of(STREAM, a=["ok", "x"])
    table.remove("a")
    table.put("b", ["ok", "y"])
    table.run(STREAM)
    assert "--repeats add" in reason(table)
    assert table.published() == ["ok", "x"]
    table.run(STREAM, repeats=repeats)
    assert table.published() == rows


def test_the_same_short_message_may_come_again():
    table = table_of(STREAM, a=["ok"])
    table.put("b", ["ok"])
    table.run(STREAM)
    table.remove("a")
    table.run(STREAM)
    table.put("c", ["ok"])
    table.move("b", "renamed")
    assert not table.run(STREAM).failed
    assert table.published() == ["ok"] * 3


def test_a_stream_reads_a_large_partition_again_only_for_a_reason(monkeypatch):
    monkeypatch.setattr(deciding, "_MOST_COMPARED_PER_NEW_BYTE", 0)
    table = table_of(STREAM, a=[1, 2], b=[3, 4])
    table.remove("a")
    table.put("c", [5])
    table.run(STREAM)
    assert table.reads == 1
    table.put("a and more", [1, 2, 6])
    table.run(STREAM)
    assert table.published() == [1, 2, 3, 4, 5, 6]


def test_a_move_that_one_side_cannot_make_changes_neither():
    table = table_of(BATCH, **{"d=1/a": [1, 2], "d=1/b": [3], "d=2/c": [4]})
    table.move("d=1/a", "d=2/a")
    table.run(BATCH, wanted={"d=2"})
    assert "this run leaves out" in reason(table)
    table.put("d=2/bad", [5])
    table.run(BATCH, faulty={table.files["d=1/b"]})
    assert (table.published("d=1"), table.published("d=2")) == ([1, 2, 3], [4])


@pytest.mark.parametrize(("repeats", "first"), [("add", [1, 2]), ("skip", [])])
def test_a_stream_asks_about_rows_that_reappear_in_another_partition(repeats, first):
    table = table_of(STREAM, **{"d=1/a": [1, 2]})
    table.remove("d=1/a")
    table.put("d=2/a", [1, 2])
    for _ in range(2):
        table.run(STREAM)
        assert "if it was moved" in reason(table)
    table.run(STREAM, repeats=repeats)
    assert (table.published("d=1"), table.published("d=2")) == (first, [1, 2])
