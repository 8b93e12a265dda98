"""Raw agreement and the kappa family, with gaps handled as in Gwet (2014).

They differ only in the disagreement that they expect of chance.
"""

import math
from dataclasses import replace

import numpy as np

from howsure.arrays import Floats, Ints
from howsure.coefficients.intervals import Chance, Coefficient, Terms, estimate
from howsure.coefficients.metrics import Metric, nominal
from howsure.coefficients.reading import NO_OVERLAP, NO_VARIETY
from howsure.coefficients.tally import Tally

_ONE_LABEL = "There is only one label, so annotators could not have disagreed."


def percent_agreement(votes: Tally) -> Coefficient:
    """The share of an item's pairs of judgments that agree, averaged over items."""
    if not (votes.size > 1).any():
        return Coefficient(None, reason=NO_OVERLAP)
    return estimate(_terms(votes, nominal, Chance(np.ones(votes.n_labels), 1, 1, 1), ceiling=1))


def fleiss_kappa(votes: Tally) -> Coefficient:
    """Fleiss (1971). Label shares are averaged over items, so their sizes may differ."""
    if np.count_nonzero(votes.per_label(1.0)) < 2 and (votes.size > 1).any():
        return Coefficient(None, reason=NO_VARIETY)
    return _corrected(votes, nominal, Chance.of(_shares(votes), nominal))


def brennan_prediger(votes: Tally) -> Coefficient:
    """Brennan and Prediger (1981): chance picks every label equally often."""
    chance = Chance.of(np.full(votes.n_labels, 1 / votes.n_labels), nominal)
    return _corrected(votes, nominal, chance, bounded=True)


def gwet_ac(votes: Tally, metric: Metric = nominal) -> Coefficient:
    """Gwet's (2008) AC1, or AC2 with a metric whose largest distance is 1."""
    q, shares = votes.n_labels, _shares(votes)
    all_weights = q**2 - metric(Tally.pooled(np.ones(q))).sum()
    per_label = 1 - all_weights / max(q * (q - 1), 1) * (1 - shares)
    chance = replace(
        Chance.of(shares, metric),
        per_label=per_label,
        mean=float((shares * per_label).sum()),
        farthest=float(per_label.max()),
    )
    return _corrected(votes, metric, chance, bounded=True)


def cohen_kappa(
    item: Ints, annotator: Ints, label: Ints, n_labels: int, metric: Metric = nominal
) -> Coefficient:
    """Cohen (1960, 1968) for two annotators, and Conger's (1980) extension for more.

    Chance keeps each annotator's own label shares. The arrays are (judgments,), every item has
    two judgments or more, and items and annotators are numbered without gaps.
    """
    if not len(item):
        return Coefficient(None, reason=NO_OVERLAP)
    n, r = int(item.max()) + 1, int(annotator.max()) + 1
    votes, usage = Tally.of(item, label, n, n_labels), Tally.of(annotator, label, r, n_labels)
    habits = replace(usage, count=usage.count / usage.size[usage.group])
    pooled = Chance.of(habits.per_label(1 / r), metric)
    if label.min() == label.max() or pooled.mean == 0:
        return Coefficient(None, reason=NO_VARIETY)
    from_others = (r * pooled.per_label[habits.label] - metric(habits)) / (r - 1)
    own_mean = habits.per_group(from_others)
    pull = 2 * n / r * (from_others - own_mean[habits.group]) / usage.size[habits.group]
    expected = own_mean.mean() + np.bincount(item, pull[usage.cell_of(annotator, label)])
    terms = Terms(disagreement(votes, metric), expected, votes.size, np.ones(n), pooled)
    # For two annotators this is the variance of Fleiss, Cohen and Everitt (1969).
    residual = (terms.observed - terms.ratio * expected) / own_mean.mean()
    return estimate(terms, se=math.sqrt((residual**2).mean() / (n if r == 2 else max(n - 1, 1))))


def disagreement(votes: Tally, metric: Metric) -> Floats:
    """(items,): the mean distance between two of an item's judgments; 0 if it has only one."""
    return votes.per_group(metric(votes)) / np.maximum(votes.size * (votes.size - 1), 1)


def _shares(votes: Tally) -> Floats:
    return votes.per_label(1 / votes.size[votes.group]) / votes.n_groups


def _corrected(votes: Tally, metric: Metric, chance: Chance, bounded: bool = False) -> Coefficient:
    """`bounded` says that only the largest distance, 1, limits how low the coefficient can go."""
    compared = votes.size > 1
    if not compared.any():
        return Coefficient(None, reason=NO_OVERLAP)
    if votes.n_labels < 2:
        return Coefficient(None, reason=_ONE_LABEL)
    terms = _terms(votes, metric, chance, 1 / chance.mean if bounded else None)
    # Gwet's standard error also counts it as random which items have a second judgment.
    residual = terms.observed - terms.ratio * terms.expected
    residual -= (1 - terms.ratio) * chance.mean * (compared - compared.mean())
    variance = (residual**2).mean() / max(votes.n_groups - 1, 1)
    return estimate(terms, se=math.sqrt(variance) / (chance.mean * compared.mean()))


def _terms(votes: Tally, metric: Metric, chance: Chance, ceiling: float | None) -> Terms:
    """An item with one judgment says nothing of agreement, but it counts in the label shares."""
    compared = votes.size > 1
    pull = votes.per_group(chance.per_label[votes.label]) / votes.size - chance.mean
    expected = compared * chance.mean + 2 * compared.mean() * pull
    copies = np.ones(votes.n_groups)
    return Terms(disagreement(votes, metric), expected, votes.size, copies, chance, ceiling)
