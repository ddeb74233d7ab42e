"""Measures how well dictionaries are chosen and customised, on the public data in VWS_DATA.

Run `python -m scripts.dictionary_choice --model FILE [CHECK...]`. It exits with 1 if a target is missed.
"""

import os
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import compress, product
from pathlib import Path
from typing import Any

import click
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from scripts.corpora import KINDS_OF_TEXT as CORPORA
from scripts.corpora import data_path, model_labelled, own_labels, raw_text, ud_vtb
from scripts.spark_jobs import Submitted
from vws_core import Dictionary, Model, Segmenter
from vws_core.evaluation import evaluate
from vws_core.formats.gold import unlabelled
from vws_core.model.classifier import Classifier
from vws_core.selection.choose import Choice, choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.request import Request
from vws_core.text.phrases import Phrases

# What was measured, and whether it meets its target, if it has one.
Findings = Iterator[tuple[str, bool | None]]


@dataclass
class Setup:
    model: Model
    splits: Sequence[str]

    @cached_property
    def seven(self) -> dict[str, Dictionary]:
        return {file.stem: Dictionary.load(file) for file in sorted(data_path("dictionaries").iterdir())}

    @cached_property
    def gold(self) -> list[str]:
        return [line for split in self.splits for line in ud_vtb(split)]

    def f1(self, algorithm: str, dictionary: Dictionary | None) -> float:
        return 100 * evaluate(Segmenter(algorithm, dictionary, model=self.model), self.gold).scores.f1

    def choose(self, labelled: Sequence[str], candidates: Mapping[str, Dictionary], **settings: Any) -> Choice:
        """For the raw text of labelled lines."""
        request = replace(Request(candidates, self.model), **settings)
        return choose([CorpusRows.of("text", map(unlabelled, labelled))], request)["text"]


labelled_lines = cache(model_labelled)


def words_in(lines: Iterable[str]) -> Counter[str]:
    counts = Counter(re.findall(r"\w+", "\n".join(lines).lower()))
    return Counter({word: uses for word, uses in counts.items() if 0 < word.count("_") < 8})


def default_pick(setup: Setup) -> Findings:
    for algorithm in ("mm", "rmm", "hybrid"):
        choice = setup.choose(setup.gold, setup.seven, algorithm=algorithm)
        f1 = {name: setup.f1(algorithm, setup.seven.get(name or "")) for name in (None, *setup.seven)}
        figures = choice.report["candidates"]
        for name, its in figures.items():
            yield (
                f"{algorithm:6} {name:12} F1 {f1[name]:.2f}  RSOR {its['rsor']:.3f}  gain {its['gain']:+.2f}",
                None,
            )
        picked, best, first = f1[choice.name], max(f1.values()), next(iter(figures))
        yield (
            f"{algorithm}: picked {choice.name} at {picked:.2f}; the best has {best:.2f}",
            picked >= best - 0.5,
        )
        best_listed = max(f1[name] for name in setup.seven)
        yield (
            f"{algorithm}: {first} is first of the seven, at {f1[first]:.2f}",
            f1[first] >= best_listed - 0.5,
        )
        if algorithm == "hybrid":
            yield f"hybrid: with no dictionary {f1[None]:.2f}", picked >= f1[None] - 0.1
            alone = {name: setup.choose(setup.gold, {name: words}).name for name, words in setup.seven.items()}
            worst = min(f1[name] for name in alone.values())
            yield f"hybrid: each list offered alone, at worst {worst:.2f}", worst >= f1[None] - 0.1


def domain_terms(setup: Setup) -> Findings:
    for made_from, used_on in ((1_000_000, 1_000_000), (sys.maxsize, 1_000_000), (sys.maxsize, sys.maxsize)):
        counts = {corpus: words_in(_first_bytes(labelled_lines(corpus)[0::2], made_from)) for corpus in CORPORA}
        fields = Counter(word for words in counts.values() for word in words)
        kinds = {
            "every word": {corpus: list(words) for corpus, words in counts.items()},
            "2,000 commonest": {c: [word for word, _ in words.most_common(2000)] for c, words in counts.items()},
            "only its own": {c: [word for word in words if fields[word] == 1] for c, words in counts.items()},
        }
        rows = [
            (corpus, unlabelled(line))
            for corpus in CORPORA
            for line in _first_bytes(labelled_lines(corpus)[1::2], used_on)
        ]
        batch = CorpusRows(*(pa.array(column, pa.large_string()) for column in zip(*rows, strict=True)))
        for (kind, lists), others in product(kinds.items(), ({}, setup.seven)):
            candidates = {corpus: Dictionary(words) for corpus, words in lists.items()} | others
            picks = {name: choice.name for name, choice in choose([batch], Request(candidates, setup.model)).items()}
            right = sum(corpus == name for corpus, name in picks.items())
            sizes = " for ".join("the half" if size == sys.maxsize else "1 MB" for size in (made_from, used_on))
            rivals = f", among the seven: {', '.join(str(picks[c]) for c in CORPORA)}" if others else ""
            yield f"{kind}, from {sizes}: {right} of 3{rivals}", None if others else right == 3


