"""The one rule, with real Spark: what test_planning.py shows of the planner must hold for real files."""

import datetime
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from scripts.faults.histories import run_history
from tests.spark.tables import data_files, read, stamps, write, write_words
from vws_core import VwsError
from vws_core.spark.storage import locate


def ids(site):
    return read(site.output, "id")


def put(site, path, *numbers):
    return write(site.input / path, [f"học sinh {number}" for number in numbers], id=list(numbers))


def test_a_random_history_with_deaths_gives_the_references_rows(spark, tmp_path):
    counts = run_history(spark, locate(spark, str(tmp_path)), seed=1, steps=16)
    assert counts["deaths"] and counts["batch"] + counts["stream"] > counts["deaths"]


def test_the_batch_job_keeps_deleted_rows_and_says_how_many_replaced_ones_went(site):
    put(site, "d=deleted/a.parquet", 1, 2)
    put(site, "d=deleted/b.parquet", 3)
    put(site, "d=replaced/a.parquet", 4, 5, 6)
    put(site, "d=moved/a.parquet", 7)
    put(site, "d=moved/b.parquet", 8)
    site.run()
    (site.input / "d=deleted/a.parquet").unlink()
    (site.input / "d=replaced/a.parquet").unlink()
    put(site, "d=replaced/b.parquet", 6, 9)
    (site.input / "d=new").mkdir()
    (site.input / "d=moved/a.parquet").rename(site.input / "d=new/z.parquet")

    summary = site.run().summary()

    assert ids(site) == {"d=deleted": [1, 2, 3], "d=replaced": [6, 9], "d=moved": [8], "d=new": [7]}
    assert "d=replaced: 2 rows removed" in summary
    assert "d=deleted: 2 rows kept from deleted input files; --prune removes" in summary
    assert site.report["partitions"]["rows_without_input"] == {"d=deleted": 2}
    site.run(style="tokens", partitions=("d=deleted",))
    assert ids(site)["d=deleted"] == [1, 2, 3]
    assert site.run(style="tokens", partitions=("d=deleted",), prune=True).rows_removed == {"d=deleted": 2}
    assert ids(site)["d=deleted"] == [3]


def test_a_compaction_may_reorder_widen_and_add_null_columns_without_doubling_a_row(site):
    def table(numbers, width):
        at = [datetime.datetime(2026, 1, 1, microsecond=number, tzinfo=datetime.UTC) for number in numbers]
        tags = pa.array([[("k", number)] for number in numbers], pa.map_(pa.string(), width))
        parts = [[{"x": str(number), "y": None}] for number in numbers]
        columns = {"id": pa.array(numbers, width), "at": at, "tags": tags, "parts": parts}
        return pa.table({"text": ["Việt Nam"] * len(numbers), **columns})

    (site.input / "d=1").mkdir(parents=True)
    for name, numbers in {"a": [1, 2], "b": [3], "c": [4]}.items():
        pq.write_table(table(numbers, pa.int32()), site.input / f"d=1/{name}.parquet")
    site.drain()
    for file in data_files(site.input):
        file.unlink()
    compacted = table([5, 3, 2, 1], pa.int64()).select(["parts", "tags", "at", "id", "text"])
    compacted = compacted.append_column("unused", pa.nulls(4)).append_column("d", pa.array([1] * 4))
    pq.write_table(compacted, site.input / "d=1/a.parquet", use_deprecated_int96_timestamps=True)

    assert not site.drain().failures

    assert ids(site) == {"d=1": [1, 2, 3, 4, 5]}
    assert read(site.output, "tags") == {"d=1": [[("k", number)] for number in range(1, 6)]}


