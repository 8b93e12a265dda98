"""Synthetic studies, whose truth is known."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from howsure.data.study import Study
from howsure.stats.arrays import Floats, Ints

_NEVER = 1e-9  # keeps the logarithm of an impossible vote finite


@dataclass(frozen=True, eq=False)
class Crowd:
    """Annotators, and the items that they face."""

    shares: Floats  # (labels,) how common each true label is
    confusion: Floats  # (annotators, labels, labels): P(vote | truth), a row per truth
    panels: Ints  # (votes, panels): who may judge an item together, in the order they are asked
    dependence: float = 0.0  # how far annotators stumble on the same items, from 0 to 1

    @cached_property
    def log_shares(self) -> Floats:
        return np.log(self.shares + _NEVER)

    @cached_property
    def log_confusion(self) -> Floats:
        """(truth, annotators x votes)."""
        return np.log(self.confusion + _NEVER).transpose(1, 0, 2).reshape(len(self.shares), -1)


@dataclass(frozen=True, eq=False)
class Sample:
    """Simulated items, each with the same number of votes."""

    truth: Ints  # (items,)
    annotator: Ints  # (votes, items)
    vote: Ints  # (votes, items)


@dataclass(frozen=True, eq=False)
class Simulation:
    study: Study
    truth: Ints  # (items,)


def simulate(
    items: int,
    confusion: Floats,
    per_item: int = 3,
    shares: ArrayLike | None = None,
    dependence: float = 0.0,
    seed: int = 0,
) -> Simulation:
    """A study in which `per_item` different annotators, drawn at random, judge each item."""
    rng = np.random.default_rng(seed)
    n_annotators, n_labels, _ = confusion.shape
    truth = rng.choice(n_labels, items, p=None if shares is None else np.asarray(shares))
    annotator = random_panels(n_annotators, min(per_item, n_annotators), items, rng)
    vote = cast_votes(confusion, truth, annotator, dependence, rng)
    item = np.broadcast_to(np.arange(items), vote.shape)
    return Simulation(
        Study.from_codes(item.ravel(), annotator.ravel(), vote.ravel(), n_labels), truth
    )


def even_confusion(accuracy: ArrayLike, n_labels: int) -> Floats:
    """(annotators, labels, labels) for annotators who spread their mistakes evenly."""
    right = np.asarray(accuracy, dtype=np.float64).reshape(-1, 1, 1)
    return np.where(np.eye(n_labels, dtype=bool), right, (1 - right) / (n_labels - 1))


def random_panels(n_annotators: int, size: int, count: int, rng: np.random.Generator) -> Ints:
    """(size, count): different annotators in each column, by Floyd's sampling algorithm."""
    panels = np.empty((size, count), dtype=np.intp)
    for seat, last in enumerate(range(n_annotators - size, n_annotators)):
        drawn = rng.integers(last + 1, size=count)
        panels[seat] = np.where((panels[:seat] == drawn).any(axis=0), last, drawn)
    return rng.permuted(panels, axis=0)


def sample_items(crowd: Crowd, items: int, rng: np.random.Generator) -> Sample:
    """Items in the crowd's label shares, each judged by one of its panels."""
    evenly = (np.arange(items) + rng.random()) / items
    truth = np.searchsorted(np.cumsum(crowd.shares)[:-1], evenly, side="right")
    annotator = crowd.panels[:, rng.integers(crowd.panels.shape[1], size=items)]
    vote = cast_votes(crowd.confusion, truth, annotator, crowd.dependence, rng)
    return Sample(truth, annotator, vote)


def cast_votes(
    confusion: Floats, kind: Ints, annotator: Ints, dependence: float, rng: np.random.Generator
) -> Ints:
    """(votes, items): what each `annotator` (votes, items) says of an item of each `kind` (items,).

    `confusion` is (annotators, kinds, labels); at its simplest, an item's kind is its true label.
    """
    _, n_kinds, n_labels = confusion.shape
    bounds = np.minimum(confusion.cumsum(axis=2), 1).reshape(-1, n_labels)
    row = annotator * n_kinds + kind
    # Adding its number to each row lets one search serve them all.
    ladder = (bounds + np.arange(len(bounds))[:, None]).ravel()
    step = np.searchsorted(ladder, row + rng.random(row.shape), side="right")
    return _echo(np.minimum(step - row * n_labels, n_labels - 1), dependence, rng)


def _echo(vote: Ints, dependence: float, rng: np.random.Generator) -> Ints:
    """Make any two votes on an item one and the same with chance `dependence`.

    This is the urn of Blackwell and MacQueen (1973). Some items come out easy and others mislead
    everyone, while the crowd's mean accuracy stays as it is.
    """
    for earlier in range(1, len(vote)):
        chance, source = rng.random((2, vote.shape[1]))
        item = np.flatnonzero(chance < earlier * dependence / (1 + (earlier - 1) * dependence))
        vote[earlier, item] = vote[(source[item] * earlier).astype(np.intp), item]
    return vote
