"""Crowds that behave as a study's annotators did.

The fit says how the annotators differ, and resampled items say how good they are together.
"""

from bisect import bisect_left
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.confusions import confusions
from howsure.planning.simulate import Crowd, even_confusion
from howsure.records import record
from howsure.stats.arrays import Counts, Floats, Ints

_DRAWS = 40
_PANELS = 1_000
_MOST_CELLS = 100_000  # of all the team's confusion matrices


@record
class Team:
    annotators: Ints  # codes in the study
    panels: Ints  # (votes, panels), indexing `annotators`


@record
class Performance:
    """What a set of items says of the crowd as a whole."""

    joint: Floats  # (truth, vote), in items
    agreement: float  # chance that two votes on an item are the same


def draw_team(study: Study, depth: int, rng: np.random.Generator) -> Team:
    """Panels that really shared an item, each made up to `depth` people by their workloads."""
    count, cells = _PANELS, study.n_labels**2
    if study.n_annotators * cells > _MOST_CELLS:
        count = min(max(_MOST_CELLS // (depth * cells), 8), _PANELS)
    items = rng.choice(np.flatnonzero(study.per_item > 1), count)
    starts = np.searchsorted(study.item, items)
    spares = study.annotator[rng.integers(study.n_judgments, size=(count, 6 * depth))]
    panels = []
    for start, size, spare in zip(starts, study.per_item[items], spares, strict=True):
        real = study.annotator[start + rng.permutation(size)[:depth]]
        # A team smaller than the panel is joined by more people like them.
        panels.append(list(islice(cycle(dict.fromkeys([*real.tolist(), *spare.tolist()])), depth)))
    annotators, seats = np.unique(panels, return_inverse=True)
    return Team(annotators, seats.reshape(count, depth).T)


def draw_performances(
    counts: Counts, p: Floats, items: Ints, rng: np.random.Generator
) -> list[Performance]:
    """Rubin's (1981) Bayesian bootstrap, drawing each item's truth from its probabilities."""
    votes, k = counts[:, items].astype(np.float64), len(counts)
    n = votes.sum(axis=0)
    agreement = (votes * (votes - 1)).sum(axis=0) / np.maximum(n * (n - 1), 1)
    label, item = np.nonzero(votes)
    share, bounds = votes[label, item] / n[item], p[:-1, items].cumsum(axis=0)
    performances = []
    for _ in range(_DRAWS):
        weight = rng.exponential(size=len(items))
        truth = (bounds <= rng.random(len(items))).sum(axis=0)
        joint = np.bincount(truth[item] * k + label, weight[item] * share, k * k).reshape(k, k)
        # Half an item of guesswork, so that a pilot without a mistake promises no perfection.
        guess = 0.5 * rng.exponential()
        compared = weight * (n > 1)
        same = (compared @ agreement + guess / k) / (compared.sum() + guess)
        performances.append(Performance(joint.astype(np.float64) + guess / k**2, float(same)))
    return performances


def likeliest_crowd(
    study: Study, p: Floats, team: Team, performances: list[Performance], alike: bool
) -> Crowd:
    if alike:
        confusion = even_confusion(np.full(len(team.annotators), 0.5), len(p))
    else:
        confusion = confusions(study, p, team.annotators)
    joint = np.mean([one.joint for one in performances], axis=0)
    agreement = float(np.mean([one.agreement for one in performances]))
    return matching_crowd(Performance(joint, agreement), confusion, team.panels)


def if_independent(crowd: Crowd, performances: list[Performance]) -> Crowd:
    """So much more often right that they would agree as they do with no shared mistakes.

    Votes alone cannot tell this crowd from the other.
    """
    agreement, right = np.mean([own.agreement for own in performances]), np.eye(len(crowd.shares))
    workload = _workload(crowd.panels, len(crowd.confusion))
    voted, slips = crowd.shares @ np.einsum("j,jtv->tv", workload, crowd.confusion), _slips(crowd)

    def bettered(percent: int) -> Crowd:
        confusion = slips + percent / 100 * (right - slips)
        pooled, shares = np.einsum("j,jtv->tv", workload, confusion), voted
        for _ in range(30):  # EM for the shares that give the same votes
            shares = shares * (pooled @ (voted / (shares @ pooled)))
        return Crowd(shares, confusion, crowd.panels)

    def agrees(percent: int) -> bool:
        own = bettered(percent)
        return _dependence(float(agreement), own.shares, own.confusion, own.panels) < 1e-3

    return bettered(bisect_left(range(100), True, key=agrees))


def _slips(crowd: Crowd) -> Floats:
    """Their confusion, were one label taken for another as often as the other way round.

    A cautious model lends a rare label items that it does not have, and so misses too.
    """
    joint, right = crowd.shares[:, None] * crowd.confusion, np.eye(len(crowd.shares))
    slips = (joint + joint.swapaxes(1, 2)) / np.add.outer(crowd.shares, crowd.shares) * (1 - right)
    slips += right * (1 - slips.sum(axis=2, keepdims=True)).clip(0)
    confusion: Floats = slips / slips.sum(axis=2, keepdims=True)
    return confusion


def without_matrices(crowd: Crowd, items: int) -> Crowd:
    """The crowd as a model sees it that knows one accuracy a person.

    With many labels, most cells of a matrix from `items` items are noise, and so are the shares of
    the rare labels. A simulated model that knew them would profit by that noise.
    """
    k = len(crowd.shares)
    accuracy = np.einsum("jtt,t->j", crowd.confusion, crowd.shares)
    shares = (crowd.shares * items + 1) / (items + k)
    return replace(crowd, shares=shares, confusion=even_confusion(accuracy, k))


def matching_crowd(performance: Performance, confusion: Floats, panels: Ints) -> Crowd:
    """These annotators, adjusted to the label shares, mistakes and agreement of `performance`."""
    items = performance.joint.sum(axis=1)
    workload = _workload(panels, len(confusion))
    confusion = _rake(confusion, workload, performance.joint / items[:, None])
    shares = items / items.sum()
    dependence = _dependence(performance.agreement, shares, confusion, panels)
    return Crowd(shares, confusion, panels, dependence)


def _workload(panels: Ints, n_annotators: int) -> Floats:
    return np.bincount(panels[:3].ravel(), minlength=n_annotators) / panels[:3].size


def _rake(confusion: Floats, workload: Floats, pooled: Floats) -> Floats:
    """Scale everyone's confusion until its mean is `pooled` (Deming and Stephan 1940)."""
    confusion = confusion + 1e-9  # scaling cannot move a zero
    for _ in range(8):
        confusion *= pooled / np.einsum("j,jtv->tv", workload, confusion)
        confusion /= np.einsum("jtv->jt", confusion)[:, :, None]
    return confusion


def _dependence(agreement: float, shares: Floats, confusion: Floats, panels: Ints) -> float:
    """The agreement beyond that of independent votes, as a share of the room for it."""
    first, second = panels[:2, : max(_MOST_CELLS // len(shares) ** 2, 8)]
    apart = np.einsum("ptv,ptv,t->", confusion[first], confusion[second], shares) / len(first)
    return float(np.clip((agreement - apart) / (1 - apart), 0, 0.95))
