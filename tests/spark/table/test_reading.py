import pyarrow as pa
import pyarrow.parquet as pq

from tests.spark.tables import TEXT, data_files, read, write, write_words
from vws_core.spark.segmenting import choices
from vws_core.spark.table import passes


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


def test_an_odd_file_fails_no_partition_but_its_own(site):
    at = pa.array([1000], pa.timestamp("ns"))
    nanoseconds = write(site.input / "d=1/a.parquet", at=at)
    write(site.input / "d=3/10:30.parquet")
    write(site.input / "d=3/plain.parquet")
    (site.input / "d=2").mkdir()
    pq.write_table(
        pq.ParquetFile(nanoseconds).read(), site.input / "d=2/a.parquet", use_deprecated_int96_timestamps=True
    )

    (failure,) = site.run().failures

    assert failure.file == str(nanoseconds) and "NANOS" in failure.reason
    assert {name: len(rows) for name, rows in read(site.output).items()} == {"d=2": 1, "d=3": 2}


def test_columns_of_nulls_alone_take_the_type_that_they_have_elsewhere(spark, site):
    write(site.input / "d=1/a.parquet", score=pa.nulls(1), tags=[[]], meta=[{"by": None}])
    site.drain()
    write(site.input / "d=2/a.parquet", score=[1.5], tags=[[7]], meta=[{"by": True}])
    write(site.input / "d=2/b.parquet", score=pa.nulls(1), tags=[[]], meta=pa.nulls(1))

    assert not site.drain().failures

    rows = spark.read.parquet(str(site.output)).select("d", "score", "tags", "meta.by").collect()
    assert sorted(map(tuple, rows), key=str) == [(1, None, [], None), (2, 1.5, [7], True), (2, None, [], None)]


def test_a_stream_holds_back_only_the_file_whose_type_clashes(spark, site):
    write(site.input / "a.parquet", id=[1])
    site.drain()
    odd = write(site.input / "b.parquet", id=["two"])
    write(site.input / "c.parquet", id=pa.array([3], pa.int32()))

    (failure,) = site.drain().failures

    assert failure.file == str(odd) and "'id' holds string, but bigint" in failure.reason
    assert sorted(row.id for row in spark.read.parquet(str(site.output)).collect()) == [1, 3]


def test_a_file_that_fails_for_a_moment_is_read_again_and_steers_the_choice(site, monkeypatch):
    write_words(site.dictionaries / "farm.txt", "lúa nước")
    write_words(site.dictionaries / "sea.txt", "cá thu", "tôm hùm")
    write(site.input / "1.parquet", ["lúa nước"])
    file = write(site.input / "2.parquet", ["cá thu tôm hùm"])
    whole = file.read_bytes()
    choose, diagnose = choices.choose_dictionaries, passes._faults_among

    def choose_while_it_fails(*arguments, **more):
        monkeypatch.setattr(choices, "choose_dictionaries", choose)
        file.write_bytes(bytes(len(whole)))
        return choose(*arguments, **more)

    def diagnose_once_it_is_back(*arguments):
        file.write_bytes(whole)
        return diagnose(*arguments)

    monkeypatch.setattr(choices, "choose_dictionaries", choose_while_it_fails)
    monkeypatch.setattr(passes, "_faults_among", diagnose_once_it_is_back)

    assert not site.run(dictionaries=str(site.dictionaries), algorithm="mm", select="rsor").failures

    assert read(site.output) == {"": ["cá_thu tôm_hùm", "lúa nước"]}


def test_several_and_nested_text_columns_each_get_their_own(site):
    write(site.input / "a.parquet", ["Việt Nam", None], meta=[{"body": "học sinh"}, None])
    site.run(text_column=("text", "meta.body"), customize=True)
    assert read(site.output, "text_segmented") == {"": [None, "Việt_Nam"]}
    assert read(site.output, "meta_body_segmented") == {"": [None, "học_sinh"]}
    assert read(site.output, "meta_body_segmented_error") == {"": [None, None]}
    assert (site.report["totals"]["rows"], site.report["totals"]["syllables"]) == (2, 4)
