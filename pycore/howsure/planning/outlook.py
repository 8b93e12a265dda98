"""The crowd that a plan expects, and how to describe one without a pilot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from howsure.arrays import Floats
from howsure.checks import check_count, check_number, checked_list
from howsure.errors import InputError
from howsure.planning.crowds import Performance, matching_crowd
from howsure.planning.resample import Resampled
from howsure.planning.simulate import Crowd, even_confusion
from howsure.special import beta_quantile

MOST_LABELS = 200
_SKILL_LEVELS = 20
_PANELS = 4096


@dataclass(frozen=True, eq=False)
class Outlook:
    crowd: Crowd
    belief: Crowd  # what a model of its votes will take it to be
    distance: Floats  # (labels, labels): what alpha counts as disagreement
    alpha: float  # exact or the pilot's own, which a simulated sample would only come near
    resampled: Resampled | None = None  # the pilot's items
    performances: Sequence[Performance] = ()  # what else the pilot allows of the crowd

    @property
    def from_pilot(self) -> bool:
        return self.resampled is not None

    def alternatives(self) -> Iterator[Crowd]:
        """Other crowds that could as well have produced the pilot: one at a time, for memory."""
        for performance in self.performances:
            yield matching_crowd(performance, self.crowd.confusion, self.crowd.panels)


def assumed_outlook(
    accuracy: float | None,
    classes: int | None,
    shares: Sequence[float] | None,
    spread: float | None,
    depth: int,
    rng: np.random.Generator,
) -> Outlook:
    """A large crowd whose mistakes are independent, and spread evenly over the wrong labels."""
    if accuracy is None:
        raise InputError(
            "Give --accuracy, the share of items that an annotator gets right, "
            "or the label files of a pilot."
        )
    check_number("accuracy", accuracy, 0.001, 1)
    label_shares = _label_shares(classes, shares)
    n_labels = len(label_shares)
    confusion = even_confusion(_accuracies(accuracy, spread), n_labels)
    panels = rng.integers(len(confusion), size=(depth, _PANELS), dtype=np.intp)
    alpha = _alpha(label_shares, confusion.mean(axis=0))
    crowd = Crowd(label_shares, confusion, panels)
    return Outlook(crowd, crowd, 1 - np.eye(n_labels), alpha)


def _alpha(shares: Floats, confusion: Floats) -> float:
    used = shares @ confusion
    return float(1 - shares @ (confusion * (1 - confusion)).sum(axis=1) / (used @ (1 - used)))


def _label_shares(classes: int | None, shares: Sequence[float] | None) -> Floats:
    check_count("classes", classes, 2, MOST_LABELS, optional=True)
    if shares is None:
        return np.full(classes or 2, 1 / (classes or 2))
    shares = checked_list("shares", shares, "numbers")
    if not 2 <= len(shares) <= MOST_LABELS or classes not in (None, len(shares)):
        wanted = classes or f"2 to {MOST_LABELS}"
        raise InputError(
            f"--shares needs one number for each of {wanted} labels, not {len(shares)}."
        )
    for share in shares:
        check_number("shares", share, 1e-6, 1e9)
    return np.array(shares, dtype=np.float64) / sum(shares)


def _accuracies(mean: float, spread: float | None) -> Floats:
    """Evenly spaced quantiles of the beta distribution with this mean and standard deviation."""
    check_number("spread", spread, 0, 0.5, optional=True)
    if spread is None or spread < 0.002:
        return np.array([mean], dtype=np.float64)
    widest = np.floor(90 * np.sqrt(mean * (1 - mean))) / 100
    if spread > widest:
        raise InputError(
            f"Accuracies that average {mean:g} cannot spread by {spread:g} and stay between "
            f"0 and 1. Set --spread to at most {widest:g}."
        )
    size = mean * (1 - mean) / spread**2 - 1
    levels = (np.arange(_SKILL_LEVELS) + 0.5) / _SKILL_LEVELS
    accuracies = beta_quantile(levels, mean * size, (1 - mean) * size)
    centred: Floats = np.clip(accuracies + mean - accuracies.mean(), 0, 1)
    return centred
