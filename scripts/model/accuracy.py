"""F1 on UD-VTB dev, clear errors and short queries, beside pyvi and underthesea: python -m scripts.model.accuracy"""

import random
import re
from collections import Counter
from collections.abc import Callable

import click

from scripts.benchmarks.library import PEERS
from scripts.corpora import KINDS_OF_TEXT, SPELLINGS, everyday, model_labelled, ud_vtb, without_diacritics
from scripts.model.build import finish, pretrained, without_dev
from scripts.model.careless import misspelt
from scripts.tables import print_table
from vws_core import Model, Segmenter
from vws_core.evaluation import Evaluation, compare, evaluate, folds_of
from vws_core.formats.gold import unlabelled
from vws_core.options import ALGORITHMS

Tool = Callable[[str], str]
_FOLDS = 10
_QUERIES = 2000
_SHARE_OF_SLIPS = 0.04

pretrained_option = click.option(
    "--pretrained", "start", type=click.Path(exists=True), help="Reuse a `build --leave-out all` model."
)


def _score(segment: Tool, gold: list[str]) -> Evaluation:
    return compare(gold, [segment(unlabelled(line)) for line in gold])


def f1_on_dev(segment: Tool, respell: Callable[[str], str] = str) -> float:
    return 100 * _score(segment, list(map(respell, ud_vtb("dev")))).scores.f1


def _with_slips(line: str) -> str:
    return misspelt(line, random.Random(line), _SHARE_OF_SLIPS)


def _print_treebank(base: Model) -> None:
    model = without_dev(base)
    tools = {"vws": Segmenter(model=model).segment, **PEERS}
    spellings = SPELLINGS | {"misspelt": _with_slips}
    rows = [(name, *(f"{f1_on_dev(tool, how):.2f}" for tool in tools.values())) for name, how in spellings.items()]
    print_table("F1 on UD-VTB dev, which vws has not seen", ("Spelling", *tools), rows)
    by_algorithm = [f"{f1_on_dev(Segmenter(algorithm, model=model).segment):.2f}" for algorithm in ALGORITHMS]
    print_table("The same, by algorithm", ALGORITHMS, [by_algorithm])

    result = evaluate(Segmenter(model=model), ud_vtb("dev"), model.lexicon)
    recall = result.unknown_found / result.unknown_words
    print(f"\nRecall on dev's {result.unknown_words} longer words outside the lexicon: {recall:.1%}")
    total = Evaluation()
    for rest, held_out in folds_of(ud_vtb("train"), _FOLDS):
        total += evaluate(Segmenter(model=finish(base, rest)), held_out)
    print(f"F1 by {_FOLDS}-fold cross-validation on train: {100 * total.scores.f1:.2f}")


def _print_clear_errors(tools: dict[str, Tool]) -> None:
    by_field = everyday()
    parts = by_field | {
        "all": [line for lines in by_field.values() for line in lines],
        "odd lines": [line for lines in by_field.values() for line in lines[0::2]],
        "even lines": [line for lines in by_field.values() for line in lines[1::2]],
    }
    rows = []
    for name, lines in parts.items():
        rows.append((name, *(f"{_score(tool, lines).clear_errors:.1f}" for tool in tools.values())))
    print_table("Clear errors in 1,000 spaces of everyday text", ("Text", *tools), rows)


def _print_short_queries(tools: dict[str, Tool]) -> None:
    lines = (line for kind in KINDS_OF_TEXT for line in model_labelled(kind))
    words = Counter(word for line in lines for word in re.findall(r"\w+", line))
    pairs = [word for word, _ in words.most_common() if word.islower() and word.count("_") == 1]
    queries = [unlabelled(without_diacritics(word)) for word in pairs[:_QUERIES]]
    shares = [f"{sum('_' not in tool(query) for query in queries) / _QUERIES:.1%}" for tool in tools.values()]
    print_table(f"Of the {_QUERIES:,} commonest words, split when typed alone without diacritics", [*tools], [shares])


@click.command(help=__doc__)
@pretrained_option
def main(start: str | None) -> None:
    _print_treebank(Model.load(start) if start else pretrained())
    tools = {"vws, bundled": Segmenter().segment, **PEERS}
    _print_clear_errors(tools)
    _print_short_queries(tools)


if __name__ == "__main__":
    main()
