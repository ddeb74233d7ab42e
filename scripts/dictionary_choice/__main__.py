"""Measures how well dictionaries are chosen and customised, on the public data in VWS_DATA.

Run `python -m scripts.dictionary_choice --model FILE [CHECK...]`. It exits with 1 if a target is missed.
"""

import sys
from collections.abc import Callable, Sequence

import click

from scripts.dictionary_choice.choosing import default_pick, domain_terms
from scripts.dictionary_choice.customising import accuracy, hidden_words
from scripts.dictionary_choice.findings import Findings, show
from scripts.dictionary_choice.on_spark import junk_tokens, many_corpora, same_on_spark
from scripts.dictionary_choice.setup import Setup
from vws_core import Model

CHECKS: dict[str, Callable[[Setup], Findings]] = {
    "pick": default_pick,
    "terms": domain_terms,
    "customize": accuracy,
    "hidden": hidden_words,
    "spark": same_on_spark,
    "corpora": many_corpora,
    "junk": junk_tokens,
}


@click.command(help=__doc__)
@click.argument("checks", nargs=-1, type=click.Choice(list(CHECKS)))
@click.option("--model", required=True, metavar="FILE", help="From `scripts.model.build --leave-out`.")
@click.option(
    "--left-out",
    type=click.Choice(["all", "dev"]),
    default="all",
    show_default=True,
    help="The part of UD-VTB that the model did not train on. Only that is scored.",
)
def main(checks: Sequence[str], model: str, left_out: str) -> None:
    setup = Setup(Model.load(model), ("train", "dev") if left_out == "all" else ("dev",))
    if setup.model.fingerprint == Model.bundled().fingerprint and {"pick", "customize"} & set(checks or CHECKS):
        raise click.UsageError("the bundled model trained on UD-VTB, so it cannot be scored there")
    is_missed = False
    for check in checks or CHECKS:
        click.echo(f"== {check}")
        is_missed |= show(CHECKS[check](setup))
    sys.exit(is_missed)


if __name__ == "__main__":
    main()
