"""A gap classifier for one spelling, as it is stored, and as the kernel reads it."""

import os
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..kernel.calls import BUCKET, Plan, build_table, extend_all, table_memory
from ..text.phrases import Phrases
from .features import SYLLABLE_TRAITS, TABLE_SIZES, TABLES, TEMPLATE_TRAITS
from .layout import ACCENTED, PAIR_ROW, SYLLABLE_ROW, WEIGHT

Axes = tuple[str, ...]


def shape_of(axes: Axes) -> tuple[int, ...]:
    return tuple(1 << TEMPLATE_TRAITS[axis].bits for axis in axes)


def quantise(weights: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(weights), WEIGHT.min, WEIGHT.max).astype(np.int16)


@dataclass(frozen=True)
class CompiledClassifier:
    syllables: np.ndarray
    phrases: np.ndarray
    syllable_weights: np.ndarray
    pair_weights: np.ndarray
    trait_weights: np.ndarray
    syllable_numbers: np.ndarray
    """Where each syllable's rows lie in `syllable_weights`, after a 0 for any unknown syllable."""
    pair_slots: np.ndarray
    salt: int = field(default_factory=lambda: int.from_bytes(os.urandom(8), signed=True))

    def install(self, plan: Plan, spelling: int) -> None:
        names = ("syllables", "phrases", "syllable_weights", "trait_weights")
        plan.use(spelling, **{name: getattr(self, name) for name in names})
        if spelling == ACCENTED:
            plan.set(salt=self.salt)


@dataclass(frozen=True)
class Classifier:
    """Weights are int16 log-odds times `layout.SCALE`."""

    syllable_keys: np.ndarray
    syllable_payloads: np.ndarray
    syllable_weights: np.ndarray
    """By syllable, then cased or caseless, then place. An extra first row stands for any unknown syllable."""
    phrases: Phrases
    """Pairs first, then longer phrases."""
    phrase_payloads: np.ndarray
    pair_weights: np.ndarray
    """By pair, then place."""
    template_weights: dict[Axes, np.ndarray]

    @cached_property
    def compiled(self) -> CompiledClassifier:
        syllables, slots = build_table(extend_all(0, self.syllable_keys), self.syllable_payloads, has_values=True)
        syllable_numbers = np.append(0, self._number_syllables())
        syllables[slots + BUCKET] = syllable_numbers[1:]
        syllable_weights = table_memory(len(syllable_numbers) * 2 * SYLLABLE_ROW, np.int16).reshape(-1, 2, SYLLABLE_ROW)
        syllable_weights[syllable_numbers, :, : len(SYLLABLE_TRAITS)] = self.syllable_weights

        phrases, phrase_slots = self.phrases.table(self.phrase_payloads, has_values=True)
        pair_slots = phrase_slots[: len(self.pair_weights)]
        pair_weights = phrases[BUCKET:]  # A pair's four weights are its value in the table.
        pair_weights[pair_slots] = np.ascontiguousarray(self.pair_weights).view(np.int64)[:, 0]
        return CompiledClassifier(
            syllables,
            phrases,
            syllable_weights,
            pair_weights.view(np.int16).reshape(-1, PAIR_ROW),
            self._add_up_templates(),
            syllable_numbers,
            pair_slots,
        )

    def _number_syllables(self) -> np.ndarray:
        """From 1, with those in the most phrases first, so that common syllables share the CPU's cache lines."""
        in_phrases = np.sort(self.phrases.keys)
        uses = in_phrases.searchsorted(self.syllable_keys, "right") - in_phrases.searchsorted(self.syllable_keys)
        numbers = np.empty(len(uses), np.int64)
        numbers[np.argsort(-uses)] = np.arange(1, len(uses) + 1)
        return numbers

    def _add_up_templates(self) -> np.ndarray:
        tables = {axes: np.zeros((1,) * len(axes), np.int32) for axes in TABLES}
        for axes, weights in sorted(self.template_weights.items(), key=lambda item: item[1].size):
            home = next((table for table in TABLES if set(axes) <= set(table)), None)
            if home is None:
                raise ValueError(f"no table of the kernel holds the template {axes}")
            in_order = weights.transpose([axes.index(axis) for axis in home if axis in axes])
            missing = [place for place, axis in enumerate(home) if axis not in axes]
            tables[home] = tables[home] + np.expand_dims(in_order, missing)
        narrow = {axes: table.clip(WEIGHT.min, WEIGHT.max).astype(np.int16) for axes, table in tables.items()}
        whole = [np.broadcast_to(table, shape_of(axes)).ravel() for axes, table in narrow.items()]
        return np.concatenate(whole, out=table_memory(sum(TABLE_SIZES), np.int16))
