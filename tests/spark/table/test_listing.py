import deltalake
import pyarrow as pa
import pytest
from pyiceberg.catalog.sql import SqlCatalog

from tests.spark.tables import TEXT, read, write
from vws_core import Segmenter, VwsError
from vws_core.spark.table.listing import partition_filter


def test_files_that_a_tables_log_disowns_are_not_read(spark, site):
    write(site.folder / "source/1.parquet")
    writer = spark.readStream.schema("text string").parquet(str(site.folder / "source")).writeStream
    writer.trigger(availableNow=True).start(
        str(site.input), checkpointLocation=str(site.folder / "c")
    ).awaitTermination()
    write(site.input / "left-by-a-failed-task.parquet")
    site.run()
    assert read(site.output) == {"": [Segmenter().segment(TEXT)]}
    site.run(input=str(site.input.rename(site.folder / "source/sink").parent), output=str(site.folder / "both"))
    assert len(read(site.folder / "both")[""]) == 2


def test_delta_and_iceberg_tables_are_refused_from_above_and_from_inside(site):
    rows = pa.table({"text": [TEXT], "day": ["1"]})
    deltalake.write_deltalake(site.folder / "lake/table", rows, partition_by=["day"])
    catalog = SqlCatalog("test", uri="sqlite:///:memory:", warehouse=(site.folder / "ice").as_uri())
    catalog.create_namespace("db")
    catalog.create_table("db.table", rows.schema).append(rows)
    for kind, folders in {
        "a Delta": ["lake", "lake/table", "lake/table/day=1"],
        "an Iceberg": ["ice", "ice/db/table", "ice/db/table/data"],
    }.items():
        for folder in folders:
            with pytest.raises(VwsError, match=f"/table is {kind} table.*CorpusSegmenter"):
                site.run(input=str(site.folder / folder))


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
