"""Reproduces the tables of Nguyen & Le and of Liu & Wang: python -m scripts.model.papers"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from scripts.corpora import cvws, data_path, ud_vtb
from scripts.tables import print_table
from vws_core import Dictionary, Segmenter
from vws_core.evaluation import evaluate, folds_of
from vws_core.formats.files import read_text
from vws_core.formats.gold import unlabelled
from vws_core.selection.overlap import ratios
from vws_core.text.scores import Scores
from vws_core.training.trainer import train

POSTER_F1 = {"lm": 97.21, "lr": 98.12, "lm+lr": 98.14, "lr+post": 98.79, "hybrid": 98.82}
JVN = "jvnsegmenter (64,546)"
OWN = "the corpus's own (9,113)"
# P, R, F1 and ER. For the corpus's own words the paper gives only MM's F1, beside its Figure 3.
TABLE_1 = {
    (JVN, "mm"): "95.87 92.64 94.23 3.99",
    (JVN, "rmm"): "95.53 92.30 93.89 4.32",
    (OWN, "mm"): "- - 95.53 -",
}
TABLE_2 = {JVN: "0.0698 0.6108 0.0427", OWN: "0.8098 1.0000 0.8098"}
TABLE_3 = {JVN: "0.4444 0.3776 0.1678", OWN: "1.0000 0.5606 0.5606"}


def _keeping_case(text: str) -> str:
    """Lookup keys fold case, so a capital is respelt as something that no small letter matches."""
    return "".join(f"zz{letter}" if letter.isupper() else letter for letter in text)


CASES: dict[str, Callable[[str], str]] = {"folded": str, "kept": _keeping_case}


def _percentages(scores: Scores) -> str:
    return " ".join(f"{100 * value:.2f}" for value in (scores.precision, scores.recall, scores.f1, scores.error_rate))


def _long_words(lines: Sequence[str]) -> list[str]:
    return [word for line in lines for word in line.split() if " " in unlabelled(word)]


def poster_table(name: str, sentences: list[str]) -> None:
    totals = dict.fromkeys(POSTER_F1, Scores())
    for training, held_out in folds_of(sentences, 10):
        model = train(training, poster_features=True)
        for algorithm in totals:
            totals[algorithm] += evaluate(Segmenter(algorithm, model=model), held_out).scores
    rows = (
        (algorithm, *_percentages(scores).split()[:3], POSTER_F1[algorithm]) for algorithm, scores in totals.items()
    )
    print_table(f"Nguyen & Le's sub-systems on {name}", ("Sub-system", "P", "R", "F1", "Their F1"), rows)


def _overlap(dictionary: np.ndarray, corpus: np.ndarray) -> np.ndarray:
    dictionary = np.unique(dictionary)
    corpus = np.unique(corpus)
    return np.array(ratios(len(np.intersect1d(dictionary, corpus)), len(dictionary), len(corpus)))


def liu_wang_tables(gold: list[str], word_lists: dict[str, list[str]]) -> None:
    matching = []
    supervised = []
    unsupervised = []
    for name, words in word_lists.items():
        for case, respell in CASES.items():
            lines = list(map(respell, gold))
            dictionary = Dictionary(map(respell, words))
            for algorithm in ("mm", "rmm"):
                ours = _percentages(evaluate(Segmenter(algorithm, dictionary), lines).scores)
                matching.append((name, algorithm, case, ours, TABLE_1.get((name, algorithm), "-")))

            # Each fold measures against the words of the other two thirds.
            thirds = pairwise(len(lines) * third // 3 for third in range(4))
            labelled = (Dictionary(_long_words(lines[:start] + lines[end:])) for start, end in thirds)
            sor = np.mean([_overlap(dictionary.hashes, corpus.hashes) for corpus in labelled], axis=0)
            supervised.append((name, case, " ".join(f"{value:.4f}" for value in sor), TABLE_2[name]))

            syllables = Segmenter("mm", dictionary).analyze(list(map(unlabelled, lines))).key
            rsor = _overlap(dictionary.phrases.keys, syllables)
            unsupervised.append((name, case, " ".join(f"{value:.4f}" for value in rsor), TABLE_3[name]))
    print_table("Liu & Wang, Table 1: P R F1 ER", ("Dictionary", "Algorithm", "Case", "Ours", "Theirs"), matching)
    print_table("Liu & Wang, Table 2: DOR COR SOR", ("Dictionary", "Case", "Ours", "Theirs"), supervised)
    print_table("Liu & Wang, Table 3: RDOR RCOR RSOR", ("Dictionary", "Case", "Ours", "Theirs"), unsupervised)


def main() -> None:
    gold = cvws()
    poster_table("UD-VTB train and dev", ud_vtb("train") + ud_vtb("dev"))
    poster_table("CVWS without repeats", gold)
    jvn = [line for line in read_text(data_path("dictionaries/jvnsegmenter.txt")).splitlines() if " " in line.strip()]
    liu_wang_tables(gold, {JVN: jvn, OWN: _long_words(gold)})


if __name__ == "__main__":
    main()
