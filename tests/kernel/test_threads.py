import itertools
import operator
import queue
import threading

import pytest

from vws_core.kernel.threads import map_in_threads, stream_in_threads


def test_results_keep_their_order_and_every_thread_takes_part():
    all_started = threading.Barrier(3, timeout=30)

    def square(number):
        if number < 3:
            all_started.wait()
        return number**2

    assert map_in_threads(square, range(50), 3) == [number**2 for number in range(50)]


def test_an_error_reaches_the_caller_and_leaves_the_other_pieces_undone():
    done = []

    def fail_early(number):
        done.append(1 / (number - 1))

    with pytest.raises(ZeroDivisionError):
        map_in_threads(fail_early, range(3_000_000), 2)
    assert len(done) < 2_999_999


@pytest.mark.parametrize("threads", [1, 3])
def test_a_result_is_delivered_while_the_next_piece_is_awaited(threads):
    answers = queue.SimpleQueue()

    def questions():
        for number in range(20):
            yield number
            assert answers.get(timeout=30) == -number

    stream_in_threads(operator.neg, questions(), answers.put, threads)


def test_nothing_is_delivered_after_a_delivery_fails():
    delivered = []

    def deliver(number):
        if number == 5:
            raise BrokenPipeError
        delivered.append(number)

    with pytest.raises(BrokenPipeError):
        stream_in_threads(abs, itertools.count(), deliver, 3)
    assert delivered == list(range(5))
