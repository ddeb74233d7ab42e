"""What the jobs need of a Spark session, whoever started it."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql import SparkSession

from vws_core.spark.conf import session_settings
from vws_core.spark.table import parquet

# Each gives way to a value that the user has set.
_SETTINGS = parquet.SESSION_SETTINGS | {
    "spark.sql.execution.arrow.maxBytesPerBatch": str(16 << 20),  # Rows may be whole books.
    "spark.sql.maxConcurrentOutputFileWriters": "8",  # Spares each task a sort of all its rows by partition.
}
# On one machine, starting a Spark job to list files costs more than listing them.
_LOCAL_SETTINGS = {"spark.sql.sources.parallelPartitionDiscovery.threshold": "1000000"}


@contextmanager
def configured(spark: SparkSession) -> Iterator[None]:
    """Apply the jobs' settings, and afterwards leave the session as it was."""
    wanted = _SETTINGS | (_LOCAL_SETTINGS if str(spark.sparkContext.master).startswith("local") else {})
    with session_settings(spark, {key: value for key, value in wanted.items() if spark.conf.get(key, None) is None}):
        yield
