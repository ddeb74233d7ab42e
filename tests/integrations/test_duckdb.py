import duckdb

from tests.texts import LABELLED, RAW
from vws_core import Segmenter
from vws_core.integrations.duckdb import register


def test_many_vectors_of_rows_keep_their_order_and_nulls(segmenter):
    connection = duckdb.connect()
    register(connection)
    texts = [*RAW, None, ""]
    rows = "range(1000) r(n), unnest(?) WITH ORDINALITY t(text, i)"
    query = f"SELECT vws_segment(text), vws_words(text) FROM {rows} ORDER BY n, i"
    expected = [(line, segmenter.words(raw)) for line, raw in zip(LABELLED, RAW, strict=True)]
    assert connection.execute(query, [texts]).fetchall() == [*expected, (None, None), ("", [])] * 1000


def test_a_prefix_gives_a_second_segmenter():
    connection = duckdb.connect()
    register(connection)
    register(connection, Segmenter(user_words=["đi về"]), style="tokens", prefix="mine")
    assert connection.sql("SELECT vws_segment('đi về!'), mine_segment('đi về!')").fetchall() == [("đi về!", "đi_về !")]
