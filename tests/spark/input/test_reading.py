import pyarrow as pa
import pyarrow.parquet as pq

from tests.spark.tables import TEXT, data_files, read, write


def test_partitions_keep_their_own_columns_and_empty_ones_stay_readable(site):
    write(site.input / "corpus=a/1.parquet", id=pa.array([1], pa.int32()))
    write(site.input / "corpus=b/1.parquet", id=["x"])
    write(site.input / "corpus=b/2.parquet", id=["y"], late=[1.5])
    write(site.input / "corpus=c/1.parquet", [], id=pa.array([], pa.int32()))
    write(site.input / "corpus=d/1.parquet", pa.nulls(2), id=pa.nulls(2))

    assert not site.run().failures

    assert read(site.output, "id") == {
        "corpus=a": [1],
        "corpus=b": ["x", "y"],
        "corpus=c": [],
        "corpus=d": [None] * 2,
    }
    assert read(site.output / "corpus=b", "late") == {"": [1.5, None]}


def test_a_corrupt_file_fails_its_own_partition_by_name_and_keeps_the_old_output(site):
    for corpus in "abcde":
        write(site.input / f"corpus={corpus}/good.parquet")
    site.run()
    cut = write(site.input / "corpus=a/cut.parquet")
    cut.write_bytes(cut.read_bytes()[:-20])
    rotten = write(site.input / "corpus=b/rotten.parquet", [f"{TEXT} {n}" for n in range(500)])
    rotten.write_bytes(b"PAR1" + b"\xff" * 200 + rotten.read_bytes()[204:])
    textless = site.input / "corpus=c/textless.parquet"
    pq.write_table(pa.table({"body": [TEXT]}), textless)
    blank, stray = site.input / "corpus=d/blank.parquet", site.input / "notes.txt"
    blank.touch()
    stray.write_text("not data")
    write(site.input / "corpus=e/late.parquet")

    report = site.run()

    bad = [cut, rotten, textless, blank, stray]
    assert sorted(failure["file"] for failure in site.report["failures"]) == sorted(map(str, bad))
    assert str(rotten) in report.summary()
    assert [len(rows) for rows in read(site.output).values()] == [1, 1, 1, 1, 2]
    assert site.report["totals"]["rows"] == 2
    for file in bad:
        file.unlink()
    write(cut)
    assert list(site.run().processed) == ["corpus=a"]


def test_many_tiny_files_are_gathered_and_one_huge_row_group_is_shared_out(site):
    for number in range(80):
        write(site.input / f"corpus={number % 2}/{number}.parquet")
    write(site.input / "corpus=huge/1.parquet", [f"{number} {TEXT * 10}" for number in range(60_000)])

    site.run()

    assert [len(data_files(site.output / f"corpus={name}")) for name in "01"] == [1, 1]
    shares = [pq.read_metadata(file).num_rows for file in data_files(site.output / "corpus=huge")]
    assert sum(shares) == 60_000
    assert max(shares) < 33_000
