"""Populations of synthetic judgments whose alpha is known, to measure intervals against."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from howsure.coefficients import alpha
from howsure.data.study import Study


@dataclass(frozen=True)
class Design:
    items: int
    annotators: int
    gaps: float = 0.0  # the share of judgments that are missing at random


@dataclass(frozen=True)
class Population:
    """`process` says where disagreement comes from.

    "guessing": each judgment is the item's label, or else a draw from the label shares.
    "unclear": everyone agrees on an item, or else everyone draws from the label shares.
    "noise": each judgment cuts a normal variable, the item's value plus an error, into labels.
    In the first two, alpha equals `strength` at every level.
    """

    process: str
    shares: tuple[float, ...]
    strength: float
    level: str = "nominal"

    @cached_property
    def alpha(self):
        if self.process != "noise":
            return self.strength
        return alpha(self.draw(Design(400_000, 3), np.random.default_rng(0))).value

    def draw(self, design, rng):
        shape = (design.items, design.annotators)
        item, annotator = np.nonzero(rng.random(shape) >= design.gaps)
        label = self._labels(shape, rng)[item, annotator]
        items, item = np.unique(item, return_inverse=True)
        study = Study(
            items=("",) * len(items),
            annotators=("",) * design.annotators,
            labels=tuple(str(k + 1) for k in range(len(self.shares))),
            item=item,
            annotator=annotator,
            label=label,
        )
        if self.level != "masi":
            return replace(study, level=self.level)
        subsets = (
            frozenset(choice for bit, choice in enumerate("abcdefgh") if (k + 1) >> bit & 1)
            for k in range(study.n_labels)
        )
        return replace(study, choices=tuple(subsets))

    def _labels(self, shape, rng):
        cuts, column = np.cumsum(self.shares)[:-1], (shape[0], 1)
        if self.process == "noise":
            value = np.sqrt(self.strength) * rng.standard_normal(column)
            error = np.sqrt(1 - self.strength) * rng.standard_normal(shape)
            return np.searchsorted(ndtri(cuts), value + error)
        if self.process == "guessing":
            knows = rng.random(shape) < np.sqrt(self.strength)
        else:
            knows = rng.random(column) < self.strength
        return np.searchsorted(cuts, np.where(knows, rng.random(column), rng.random(shape)))


def even(labels):
    return (1 / labels,) * labels


def coverage(population, design, studies, coefficient=alpha, truth=None, seed=0):
    """The share of intervals that hold the truth, among studies that have an interval."""
    rng = np.random.default_rng(seed)
    truth = population.alpha if truth is None else truth
    found = (coefficient(population.draw(design, rng)) for _ in range(studies))
    return float(np.mean([f.low <= truth <= f.high for f in found if f.low is not None]))
