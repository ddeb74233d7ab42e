"""Runs the kernel on hostile bytes between unreadable pages, so that any stray access kills the process."""

import ctypes
import mmap
import random

import numpy as np

from tests.texts import FRAGMENTS
from vws_core import Dictionary, Segmenter
from vws_core.kernel import calls, emit
from vws_core.kernel.pipeline import segment_rows
from vws_core.kernel.sentences import split_rows
from vws_core.kernel.state import GROUP_TOKENS, WINDOW, WORKSPACE

ROOM = 1 << 23


class Fence:
    def __init__(self):
        memory = np.frombuffer(mmap.mmap(-1, ROOM + 2 * mmap.PAGESIZE), np.uint8)
        for page in (0, ROOM + mmap.PAGESIZE):
            assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + page), mmap.PAGESIZE, 0) == 0
        self.bytes = memory[mmap.PAGESIZE : -mmap.PAGESIZE]

    def take(self, size, at_end=True):
        return self.bytes[ROOM - size :] if at_end else self.bytes[:size]


def hostile_bytes():
    draw = random.Random(0)
    pieces = [piece.encode("utf-8", "surrogatepass") for piece in FRAGMENTS]
    pieces += [bytes([byte]) for byte in (0x80, 0xC0, 0xC3, 0xE1, 0xBB, 0xF0, 0xF4, 0xFF)]
    for _ in range(1500):
        yield b"".join(draw.choices(pieces, k=draw.randrange(120)))
        yield draw.randbytes(draw.randrange(200))
    for unit in (
        b"\xff",
        b"(",
        b"a ",
        b" ",
        b"A.\n",
        b", ",
        b"Ba ",
        b"hoc sinh ",
        "\u2028a".encode(),
        b"a b c",
        b"a!B",
        b"! ",
        b"1 000 ",
        b"\n",
    ):
        for count in (1, 63, 64, 65, 80, 2048, WINDOW - 1, WINDOW, WINDOW + 2100):
            yield unit * count
        yield b"a " * (GROUP_TOKENS - 8) + b"\n" + unit * (WINDOW + 2100)


def main():
    words = Dictionary(["a b", "học sinh", " ".join("a" * 63), "( ("])
    plans = [Segmenter(algorithm, words, words)._plan for algorithm in ("hybrid", "mm", "rmm")] + [Segmenter()._plan]
    text, out, marks, work = Fence(), Fence(), Fence(), Fence().take(WORKSPACE.itemsize)
    runs = 0
    for number, data in enumerate(hostile_bytes()):
        source = text.take(len(data), at_end=number % 3)
        source[:] = np.frombuffer(data, np.uint8)
        offsets = np.array([0, len(data) // 2 * (number % 2), len(data)])
        for form in range(emit.ANALYSIS + 1):
            size, count = calls.room_for(form, len(data))
            buffers = out.take(size), marks.take(8 * count).view(np.int64), np.zeros(2, np.int64)
            segment_rows.run(work.ctypes.data, plans[(number + form) % 4].address, form, source, offsets, *buffers)
            if emit.TOKENS <= form <= emit.SPANS:
                split_rows.run(work.ctypes.data, plans[0].address, form, source, offsets, *buffers)
            runs += 1
    print(runs)


if __name__ == "__main__":
    main()
