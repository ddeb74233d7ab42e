"""A few of the trials of scripts/faults/kills.py, each of which checks readers and the rerun."""

import pytest

from scripts.faults.kills import Trials

pytestmark = pytest.mark.slow


def test_the_batch_job_converges_after_its_driver_or_an_executor_is_killed(spark, tmp_path):
    trials = Trials(spark, tmp_path, "segment")
    assert trials.kill_driver("writing", 0.0, "python").new_partitions == 0
    assert trials.kill_driver("first moved", 0.0).new_partitions > 0
    assert trials.kill_executor() == 32_400


def test_the_stream_writes_each_row_once_after_a_kill_while_publishing(spark, tmp_path):
    assert Trials(spark, tmp_path, "stream").kill_driver("first moved", 0.0).new_partitions > 0
