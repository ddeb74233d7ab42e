"""Writing a group's segmented rows into a staging folder, and proving that none went missing."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from vws_core.spark.files import Location
from vws_core.spark.input.reading import CORPUS, FILE, PARTITION, Group, Reader
from vws_core.spark.output.publishing import data_files
from vws_core.spark.output.state import Counts
from vws_core.spark.segmenting.transform import Segmenters, with_segments
from vws_core.spark.settings import Settings

_WRITE_OPTIONS = {
    "mapreduce.fileoutputcommitter.algorithm.version": "1",  # Version 2 keeps a failed task's files.
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
    "parquet.block.size": str(32 << 20),
    "parquet.page.size.row.check.min": "2",
}
# No .crc files beside the output's: they go stale when another tool replaces a file.
_LOCAL_WRITE_OPTIONS = {
    "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    "fs.file.impl.disable.cache": "true",
}


@dataclass
class Staged:
    folder: Location
    outputs: dict[str, int]
    corpora: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))


def stage(
    group: Group, reader: Reader, segmenters: Segmenters, settings: Settings, folder: Location
) -> dict[str, Staged]:
    """Return the partitions staged in full. A file that gave too few rows goes to the reader's faults."""
    rows, tally = with_segments(reader.rows(group), reader.bounded_text, segmenters, settings)
    rows = rows.drop(FILE, CORPUS)
    spark = rows.sparkSession
    options = _WRITE_OPTIONS | (_LOCAL_WRITE_OPTIONS if folder.local else {})
    if all(reader.footers[file].has_long_rows for file in group.files):
        # Parquet would hash each row group's text in search of repeats, and give up.
        texts = (settings.text_column, settings.output_column)
        options |= {f"parquet.enable.dictionary#{name}": "false" for name in texts}
    has_int96 = any(reader.footers[file].has_int96 for file in group.files)
    spark.conf.set("spark.sql.parquet.outputTimestampType", "INT96" if has_int96 else "TIMESTAMP_MICROS")
    rows.write.options(**options).partitionBy(PARTITION).parquet((folder / "rows").uri)

    staged = {}
    for number, partition in enumerate(group.partitions):
        written = folder / f"rows/{PARTITION}={number}"
        staged[partition] = Staged(written, data_files(written))
    rows_read: Counter[int] = Counter()
    for (number, corpus), counts in tally().items():
        rows_read[number] += counts.rows
        staged[group.files[number].partition].corpora[corpus] += counts
    for number, file in enumerate(group.files):
        if rows_read[number] != (expected := reader.footers[file].rows):
            reader.faults[file] = (
                f"{rows_read[number]:,} of its {expected:,} rows could be read: it is damaged, "
                "or it changed during the run"
            )
            staged.pop(file.partition, None)

    if empty := [partition for partition in staged.values() if not partition.outputs]:
        # A file with no rows still tells readers the columns.
        rows.drop(PARTITION).limit(0).write.options(**options).parquet((folder / "empty").uri)
        name = min(data_files(folder / "empty"))
        for rowless in empty:
            (folder / f"empty/{name}").copy(rowless.folder / name)
            rowless.outputs = data_files(rowless.folder)
    return staged
