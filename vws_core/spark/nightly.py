"""The nightly job as a function, for a notebook or a scheduler's task."""

import json
import logging
from typing import Any

from pyspark.sql import SparkSession

from vws_core.errors import VwsError
from vws_core.spark.settings import NO_CONNECT, STREAM_ONLY, Settings, checked, parse_config

log = logging.getLogger("vws")


class PartitionsFailedError(VwsError):
    """Some partitions failed, and all else was published. `report` is what `run_job` would have returned."""

    def __init__(self, report: dict[str, Any]) -> None:
        first = report["failures"][0]
        count = len({failure["partition"] for failure in report["failures"]})
        super().__init__(f"{count:,} of the partitions failed. The first: {first['file']}: {first['reason']}")
        self.report = report


def run_job(spark: SparkSession, *, config: str = "", **settings: Any) -> dict[str, Any]:
    """Run the nightly job in this session, and return what its report.json holds.

    The settings are the keys of conf/segment.toml, and override those in the file `config`.
    """
    if type(spark).__module__.startswith("pyspark.sql.connect"):
        raise VwsError(NO_CONNECT)
    # A Connect client may lack what these import.
    from vws_core.spark.segmenting.job import run_batch
    from vws_core.spark.storage import locate

    given = checked({key: value for key, value in settings.items() if value is not None}, "run_job")
    for key in given.keys() & STREAM_ONLY:
        raise VwsError(f"run_job: {key} is for the stream, and this is the batch job")
    if config:
        given = parse_config(locate(spark, str(config)).read_named(), str(config)) | given
    report = run_batch(spark, Settings(**given))
    log.info("%s", report.summary())
    result: dict[str, Any] = json.loads(json.dumps(report.to_dict()))
    if report.failures:
        raise PartitionsFailedError(result)
    return result
