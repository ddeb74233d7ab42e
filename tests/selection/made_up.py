"""Corpora like a shop's reviews and a clinic's questions: short, repetitive, careless and full of opinions."""

import random
import re
from pathlib import Path

_SLIPS = {"ỏ": "õ", "ẫ": "ẩ", "ử": "ữ", "ậ": "ặ", "tr": "ch", "ố": "ô", "ắ": "ấ", "ế": "ê", "ạ": "a"}
_SHARE_OF_CARELESS_LINES = 0.15


class Grammar:
    def __init__(self, name: str) -> None:
        text = (Path(__file__).with_name("grammars") / f"{name}.txt").read_text("utf-8")
        self.rules = {rule: choices.split("|") for rule, choices in re.findall(r"(?m)^([a-z ]+): (.*)$", text)}
        self._random = random.Random(name)

    def lines(self, count: int) -> list[str]:
        return [self._typed(self._expand("line")) for _ in range(count)]

    def _expand(self, rule: str) -> str:
        choices = self.rules[rule]
        weights = [1 / rank for rank in range(2, len(choices) + 2)]
        (choice,) = self._random.choices(choices, weights)
        return re.sub(r"\{(.*?)\}", lambda match: self._expand(match[1]), choice)

    def _typed(self, line: str) -> str:
        if self._random.random() < _SHARE_OF_CARELESS_LINES:
            line = line.replace(*self._random.choice(list(_SLIPS.items())))
        return " ".join(line.split())
