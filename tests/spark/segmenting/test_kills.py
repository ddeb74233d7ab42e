"""A few of the trials of scripts/spark_faults.py, each of which checks readers and the rerun."""

from scripts.spark_faults import Trials


def test_the_batch_job_converges_after_its_driver_or_an_executor_is_killed(spark, tmp_path):
    trials = Trials(spark, tmp_path, "segment")
    assert "0 of 30 partitions new" in trials.kill_driver("writing", 0.0, "python")
    assert "partitions new" in trials.kill_driver("first moved", 0.0)
    assert "none lost or doubled" in trials.kill_executor()


def test_the_stream_writes_each_row_once_after_a_kill_while_publishing(spark, tmp_path):
    assert "partitions new" in Trials(spark, tmp_path, "stream").kill_driver("first moved", 0.0)
