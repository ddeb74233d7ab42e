"""Measures the styles that respell text: python -m scripts.styles"""

import re
import time
from collections.abc import Callable, Sequence
from functools import partial

import click
import pyarrow as pa
from pyvi import ViTokenizer
from wordfreq import top_n_list

from scripts.benchmarks.timing import seconds_in_turn
from scripts.corpora import cvws, data_path, everyday, raw_text, ud_vtb, without_diacritics
from scripts.model.splitter import SYLLABLE
from scripts.tables import print_table
from vws_core import Segmenter
from vws_core.formats.gold import read_gold

_RUN_WORDS = 3
_FOREIGN_WORDS = 10_000
_PYVI_RUNS = 10_000
_TIMED_LINES = 20_000


def runs_of_words(sentences: Sequence[str]) -> list[str]:
    """Each distinct run of three words that are all letters, in lower case with a space between syllables."""
    runs = []
    for sentence in sentences:
        words = sentence.lower().replace("~", "_").split()
        for start in range(0, len(words) - _RUN_WORDS + 1, _RUN_WORDS):
            runs.append(" ".join(words[start : start + _RUN_WORDS]).replace("_", " "))
    return [run for run in dict.fromkeys(runs) if re.fullmatch("[a-z ]+", without_diacritics(run))]


def _everyday_runs(*kinds: str) -> list[str]:
    """From the even lines. The odd ones helped to tune the splitter."""
    lines = everyday()
    return runs_of_words([line for kind in kinds for line in lines[kind][1::2]])


def _news_runs() -> list[str]:
    """From CVWS, less the sentences of its first fold, which helped to tune the splitter."""
    tuned_on = set(read_gold([data_path("gold/cvws/fold1.txt")]))
    return runs_of_words([sentence for sentence in cvws() if sentence not in tuned_on])


def _percent_equal(first: Sequence[str], second: Sequence[str]) -> str:
    return f"{100 * sum(one == other for one, other in zip(first, second, strict=True)) / len(first):.1f}"


def _percent_restored(segmenter: Segmenter, runs: Sequence[str]) -> str:
    found = segmenter.segment_batch([run.replace(" ", "") for run in runs], "search")
    return _percent_equal([terms.replace("_", " ") for terms in found], runs)


def _accuracy_row(segmenter: Segmenter, name: str, runs: list[str]) -> list[str]:
    bare = list(map(without_diacritics, runs))
    vietnamese = [run for run in bare if all(map(SYLLABLE.fullmatch, run.split()))]
    agreement = _percent_equal(*(segmenter.segment_batch(texts, "search-ascii") for texts in (runs, bare)))
    return [
        name,
        f"{len(runs):,}",
        _percent_restored(segmenter, vietnamese),
        _percent_restored(segmenter, bare),
        agreement,
    ]


def _each(function: Callable[[str], object], texts: Sequence[str]) -> None:
    for text in texts:
        function(text)


def _times_pyvi(segmenter: Segmenter, runs: list[str]) -> float:
    """pyvi cannot split such runs, so it gets the same ones with their spaces."""
    unspaced = pa.array([without_diacritics(run).replace(" ", "") for run in runs])
    sample = runs[:_PYVI_RUNS]
    start = time.perf_counter()
    ViTokenizer.tokenize(" ".join(sample))
    pyvi_seconds = (time.perf_counter() - start) * len(runs) / len(sample)
    return pyvi_seconds / seconds_in_turn({"vws": partial(segmenter.segment_batch, unspaced, "search")})["vws"]


def _speed_rows(segmenter: Segmenter, lines: list[str]) -> list[list[str]]:
    styles = ("inline", "phobert", "search", "search-ascii")
    interfaces: dict[str, Callable[[str], object]] = {
        "`segment_batch`, Arrow": partial(segmenter.segment_batch, pa.array(lines)),
        "`segment_batch`, a list": partial(segmenter.segment_batch, lines),
        "`segment`, by paragraph": lambda style: _each(partial(segmenter.segment, style=style), lines),
    }
    rows = []
    for name, work in interfaces.items():
        taken = seconds_in_turn({style: partial(work, style) for style in styles})
        rows.append([name, *(f"{taken['inline'] / taken[style]:.2f}" for style in styles[1:])])
    return rows


@click.command(help=__doc__)
def main() -> None:
    segmenter = Segmenter()
    held_out = {
        "CVWS (news)": _news_runs(),
        "Everyday text": _everyday_runs("conversation", "news", "questions", "tech"),
        "Social media": _everyday_runs("social"),
        "UD-VTB dev (tuned on)": runs_of_words(ud_vtb("dev")),
    }
    print_table(
        "Runs of three words, in percent",
        ("Text", "Runs", "Split right, if Vietnamese", "With foreign words too", "Same terms without diacritics"),
        (_accuracy_row(segmenter, name, runs) for name, runs in held_out.items()),
    )
    english = [word for word in top_n_list("en", _FOREIGN_WORDS) if re.fullmatch("[a-z]+", word)]
    click.echo(f"Of {len(english):,} common English words, {_percent_restored(segmenter, english)}% stay whole.")
    all_runs = [run for runs in held_out.values() for run in runs]
    click.echo(f"Unspaced runs are split and segmented at {_times_pyvi(segmenter, all_runs):.0f} x pyvi's speed.\n")
    print_table(
        "Speed on Wikipedia, as a share of the default style's",
        ("Interface", "phobert", "search", "search-ascii"),
        _speed_rows(segmenter, raw_text("wikipedia")[:_TIMED_LINES]),
    )


if __name__ == "__main__":
    main()
