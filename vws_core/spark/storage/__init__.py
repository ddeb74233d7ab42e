"""Files and folders on any file system that Spark reads: a local disk, HDFS or an object store."""

import os
from pathlib import Path

from pyspark.sql import SparkSession

from vws_core.spark.storage.hadoop import HadoopLocation, Jvm
from vws_core.spark.storage.local import LocalLocation
from vws_core.spark.storage.location import Location


def locate(spark: SparkSession, path: str) -> Location:
    """A path with no scheme lies on Hadoop's default file system."""
    location = HadoopLocation.of(Jvm(spark), path)
    if location.uri.startswith("file:"):
        return LocalLocation(Path(os.path.realpath(location.uri.removeprefix("file:"))))
    return location
