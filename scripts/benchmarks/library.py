"""The library's paths on one kind of text, each as a multiple of pyvi or of the default path."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from pyvi import ViTokenizer
from underthesea import word_tokenize

from scripts.benchmarks.timing import seconds, seconds_in_turn
from scripts.corpora import SPELLINGS, data_path
from vws_core import Dictionary, Segmenter

PEERS: dict[str, Callable[[str], str]] = {
    "pyvi": ViTokenizer.tokenize,
    "underthesea": partial(word_tokenize, format="text"),
}
DEFAULT_PATH = "`segment_batch`, Arrow, one core"
_PEER_SYLLABLES = 200_000


@dataclass(frozen=True)
class Figure:
    path: str
    target: str
    value: float


def count_syllables(lines: Sequence[str]) -> int:
    return sum(len(line.split()) for line in lines)


def _each(function: Callable[[str], object], lines: Sequence[str]) -> None:
    for line in lines:
        function(line)


def peer_speed(name: str, lines: Sequence[str]) -> float:
    """Syllables a second, on lines spread evenly over the text."""
    sample = lines[:: count_syllables(lines) // _PEER_SYLLABLES + 1]
    PEERS[name](sample[0])
    return count_syllables(sample) / seconds(partial(_each, PEERS[name], sample), repeats=3)


def measure(lines: list[str], pyvi: float) -> Iterator[Figure]:
    default, array, syllables = Segmenter(), pa.array(lines), count_syllables(lines)
    default.segment_batch(array[:1])
    big_list = Dictionary.load(data_path("dictionaries/viet74k.txt"))
    variants = {
        "`tokens` style": partial(default.segment_batch, array, "tokens"),
        "`words_batch`": partial(default.words_batch, array),
        "`spans_batch`": partial(default.spans_batch, array),
        "`mm`": partial(Segmenter("mm").segment_batch, array),
        "`rmm`": partial(Segmenter("rmm").segment_batch, array),
        "A dictionary of 73,000 words": partial(Segmenter(dictionary=big_list).segment_batch, array),
        "7,000 user words": partial(Segmenter(user_words=big_list.words[::10]).segment_batch, array),
        "NFD": partial(default.segment_batch, pa.array(map(SPELLINGS["NFD"], lines))),
        "No diacritics": partial(default.segment_batch, pa.array(map(SPELLINGS["no diacritics"], lines))),
    }
    two_cores, on_list = "The same on two cores", "`segment_batch` on a list"
    taken = seconds_in_turn(
        {
            DEFAULT_PATH: partial(default.segment_batch, array),
            two_cores: partial(default.segment_batch, array, threads=2),
            **variants,
            on_list: partial(default.segment_batch, lines),
        }
    )
    whole = syllables / pyvi
    yield Figure(DEFAULT_PATH, "165 x pyvi", whole / taken[DEFAULT_PATH])
    yield Figure(two_cores, "1.8 x one core", taken[DEFAULT_PATH] / taken[two_cores])
    yield from (Figure(name, "0.5 x the default", taken[DEFAULT_PATH] / taken[name]) for name in variants)
    yield Figure(on_list, "110 x pyvi", whole / taken[on_list])
    yield Figure(
        "`words`, paragraph by paragraph",
        "43 x pyvi",
        whole / seconds(partial(_each, default.words, lines), 3),
    )
    sentences = [" ".join(words[:25]) for words in map(str.split, lines) if len(words) >= 25]
    speed = 25 * len(sentences) / seconds(partial(_each, default.segment, sentences))
    yield Figure(
        "`segment`, 25 syllables at a time",
        "30 x pyvi",
        speed / peer_speed("pyvi", sentences),
    )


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
        "\u0301",
        "\u200b",
        "👩\u200d",
    ):
        times = []
        for size in (5_000_000, 50_000_000):
            line, start = unit * (size // len(unit.encode())), time.perf_counter()
            segmenter.segment(line)
            times.append(time.perf_counter() - start)
        yield ascii(unit), times[0], times[1]
