"""`vws explain`."""

from typing import Any

import click

from .options import build_segmenter, segmenter_options


@click.command()
@click.argument("text", nargs=-1, required=True)
@segmenter_options
@click.option("--features", default=3, type=click.IntRange(0), show_default=True, help="How many to show a gap.")
def explain(text: tuple[str, ...], features: int, **choices: Any) -> None:
    """Show why each gap was joined or split.

    For each gap: the classifier's probability of joining, the stage that decided, and the strongest features.
    A feature's weight is in log-odds, and a positive one favours joining.
    """
    from ..explanation import explain_gaps

    segmenter = build_segmenter(**choices)
    whole = " ".join(text).encode(errors="replace").decode()  # An argument may hold bytes that cannot be printed.
    gaps = explain_gaps(segmenter, whole)
    pairs = [f"{gap.left}{'_' if gap.joined else ' | '}{gap.right}" for gap in gaps]
    width = max(map(len, ["gap", *pairs]))
    click.echo(f"{segmenter.segment(whole)}\n\n{'gap':<{width}}  P(join)  decided by")
    for gap, pair in zip(gaps, pairs, strict=True):
        probability = "-" if gap.probability is None else f"{gap.probability:.3f}"
        click.echo(f"{pair:<{width}}  {probability:>7}  {gap.stage}")
        for name, weight in gap.features[:features]:
            click.echo(f"{'':<{width}}           {weight:+6.2f}  {name}")