def _first_bytes(lines: list[str], size: int) -> list[str]:
    return lines[: np.searchsorted(np.cumsum([len(line.encode()) for line in lines]), size) + 1]


def customising(setup: Setup) -> Findings:
    big = setup.seven["viet74k"]
    custom = setup.choose(setup.gold, {"big": big}, customize=True, pinned={"text": "big"}).dictionary
    after = setup.f1("mm", custom)
    yield f"mm with viet74k: {setup.f1('mm', big):.2f}, customised {after:.2f}", after >= 95.5
    plain = setup.f1("hybrid", None)
    starts = {
        "viet74k": custom,
        "the pick of the seven": setup.choose(setup.gold, setup.seven, customize=True).dictionary,
        "nothing": setup.choose(setup.gold, {}, customize=True).dictionary,
    }
    starts["nothing, with each line ten times"] = setup.choose(setup.gold * 10, {}, customize=True).dictionary
    for start, words in starts.items():
        after = setup.f1("hybrid", words)
        yield f"hybrid: {plain:.2f}, with a list customised from {start} {after:.2f}", after >= plain - 0.05


def hidden_words(setup: Setup) -> Findings:
    lines = [line for corpus in CORPORA for line in labelled_lines(corpus)]
    counts = words_in(lines)
    frequent = Dictionary(sorted(word for word, uses in counts.items() if uses >= 20))
    hidden = Dictionary(random.Random(0).sample(frequent.words, 500))
    model = without_words(setup.model, hidden)
    custom = setup.choose(lines, {}, customize=True, model=model).dictionary
    assert custom is not None
    found = int(custom.holds(hidden.words).sum())
    yield f"{found} of {len(hidden)} hidden words found again", found >= 0.7 * len(hidden)
    true_words, lower = Dictionary(counts), [word for word in custom if word.islower()]
    big = setup.seven["viet74k"]
    fitted = setup.choose(lines, {"big": big}, customize=True, pinned={"text": "big"}, model=model).dictionary
    assert fitted is not None
    for start, words in (("nothing", lower), ("viet74k", _outside(big, filter(str.islower, fitted)))):
        share = true_words.holds(words).mean()
        yield (
            f"{share:.1%} of the {len(words):,} lower-case words added to {start} are labelled words",
            share >= 0.9,
        )
        unlisted = _outside(Dictionary(own_labels("words")), words)
        yield f"{true_words.holds(unlisted).mean():.1%} of the {len(unlisted):,} that are not our listed words", None
    new = _outside(model.lexicon, lower)
    yield f"{true_words.holds(new).mean():.1%} of the {len(new):,} that are outside the lexicon too", None


def _outside(dictionary: Dictionary, words: Iterable[str]) -> list[str]:
    words = list(words)
    return list(compress(words, ~dictionary.holds(words)))


def without_words(model: Model, words: Dictionary) -> Model:
    """As if the model had never met them: no lexicon entry, and no weights for them as bigrams."""

    def forgetting(classifier: Classifier, phrases: Phrases) -> Classifier:
        kept = ~np.isin(classifier.phrases.hashes(), phrases.hashes())
        return replace(
            classifier,
            phrases=classifier.phrases.select(kept),
            phrase_payloads=classifier.phrase_payloads[kept],
            pair_weights=classifier.pair_weights[kept[: len(classifier.pair_weights)]],
        )

    spellings = (words.phrases, words.phrases.without_diacritics())
    lexicon = _outside(words, model.lexicon)
    classifiers = tuple(map(forgetting, model.classifiers, spellings))
    return replace(model, classifiers=classifiers, lexicon_text="\n".join(lexicon).encode())


