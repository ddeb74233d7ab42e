from itertools import product

from vws_core.kernel.calls import is_utf8

EDGES = bytes.fromhex("00 7f 80 8f 90 9f a0 bf c0 c1 c2 df e0 e1 ec ed ef f0 f1 f4 f5 ff")


def test_the_utf8_check_agrees_with_python_on_every_kind_of_sequence():
    for length in range(5):
        for data in map(bytes, product(EDGES, repeat=length)):
            assert is_utf8(b"a" * 61 + data) == (data.decode(errors="ignore").encode() == data), data
