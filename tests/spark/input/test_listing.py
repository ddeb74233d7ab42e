import pytest

from tests.spark.tables import TEXT, read, write
from vws_core import Segmenter, VwsError
from vws_core.spark.input.listing import partition_filter


def test_files_that_a_tables_log_disowns_are_not_read(spark, site):
    write(site.folder / "source/1.parquet")
    writer = spark.readStream.schema("text string").parquet(str(site.folder / "source")).writeStream
    writer.trigger(availableNow=True).start(
        str(site.input), checkpointLocation=str(site.folder / "c")
    ).awaitTermination()
    write(site.input / "left-by-a-failed-task.parquet")
    site.run()
    assert read(site.output) == {"": [Segmenter().segment(TEXT)]}
    (site.input / "_delta_log").mkdir()
    with pytest.raises(VwsError, match="is a Delta table"):
        site.run()


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["corpus=báo chí"], [0]),
        (["corpus=a", "corpus=b*"], [0, 1, 2]),
        (["corpus=a", "n=9..10"], [1]),
        (["n=..9"], [0, 1]),
    ],
)
def test_the_partition_filter_takes_values_globs_and_ranges(patterns, expected):
    partitions = ["corpus=b%C3%A1o%20ch%C3%AD/n=2", "corpus=a/n=9", "corpus=a/n=11"]
    wanted = partition_filter(patterns, ["corpus", "n"])
    assert [number for number, partition in enumerate(partitions) if wanted(partition)] == expected
