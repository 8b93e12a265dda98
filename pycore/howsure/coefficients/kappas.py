"""Raw agreement and the kappa family, with gaps handled as in Gwet (2014).

They differ only in the disagreement that they expect of chance.
"""

import math
from dataclasses import replace

import numpy as np

from howsure.coefficients.interpretation import NO_OVERLAP, NO_VARIETY
from howsure.coefficients.intervals import Chance, Coefficient, Terms, estimate
from howsure.coefficients.metrics import Metric, absolute, nominal, squared
from howsure.data import scales
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.stats.arrays import Floats

_ONE_LABEL = "There is only one label, so annotators could not have disagreed."


def percent_agreement(votes: Tally) -> Coefficient:
    """The share of an item's pairs of judgments that agree, averaged over items."""
    if not votes.compared.any():
        return Coefficient(None, reason=NO_OVERLAP)
    return estimate(_terms(votes, nominal, Chance(np.ones(votes.n_labels), 1, 1, 1), ceiling=1))


def fleiss_kappa(votes: Tally) -> Coefficient:
    """Fleiss (1971). Label shares are averaged over items, so their sizes may differ."""
    if np.count_nonzero(votes.per_label(1.0)) < 2 and votes.compared.any():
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


def cohen_kappa(table: Tally, metric: Metric = nominal) -> Coefficient:
    """Cohen (1960, 1968), from the second annotator's labels grouped by the first one's.

    The standard error is that of Fleiss, Cohen and Everitt (1969).
    """
    n, cells = table.count.sum(), len(table.count)
    first, second = table.size / n, table.per_label(1 / n)
    pooled = Chance.of((first + second) / 2, metric)
    if np.count_nonzero(first + second) < 2 or pooled.mean == 0:
        return Coefficient(None, reason=NO_VARIETY)
    to_first, to_second = metric(Tally.pooled(first)), metric(Tally.pooled(second))
    chance = (first * to_second).sum()
    expected = to_second[table.group] + to_first[table.label] - chance
    cell = np.tile(np.arange(cells, dtype=np.intp), 2)
    votes = Tally.of(cell, np.concatenate([table.group, table.label]), cells, table.n_labels)
    terms = Terms(disagreement(votes, metric), expected, votes.size, table.count, pooled)
    return estimate(terms, se=math.sqrt((table.count * terms.residual**2).sum()) / (n * chance))


def conger_kappa(study: Study, metric: Metric = nominal) -> Coefficient:
    """Conger (1980): as in Cohen's kappa, chance keeps each annotator's own label shares.

    Every item of the study must have two judgments or more.
    """
    n, r, annotator, label = study.n_items, study.n_annotators, study.annotator, study.label
    votes = study.tally
    usage = Tally.of(annotator, label, r, votes.n_labels)
    habits = replace(usage, count=usage.count / usage.size[usage.group])
    pooled = Chance.of(habits.per_label(1 / r), metric)
    if label.min() == label.max() or pooled.mean == 0:
        return Coefficient(None, reason=NO_VARIETY)
    to_others = (r * pooled.per_label[habits.label] - metric(habits)) / (r - 1)
    own_mean = habits.per_group(to_others)
    chance = own_mean.mean()
    pull = 2 * n / r * (to_others - own_mean[habits.group]) / usage.size[habits.group]
    expected = chance + np.bincount(study.item, pull[usage.cell_of(annotator, label)])
    terms = Terms(disagreement(votes, metric), expected, votes.size, np.ones(n), pooled)
    return estimate(terms, se=math.sqrt((terms.residual**2).mean() / max(n - 1, 1)) / chance)


def weightings(study: Study) -> dict[str, Metric]:
    """The metrics of Cohen's kappa that suit the study, by the ending that they give its name."""
    if not scales.is_ordered(study):
        return {"": nominal}
    position = scales.positions(study)
    return {"": nominal, "_linear": absolute(position), "_quadratic": squared(position)}


def disagreement(votes: Tally, metric: Metric) -> Floats:
    """(items,): the mean distance between two of an item's judgments; 0 if it has only one."""
    return votes.per_group(metric(votes)) / np.maximum(votes.size * (votes.size - 1), 1)


def _shares(votes: Tally) -> Floats:
    return votes.per_label(1 / votes.size[votes.group]) / votes.n_groups


def _corrected(votes: Tally, metric: Metric, chance: Chance, bounded: bool = False) -> Coefficient:
    """`bounded` says that only the largest distance, 1, limits how low the coefficient can go."""
    compared = votes.compared
    if not compared.any():
        return Coefficient(None, reason=NO_OVERLAP)
    if votes.n_labels < 2:
        return Coefficient(None, reason=_ONE_LABEL)
    terms = _terms(votes, metric, chance, 1 / chance.mean if bounded else None)
    # Gwet's standard error also counts it as random which items have a second judgment.
    residual = terms.residual - (1 - terms.ratio) * chance.mean * (compared - compared.mean())
    variance = (residual**2).mean() / max(votes.n_groups - 1, 1)
    return estimate(terms, se=math.sqrt(variance) / (chance.mean * compared.mean()))


def _terms(votes: Tally, metric: Metric, chance: Chance, ceiling: float | None) -> Terms:
    """An item with one judgment says nothing of agreement, but it counts in the label shares."""
    compared = votes.compared
    pull = votes.per_group(chance.per_label[votes.label]) / votes.size - chance.mean
    expected = compared * chance.mean + 2 * compared.mean() * pull
    copies = np.ones(votes.n_groups)
    return Terms(disagreement(votes, metric), expected, votes.size, copies, chance, ceiling)
