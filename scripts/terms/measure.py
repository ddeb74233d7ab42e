"""Measures the terms that customising finds in fields that neither the model nor the term classifier saw.

Run `python -m scripts.terms.measure --model FILE`. It exits with 1 if a target is missed.
"""

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress

import click
import numpy as np

from scripts.corpora import data_path
from scripts.dictionary_choice.findings import Findings, show
from scripts.dictionary_choice.words import without_words, words_in
from scripts.terms.labels import HELD_OUT_FIELDS, field_lines, read_labels
from vws_core import Dictionary, Model, Segmenter
from vws_core.evaluation import evaluate
from vws_core.formats.gold import read_gold, unlabelled
from vws_core.selection.choose import Choice, choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.customise.word_list import Section
from vws_core.selection.request import Request

_SIZE = 200
_FEW_USES = 4
_LEAST_RECALL = 0.75
_LEAST_PRECISION = 0.9
_EVERYDAY_FIELDS = {
    "conversation": ["conversation"],
    "news": ["news"],
    "questions": ["questions"],
    "social": [],
    "tech": ["tech-ml", "tech-docs"],
}


def customised(lines: Sequence[str], model: Model) -> Choice:
    return choose([CorpusRows.of("field", lines)], Request({}, model, customize=True))["field"]


def commonest_split(words: Sequence[str], lines: Sequence[str], model: Model) -> list[str]:
    """Of these words, the commonest that the model splits in most of their uses."""
    uses = words_in(Segmenter("mm", Dictionary(words)).segment_batch(lines))
    is_wanted = Dictionary(words).holds(list(uses))
    uses = Counter({word: uses[word] for word in compress(uses, is_wanted)})
    joins = words_in(Segmenter(model=model).segment_batch(lines))
    return [word for word, count in uses.most_common() if 2 * joins[word] < count][:_SIZE]


def recovered(words: Sequence[str], lines: Sequence[str], choice: Choice, model: Model) -> int:
    """How many of the words the list holds, and the segmenter then joins more often than before."""
    assert choice.dictionary is not None
    before = words_in(Segmenter(model=model).segment_batch(lines))
    after = words_in(Segmenter(dictionary=choice.dictionary, model=model).segment_batch(lines))
    return sum(after[word] > before[word] for word in compress(words, choice.dictionary.holds(words)))


def recall(lines: Sequence[str], labelled: Sequence[str], choice: Choice, model: Model) -> Findings:
    ours = commonest_split(read_labels("commonest")["word"].words, lines, model)
    found = recovered(ours, lines, choice, model)
    yield f"{found} of the {len(ours)} commonest split words, by our labels", found >= _LEAST_RECALL * len(ours)

    counts = words_in(labelled)
    joins = words_in(Segmenter(model=model).segment_batch(lines))
    tools = [word for word, count in counts.most_common() if 2 * joins[word] < count][:_SIZE]
    rare = sum(counts[word] < _FEW_USES for word in tools)
    found = recovered(tools, lines, choice, model)
    yield f"{found} of {len(tools)} by the labelling tool's, of which {rare} have under {_FEW_USES} uses", None

    general = words_in(line for field in ("conversation", "news") for line in field_lines(field))
    own = [word for word, _ in counts.most_common() if word not in general and joins[word]][:_SIZE]
    forgetful = without_words(model, Dictionary(own))
    split = commonest_split(own, lines, forgetful)
    found = recovered(split, lines, customised(lines, forgetful), forgetful)
    yield f"{found} of the {len(split)} that it splits once the field's own {len(own)} are hidden from it", None


def precision(choice: Choice, shows_unlabelled: bool) -> Findings:
    labels = read_labels("added")
    sections = dict(_sections(choice))
    samples = {
        "all that it adds": [word for words in sections.values() for word in words],
        "the new terms alone": sections[Section.TERMS.value],
    }
    for name, words in samples.items():
        # Ordering by a hash draws much the same random sample when the list changes a little.
        sample = sorted(words, key=lambda word: hashlib.sha256(word.lower().encode()).digest())[:_SIZE]
        held = {label: phrases.holds(sample) for label, phrases in labels.items()}
        counts = Counter({label: int(mask.sum()) for label, mask in held.items()})
        counts["unlabelled"] = len(sample) - counts.total()
        if shows_unlabelled:
            click.echo(",".join(compress(sample, ~np.any(list(held.values()), axis=0))).lower())
        is_met = counts["word"] >= _LEAST_PRECISION * len(sample) if name == "all that it adds" else None
        yield f"of {name} ({len(words):,}), a random {len(sample)}: {dict(counts)}", is_met


def clear_errors(model: Model) -> Findings:
    """On everyday lines, each with the list made from them and from the field that they were taken out of."""
    for name, fields in _EVERYDAY_FIELDS.items():
        gold = read_gold([data_path(f"model-labelled/everyday/{name}.txt")])
        lines = [unlabelled(line) for line in chain(gold, *map(field_lines, fields))]
        before = evaluate(Segmenter(model=model), gold).wrong_spaces
        words = customised(lines, model).dictionary
        after = evaluate(Segmenter(dictionary=words, model=model), gold).wrong_spaces
        yield f"{name}: {before} clear errors, and {after} with its list", after <= before


def _sections(choice: Choice) -> Iterator[tuple[str, list[str]]]:
    assert choice.word_list is not None
    _, *pieces = re.split(r"(?m)^# --- (.*) ---\n", choice.word_list.decode())
    for title, rows in zip(pieces[0::2], pieces[1::2], strict=True):
        yield title, [row.split("\t")[0].strip('"') for row in rows.splitlines() if not row.startswith("#")]


@click.command(help=__doc__)
@click.option("--model", "path", required=True, metavar="FILE", help="From `scripts.model.build --without-field`.")
@click.option("--show-unlabelled", is_flag=True, help="Print the sampled words that lack a label, with no scores.")
def main(path: str, show_unlabelled: bool) -> None:
    model = Model.load(path)
    is_missed = False
    for field in HELD_OUT_FIELDS:
        labelled = field_lines(field)
        lines = list(map(unlabelled, labelled))
        choice = customised(lines, model)
        click.echo(f"== {field}")
        is_missed |= show(recall(lines, labelled, choice, model))
        is_missed |= show(precision(choice, show_unlabelled))
    click.echo("== everyday text")
    is_missed |= show(clear_errors(model))
    sys.exit(is_missed)


if __name__ == "__main__":
    main()
