import pytest

from vws_core import VwsError
from vws_core.spark.table.identity import Content
from vws_core.spark.table.records import Record, SourceFile
from vws_core.spark.table.state import Commitment, State


def opened(data):
    return State.from_bytes(data, "state.json", "../.out.vws-work")


def test_state_in_the_first_format_opens_with_its_unfinished_moves():
    stored = b"""{"format": 1, "layout": ["corpus"], "choices": {"a": {"name": "law"}},
      "moves": [{"partition": "corpus=a", "staged": "staged/x"}],
      "partitions": {"corpus=a": {"inputs": {"1.parquet": "9 1"}, "outputs": {"p.parquet": 7}, "recipe": "r",
                                  "dictionaries": {"a": "f"}, "streamed": true}}}"""
    state = opened(stored)
    making = {"recipe": "r", "dictionaries": {"a": "f"}}
    record = Record([SourceFile("1.parquet", 9, 1, Content(0, None))], outputs={"p.parquet": 7}, making=making)
    commitment = Commitment("corpus=a", "../.out.vws-work/staged/x", None, None)
    assert state == State(["corpus"], {"corpus=a": record}, True, [commitment], {"a": {"name": "law"}}, 1)
    assert opened(state.to_bytes()).partitions == state.partitions


def test_state_in_the_second_format_keeps_opening():
    stored = b"""{"format":2,"layout":[],"is_streamed":false,"partitions":{"":{"sources":[["a",9,1,[2,5,[-3,8]]]],
    "departed":[],"outputs":{"p":7},"rows":2,"columns":0,"written_columns":0,"added_columns":["s"],"making":{}}},
    "commitments":[],"choices":{},"schemas":["{}"]}"""
    record = Record([SourceFile("a", 9, 1, Content(2, 5, (-3, 8)))], [], {"p": 7}, 2, "{}", "{}", ["s"])
    assert opened(stored) == State([], {"": record})
    assert opened(stored).to_bytes() == b"".join(stored.split())


@pytest.mark.parametrize(("stored", "message"), [(b'{"format": 3}', "later release"), (b'{"form', "damaged")])
def test_state_that_cannot_be_read_is_an_error_and_not_a_fresh_start(stored, message):
    with pytest.raises(VwsError, match=message):
        opened(stored)