def test_a_streams_rows_outlast_late_files_reused_names_new_settings_and_prune(site):
    write(site.input / "export.parquet", ["học sinh giỏi"], id=[1])
    site.drain()
    put(site, "late.parquet", 2)
    site.run()
    put(site, "export.parquet", 3)
    (site.input / "late.parquet").unlink()

    summary = site.run(prune=True, user_words=write_words(site.folder / "mine.txt", "học sinh giỏi")).summary()

    assert read(site.output) == {"": ["học_sinh 2", "học_sinh 3", "học_sinh_giỏi"]}
    assert "2 rows kept from deleted input files; --prune --force removes" in summary
    site.run(prune=True, force=True)
    assert ids(site) == {"": [3]}


def test_a_dangling_link_fails_its_partitions_even_under_prune(site):
    for path in ("far/day=1/a.parquet", "far/file.parquet", "in/corpus=c/day=1/a.parquet"):
        write(site.folder / path)
    (site.folder / "far/file.parquet").rename(site.folder / "file.parquet")
    (site.input / "corpus=a").symlink_to(site.folder / "far")
    (site.input / "corpus=b/day=1").mkdir(parents=True)
    (site.input / "corpus=b/day=1/a.parquet").symlink_to(site.folder / "file.parquet")
    site.run()
    published = stamps(site.output / "corpus=a") | stamps(site.output / "corpus=b")
    shutil.rmtree(site.folder / "far")
    (site.folder / "file.parquet").unlink()

    report = site.run(prune=True)

    assert sorted(failure.partition for failure in report.failures) == ["corpus=a", "corpus=b/day=1"]
    assert len(published) == 2 and published.items() <= stamps(site.output).items()
    assert site.report["status"] == 3


def test_damage_to_rows_whose_input_is_gone_is_a_failure_until_they_are_given_up(site):
    gone = put(site, "d=1/a.parquet", 1)
    put(site, "d=1/b.parquet", 2)
    site.run()
    gone.unlink()
    site.run()
    (file,) = data_files(site.output)
    file.write_bytes(file.read_bytes()[:-1])

    (failure,) = site.run().failures
    assert "output is damaged" in failure.reason and "--prune" in failure.reason
    assert not site.run(prune=True).failures
    assert ids(site) == {"d=1": [2]}


def test_a_users_own_files_outlast_a_rebuild_and_a_prune(site):
    for day in (1, 2):
        put(site, f"corpus={day}/a.parquet", day)
    site.run(customize=True)
    lists = {name: site.output / "_vws" / corpus["word_list"] for name, corpus in site.report["corpora"].items()}
    own = ["README.md", "corpus=1/_SUCCESS", "corpus=1/notes/a.txt", "corpus=2/a.csv", "_vws/dictionaries/my.txt"]
    for path in own:
        write_words(site.output / path, "mine")
    put(site, "corpus=1/a.parquet", 3)
    shutil.rmtree(site.input / "corpus=2")

    assert not site.run(customize=True, prune=True).failures

    assert ids(site) == {"corpus=1": [3]}
    assert all((site.output / path).read_text() == "mine\n" for path in own)
    assert lists["1"].exists() and not lists["2"].exists()
    assert '"2"' not in (site.output / "_vws/state.json").read_text()


def test_an_output_that_another_tool_compacted_is_not_doubled(site):
    put(site, "d=1/a.parquet", 1)
    site.run()
    data_files(site.output)[0].rename(site.output / "d=1/compacted.parquet")
    (failure,) = site.run().failures
    assert failure.file.endswith("compacted.parquet")
    assert ids(site) == {"d=1": [1]}


def test_another_output_column_must_be_forced_and_unfinished_files_are_not_input(site):
    put(site, "a.parquet", 1)
    put(site, "b.parquet.tmp", 2)
    site.run()
    with pytest.raises(VwsError, match=r"has the column 'segmented'.*--force"):
        site.run(output_column="words")
    assert (site.report["status"], read(site.output)) == (2, {"": ["học_sinh 1"]})
    site.run(output_column="words", force=True)
    assert pq.read_table(site.output).column_names == ["text", "id", "words", "words_error"]
