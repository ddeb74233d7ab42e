"""Times every interface beside pyvi and underthesea, in one run: python -m scripts.benchmarks"""

import statistics
import tempfile
from collections.abc import Iterable
from pathlib import Path

import click

from scripts.benchmarks import chart, command, library, spark
from scripts.benchmarks.library import DEFAULT_PATH, PEERS, Figure
from scripts.corpora import KINDS_OF_TEXT, data_path, raw_text
from scripts.model.accuracy import f1_on_dev, pretrained_option
from scripts.model.build import pretrained, without_dev
from scripts.tables import print_table
from vws_core import Dictionary, Model, Segmenter

PARTS = ("library", "files", "start", "hostile", "training", "spark")
UNSEEN = "unseen news"
KINDS = (UNSEEN, *KINDS_OF_TEXT)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 else f"{value:.2f}"


def _print_figures(title: str, figures: Iterable[Figure]) -> None:
    print_table(title, ("Path", "Unit", "Measured"), ((f.path, f.unit, _rounded(f.value)) for f in figures))


def _dictionary_load(pyvi: float) -> Figure:
    words = Dictionary(word for file in sorted(data_path("dictionaries").iterdir()) for word in Dictionary.load(file))
    words = Dictionary(Dictionary([*words, *Model.bundled().lexicon]).words[:100_000])
    with tempfile.NamedTemporaryFile(suffix=".txt") as file:
        Path(file.name).write_bytes(words.to_bytes())
        taken = library.dictionary_load_seconds(file.name)
    return Figure(f"Loading {len(words):,} words", "syllables that pyvi reads in that time", taken * pyvi)


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Run just these parts.")
@click.option("--gigabytes", default=1.0, show_default=True, help="For the command and for Spark.")
@click.option("--chart", "chart_path", type=click.Path(path_type=Path), help="Draw speed against F1 here.")
@pretrained_option
def main(only: tuple[str, ...], gigabytes: float, chart_path: Path | None, start: str | None) -> None:
    parts = only or PARTS
    speeds: dict[str, list[float]] = {name: [] for name in ("vws", *PEERS)}
    columns = []
    for kind in KINDS:
        lines = library.unseen_news() if kind == UNSEEN else raw_text(kind)
        for peer in PEERS:
            speeds[peer].append(library.peer_speed(peer, lines))
        pyvi = speeds["pyvi"][-1]
        figures = list(library.measure(lines, pyvi)) if "library" in parts or chart_path else []
        speeds["vws"] += [figure.value * pyvi for figure in figures if figure.path == DEFAULT_PATH]
        columns.append(figures + (list(command.measure_file(lines, pyvi, gigabytes)) if "files" in parts else []))
    print_table(
        "Syllables a second",
        ("Tool", *KINDS),
        ((n, *map(_rounded, s)) for n, s in speeds.items() if s),
    )
    rows = ((row[0].path, row[0].unit, *(_rounded(f.value) for f in row)) for row in zip(*columns, strict=True))
    print_table("By kind of text", ("Path", "Unit", *KINDS), rows)

    if "start" in parts:
        _print_figures("Starting", [*command.measure_start(), _dictionary_load(statistics.mean(speeds["pyvi"]))])
    if "hostile" in parts:
        times = ((f"`{unit}`", f"{small:.3f}", f"{large:.2f}") for unit, small, large in library.hostile_seconds())
        print_table("Seconds for one repetitive line", ("Repeated", "5 MB", "50 MB"), times)
    if "training" in parts:
        _print_figures("Training", command.measure_training())
    if "spark" in parts:
        taken = spark.measure(gigabytes, repeats=3)
        jobs = (Figure(job, "x its time", taken[job] / taken[spark.IDENTITY]) for job in spark.JOBS)
        _print_figures(f"Spark, against an identity pandas UDF ({taken[spark.IDENTITY]:.1f} s)", jobs)
    if chart_path:
        tools = {
            "vws": Segmenter(model=without_dev(Model.load(start) if start else pretrained())).segment,
            **PEERS,
        }
        means = {name: statistics.harmonic_mean(values) for name, values in speeds.items()}
        chart.draw(means, {name: f1_on_dev(tool) for name, tool in tools.items()}, chart_path)


main()
