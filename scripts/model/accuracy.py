"""F1 on UD-VTB dev in every spelling, beside pyvi and underthesea: python -m scripts.model.accuracy"""

from collections.abc import Callable

import click

from scripts.benchmarks.library import PEERS
from scripts.corpora import SPELLINGS, ud_vtb
from scripts.model.build import finish, pretrained, without_dev
from scripts.tables import print_table
from vws_core import Model, Segmenter
from vws_core.evaluation import compare, evaluate, folds_of
from vws_core.formats.gold import unlabelled
from vws_core.options import ALGORITHMS
from vws_core.text.scores import Scores

pretrained_option = click.option(
    "--pretrained", "start", type=click.Path(exists=True), help="Reuse a `build --leave-out all` model."
)


def f1_on_dev(segment: Callable[[str], str], respell: Callable[[str], str] = str) -> float:
    gold = list(map(respell, ud_vtb("dev")))
    return 100 * compare(gold, [segment(unlabelled(line)) for line in gold]).scores.f1


@click.command(help=__doc__)
@pretrained_option
def main(start: str | None) -> None:
    base = Model.load(start) if start else pretrained()
    model = without_dev(base)
    tools = {"vws": Segmenter(model=model).segment, **PEERS}
    rows = (
        (name, *(f"{f1_on_dev(tool, respell):.2f}" for tool in tools.values())) for name, respell in SPELLINGS.items()
    )
    print_table("F1 on UD-VTB dev, which vws has not seen", ("Spelling", *tools), rows)
    by_algorithm = [f"{f1_on_dev(Segmenter(algorithm, model=model).segment):.2f}" for algorithm in ALGORITHMS]
    print_table("The same, by algorithm", ALGORITHMS, [by_algorithm])

    result = evaluate(Segmenter(model=model), ud_vtb("dev"), model.lexicon)
    recall = result.unknown_found / result.unknown_words
    print(f"\nRecall on dev's {result.unknown_words} longer words outside the lexicon: {recall:.1%}")
    folds = folds_of(ud_vtb("train"), 10)
    total = sum((evaluate(Segmenter(model=finish(base, rest)), held_out).scores for rest, held_out in folds), Scores())
    print(f"F1 by 10-fold cross-validation on train: {100 * total.f1:.2f}")


if __name__ == "__main__":
    main()
