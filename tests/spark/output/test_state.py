import json

import pytest

from vws_core import VwsError
from vws_core.spark.output.state import State


def test_state_in_the_first_format_keeps_opening():
    stored = b"""{"format": 1, "layout": ["corpus"],
      "moves": [{"partition": "corpus=a", "staged": "staged/x"}],
      "partitions": {"corpus=a": {"inputs": {"1.parquet": "9 1"}, "outputs": {"p.parquet": 7}, "recipe": "r",
                                  "dictionaries": {"a": "f"}, "streamed": false}},
      "choices": {"a": {"name": "law", "fingerprint": "f", "word_list": "dictionaries/law-f.txt",
                        "method": "m", "source": "f", "candidates": "c", "report": {},
                        "awaits_text": false}}}"""
    state = State.from_bytes(stored, "state.json")
    assert state.partitions["corpus=a"].outputs == {"p.parquet": 7}
    assert json.loads(state.to_bytes()) == json.loads(stored)


@pytest.mark.parametrize(("stored", "message"), [(b'{"format": 2}', "later release"), (b'{"form', "damaged")])
def test_state_that_cannot_be_read_is_an_error_and_not_a_fresh_start(stored, message):
    with pytest.raises(VwsError, match=message):
        State.from_bytes(stored, "state.json")