def same_on_spark(setup: Setup) -> Findings:
    from vws_core.spark.choosing.distributed import choose_dictionaries
    from vws_core.spark.driver.session import start_session

    parts = [pa.table({"text": raw_text(corpus)[:20_000]}) for corpus in CORPORA]
    table = pa.concat_tables(
        part.append_column("corpus", pa.repeat(corpus, len(part))) for corpus, part in zip(CORPORA, parts, strict=True)
    )
    request = Request(setup.seven, setup.model, customize=True)
    batch = CorpusRows(table["corpus"].combine_chunks(), table["text"])
    expected = choose([batch], request)
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    spark = start_session("dictionary choice", {"spark.master": "local[2]"})
    with tempfile.TemporaryDirectory() as folder:
        pq.write_table(table, Path(folder, "text.parquet"))
        for partitions in (1, 7):
            texts = spark.read.parquet(folder).repartition(partitions)
            actual = choose_dictionaries(texts, request)
            is_same = all(
                (actual[corpus].report, actual[corpus].word_list) == (choice.report, choice.word_list)
                for corpus, choice in expected.items()
            )
            yield f"{partitions} partitions give one machine's reports and word lists: {is_same}", is_same
    spark.stop()


def many_corpora(setup: Setup) -> Findings:
    texts = pa.array([line for corpus in CORPORA for line in raw_text(corpus)])
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        lists = Path(folder, "dictionaries")
        lists.mkdir()
        for number, words in zip(range(20), list(setup.seven.values()) * 3, strict=False):
            (lists / f"{number}.txt").write_text("\n".join(words.words[number // 7 :: number // 7 + 1]), "utf-8")
        for corpora, copies in ((10, 1), (1000, 1), (1000, 4)):
            source, target = (Path(folder, f"{name}-{corpora}-{copies}") for name in ("in", "out"))
            source.mkdir()
            for copy in range(copies):
                names = (np.arange(len(texts)) * corpora // len(texts) + copy) % corpora
                pq.write_table(
                    pa.table({"corpus": names.astype(str), "text": texts}), source / f"{copy}.parquet", 50_000
                )
            job = Submitted("jobs/segment.py", "--input", source, "--output", target, "--dictionaries", lists)
            seconds[corpora, copies] = job.finish().seconds
            size = copies * texts.nbytes / 1e6
            yield (
                f"{corpora:,} corpora, 20 dictionaries, {size:.0f} MB: {seconds[corpora, copies]:.1f} s",
                None,
            )
    ratio = seconds[1000, 1] / seconds[10, 1]
    yield f"100 times the corpora in the same bytes take {ratio:.2f} times as long", ratio <= 2


def junk_tokens(setup: Setup) -> Findings:
    for millions in (1, 50):
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "in")
            source.mkdir()
            for part in range(millions):
                tokens = pa.array(np.arange(part * 10**6, (part + 1) * 10**6)).cast(pa.string())
                rows = pa.ListArray.from_arrays(np.arange(0, 10**6 + 1, 100), tokens)
                text = pc.binary_join(rows, " x")
                pq.write_table(pa.table({"text": text}), source / f"{part}.parquet")
            lists = data_path("dictionaries")
            job = Submitted("jobs/rank.py", "--input", source, "--output", folder, "--dictionaries", lists)
            usage = job.finish()
        memory = f"driver {usage.driver_bytes >> 20} MB, largest worker {usage.worker_bytes >> 20} MB"
        is_exact = f"{millions * 10**6:,} distinct" in job.log
        yield (
            f"{millions} million distinct tokens, counted exactly: {memory}, {usage.seconds:.0f} s",
            is_exact,
        )


CHECKS: dict[str, Callable[[Setup], Findings]] = {
    "pick": default_pick,
    "terms": domain_terms,
    "customize": customising,
    "hidden": hidden_words,
    "spark": same_on_spark,
    "corpora": many_corpora,
    "junk": junk_tokens,
}


def show(findings: Findings) -> bool:
    """Prints them, and tells whether any missed its target."""
    verdicts = []
    for finding, is_met in findings:
        verdicts.append("" if is_met is None else "met" if is_met else "MISSED")
        click.echo(f"{verdicts[-1]:7}{finding}")
    return "MISSED" in verdicts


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
