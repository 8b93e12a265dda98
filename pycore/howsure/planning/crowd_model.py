"""The crowd that a plan expects: one that is assumed, or a pilot's items resampled."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from howsure.checks import check_count, check_number, checked_list
from howsure.data.study import Study
from howsure.errors import InputError
from howsure.labels.models.fitting import UNSEEN
from howsure.planning.crowds import Performance, matching_crowd
from howsure.planning.simulate import Crowd, even_confusion
from howsure.records import record
from howsure.stats.arrays import Counts, Floats, Ints
from howsure.stats.special import beta_quantile

_COPIES = 10_000
_DRAWS = 30

MOST_LABELS = 200
_SKILL_LEVELS = 20
_PANELS = 4096


@record
class Resampled:
    vote: Ints  # (votes, copies)
    chances: Floats  # (draws, copies): each copy's weight in a Bayesian bootstrap of the items
    real: int  # votes that most items had; the rest are made up


def resample(study: Study, alpha: float, depth: int, rng: np.random.Generator) -> Resampled:
    """Copies of the items that were judged twice, each with its real votes in a new order."""
    items = rng.permutation(np.flatnonzero(study.per_item > 1))[:_COPIES]
    source = np.arange(_COPIES // len(items) * len(items)) % len(items)
    vote = _real_votes(study.votes[:, items[source]], depth, rng)
    _continue(vote, study.per_item[items[source]], max(alpha, 0), rng)
    weights = rng.exponential(size=(_DRAWS, len(items)))[:, source]
    real = int(np.median(study.per_item[items]))
    return Resampled(vote, weights / weights.sum(axis=1, keepdims=True), real)


def _real_votes(counts: Counts, depth: int, rng: np.random.Generator) -> Ints:
    """(depth, copies), drawn without replacement from `counts` (labels, copies) while they last."""
    bounds, labels = counts.cumsum(axis=0, dtype=np.intp), np.arange(len(counts))[:, None]
    vote = np.empty((depth, counts.shape[1]), dtype=np.intp)
    for seat in range(depth):
        vote[seat] = (bounds <= rng.random(counts.shape[1]) * bounds[-1]).sum(axis=0)
        bounds -= labels >= vote[seat]
    return vote


def _continue(vote: Ints, real: Ints, alpha: float, rng: np.random.Generator) -> None:
    """Past an item's `real` votes, repeat one of them or draw what was seen beside its label.

    Repeating with chance (n - 1) alpha / (1 + (n - 1) alpha) keeps alpha as it is. Of nominal
    labels this makes Pólya's urn, and on a scale it keeps near misses near.
    """
    order = np.argsort(vote[0], kind="stable")
    firsts, beside = vote[0, order], vote[1, order]
    for n in range(2, len(vote)):
        copy = np.flatnonzero(real <= n)
        earlier = vote[rng.integers(n, size=len(copy)), copy]
        start, stop = np.searchsorted(firsts, earlier), np.searchsorted(firsts, earlier + 1)
        drawn = beside.take(rng.integers(start, np.maximum(stop, start + 1)), mode="clip")
        repeat = rng.random(len(copy)) < (n - 1) * alpha / (1 + (n - 1) * alpha)
        vote[n, copy] = np.where(repeat | (start == stop), earlier, drawn)


@record
class Agreeing:
    """What the precision of alpha depends on."""

    distance: Floats  # (labels, labels): what alpha counts as disagreement
    alpha: float  # exact or the pilot's own, which a simulated sample would only come near
    resampled: Resampled | None  # the pilot's items


@record
class CrowdModel(Agreeing):
    crowd: Crowd
    belief: Crowd  # what a model of its votes will take it to be
    unseen: float  # the share of labels that may be wrong because annotators err together
    performances: Sequence[Performance] = ()  # what else the pilot allows of the crowd
    choices: int = 1  # the crowd answers each, and a label is right only if all of them are
    at_best: Crowd | None = None  # where no gold shows whether mistakes are shared
    from_pairs: bool = False  # whether two votes an item were enough to arrive at the `belief`

    @property
    def from_pilot(self) -> bool:
        return self.resampled is not None

    def alternatives(self) -> Iterator[Crowd]:
        """Other crowds that could as well have produced the pilot: one at a time, for memory."""
        for performance in self.performances:
            yield matching_crowd(performance, self.crowd.confusion, self.crowd.panels)


def assumed_crowd_model(
    accuracy: float | None,
    classes: int | None,
    shares: Sequence[float] | None,
    spread: float | None,
    depth: int,
    rng: np.random.Generator,
) -> CrowdModel:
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
    # A model learns the label shares from the votes, which make a rare label seem commoner.
    belief = replace(crowd, shares=(label_shares + label_shares @ confusion.mean(axis=0)) / 2)
    return CrowdModel(1 - np.eye(n_labels), alpha, None, crowd, belief, UNSEEN * (1 - accuracy))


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
