"""The library's paths on one kind of text, each as a multiple of pyvi or of the default path."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from pyvi import ViTokenizer
from underthesea import word_tokenize

from scripts.benchmarks.timing import seconds, seconds_in_turn
from scripts.corpora import SPELLINGS, cvws, data_path
from vws_core import Dictionary, Segmenter
from vws_core.formats.gold import unlabelled
from vws_core.kernel import warm_up
from vws_core.options import STYLES
from vws_core.text.syllables import count_syllables as count_in_arrow

PEERS: dict[str, Callable[[str], str]] = {
    "pyvi": ViTokenizer.tokenize,
    "underthesea": partial(word_tokenize, format="text"),
}
DEFAULT_PATH = "`segment_batch`, Arrow, one core"
_PEER_SYLLABLES = 200_000
# A shorter text is repeated, so that starting a thread is no visible share of a batch's time.
_BATCH_SYLLABLES = 4_000_000
_SHORT_SYLLABLES = 25
_SENTENCES_IN_A_PARAGRAPH = 4


@dataclass(frozen=True)
class Figure:
    path: str
    unit: str
    value: float


def unseen_news() -> list[str]:
    """Paragraphs of Liu & Wang's corpus, on which no bundled model is trained."""
    sentences = list(dict.fromkeys(map(unlabelled, cvws())))
    firsts = range(0, len(sentences), _SENTENCES_IN_A_PARAGRAPH)
    return [" ".join(sentences[first : first + _SENTENCES_IN_A_PARAGRAPH]) for first in firsts]


def count_syllables(lines: Sequence[str]) -> int:
    return count_in_arrow(pa.array(lines, pa.large_string()))


def _each(function: Callable[[str], object], lines: Sequence[str]) -> None:
    for line in lines:
        function(line)


def peer_speed(name: str, lines: Sequence[str]) -> float:
    """Syllables a second, on lines spread evenly over the text."""
    sample = lines[:: count_syllables(lines) // _PEER_SYLLABLES + 1]
    PEERS[name](sample[0])
    return count_syllables(sample) / seconds(partial(_each, PEERS[name], sample), repeats=3)


def _variants(lines: list[str], copies: int) -> dict[str, Callable[[], object]]:
    """The other things that can be done to an Arrow batch."""
    default = Segmenter()
    array = pa.array(lines * copies)
    big_list = Dictionary.load(data_path("dictionaries/viet74k.txt"))

    def respelt(spelling: str) -> pa.Array:
        return pa.array(list(map(SPELLINGS[spelling], lines)) * copies)

    return {
        **{f"`{style}` style": partial(default.segment_batch, array, style) for style in STYLES if style != "inline"},
        "`phobert` style, one sentence a line": partial(default.segment_batch, array, "phobert", sentences=True),
        "`words_batch`": partial(default.words_batch, array),
        "`spans_batch`": partial(default.spans_batch, array),
        "`sentences_batch`": partial(default.sentences_batch, array),
        "`mm`": partial(Segmenter("mm").segment_batch, array),
        "`rmm`": partial(Segmenter("rmm").segment_batch, array),
        "A dictionary of 73,000 words": partial(Segmenter(dictionary=big_list).segment_batch, array),
        "7,000 user words": partial(Segmenter(user_words=big_list.words[::10]).segment_batch, array),
        "NFD": partial(default.segment_batch, respelt("NFD")),
        "No diacritics": partial(default.segment_batch, respelt("no diacritics")),
    }


def _measure_batches(lines: list[str], pyvi: float) -> Iterator[Figure]:
    default = Segmenter()
    syllables = count_syllables(lines)
    copies = math.ceil(_BATCH_SYLLABLES / syllables)
    array = pa.array(lines * copies)
    variants = _variants(lines, copies)
    once = "The same, on the text only once"
    two_cores = "`segment_batch`, Arrow, two cores"
    on_list = "`segment_batch` on a list"
    taken = seconds_in_turn(
        {
            DEFAULT_PATH: partial(default.segment_batch, array),
            once: partial(default.segment_batch, array[: len(lines)]),
            two_cores: partial(default.segment_batch, array, threads=2),
            **variants,
            on_list: partial(default.segment_batch, lines * copies),
        }
    )
    pyvi_seconds = syllables / pyvi
    yield Figure(DEFAULT_PATH, "x pyvi", copies * pyvi_seconds / taken[DEFAULT_PATH])
    yield Figure(once, "x pyvi", pyvi_seconds / taken[once])
    yield Figure(two_cores, "x one core", taken[DEFAULT_PATH] / taken[two_cores])
    yield from (Figure(name, "x the default", taken[DEFAULT_PATH] / taken[name]) for name in variants)
    yield Figure(on_list, "x pyvi", copies * pyvi_seconds / taken[on_list])


def _measure_single_texts(lines: list[str], pyvi: float) -> Iterator[Figure]:
    default = Segmenter()
    pyvi_seconds = count_syllables(lines) / pyvi
    for call in (default.words, default.spans, default.sentences, default.sentence_spans):
        taken = seconds(partial(_each, call, lines), repeats=3)
        yield Figure(f"`{call.__name__}`, paragraph by paragraph", "x pyvi", pyvi_seconds / taken)
    openings = (line.split()[:_SHORT_SYLLABLES] for line in lines)
    short = [" ".join(syllables) for syllables in openings if len(syllables) == _SHORT_SYLLABLES]
    speed = count_syllables(short) / seconds(partial(_each, default.segment, short))
    yield Figure(f"`segment`, {_SHORT_SYLLABLES} syllables at a time", "x pyvi", speed / peer_speed("pyvi", short))


def measure(lines: list[str], pyvi: float) -> Iterator[Figure]:
    warm_up()
    yield from _measure_batches(lines, pyvi)
    yield from _measure_single_texts(lines, pyvi)


def dictionary_load_seconds(file: str) -> float:
    """From the file to a Segmenter that is ready to run."""
    return seconds(lambda: Segmenter(dictionary=Dictionary.load(file)))


def hostile_seconds() -> Iterator[tuple[str, float, float]]:
    """One line of 5 MB and one of 50 MB, for repetitive input of several kinds."""
    segmenter = Segmenter()
    for unit in (
        "công nhân sản xuất ",
        "Nguyễn ",
        "a",
        "a.",
        "a-",
        "(",
        "a@",
        "http://",
        ":",
        "1,",
        "1ngày",
        "&amp;",
        "\u0301",
        "\u200b",
        "👩\u200d",
    ):
        times = []
        for size in (5_000_000, 50_000_000):
            line = unit * (size // len(unit.encode()))
            start = time.perf_counter()
            segmenter.segment(line)
            times.append(time.perf_counter() - start)
        yield ascii(unit), times[0], times[1]
