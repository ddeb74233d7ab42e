import math

import pytest

from vws_core import Segmenter
from vws_core.explanation import explain_gaps


@pytest.mark.parametrize("text", ["Học sinh đến Hà Nội học bài", "hoc sinh dang nghien cuu lịch sử"])
def test_the_features_add_up_to_the_probability(segmenter, text):
    gaps = explain_gaps(segmenter, text)
    assert len(gaps) == 6
    for gap in gaps:
        assert gap.probability == pytest.approx(1 / (1 + math.exp(-sum(weight for _, weight in gap.features))))


def test_each_gap_names_the_stage_that_decided():
    gaps = explain_gaps(Segmenter(user_words=["đi về"]), "học sinh, đi về")
    assert [gap.stage for gap in gaps] == ["classifier", "token rules", "user words", "user words"]
