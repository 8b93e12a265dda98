"""Krippendorff's alpha (Krippendorff 2011, "Computing Krippendorff's alpha-reliability")."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from howsure.coefficients import metrics
from howsure.coefficients.interpretation import (
    NO_OVERLAP,
    NO_VARIETY,
    Verdict,
    read_alpha,
    read_both,
)
from howsure.coefficients.intervals import Chance, Coefficient, Terms, estimate
from howsure.coefficients.metrics import Metric
from howsure.data import scales
from howsure.data.study import Level, Study
from howsure.data.tally import Tally
from howsure.stats.arrays import Floats

AlphaLevel = Level | Literal["masi"]


@dataclass(frozen=True, kw_only=True)
class Alpha(Coefficient):
    level: AlphaLevel
    verdict: Verdict
    reading: str
    as_rating: Coefficient | None = None  # at the interval level, where the numbers may be ratings


def alpha(study: Study) -> Alpha:
    """Alpha at the study's own level, with its interval and what it means."""
    level = level_of(study)
    found = alpha_at(level, study, study.tally)
    if study.undecided and found.value is not None:
        rated = alpha_at("interval", study, study.tally)
        reading = read_both(found, rated)
        return Alpha(
            **vars(found), level=level, verdict="undecided", reading=reading, as_rating=rated
        )
    verdict, reading = read_alpha(found, level)
    return Alpha(**vars(found), level=level, verdict=verdict, reading=reading)


def level_of(study: Study) -> AlphaLevel:
    return study.level if study.choices is None else "masi"


def alpha_at(level: AlphaLevel, study: Study, votes: Tally) -> Coefficient:
    terms = alpha_terms(votes, metric_at(level, study, votes.pairable))
    if terms is None:
        return Coefficient(None, reason=NO_VARIETY if votes.compared.any() else NO_OVERLAP)
    if level == "ordinal":
        terms = replace(terms, observed=terms.observed + _through_ranks(votes, terms.ratio))
    return estimate(terms)


def yes_no_alpha(yes: Floats, size: Floats) -> Coefficient:
    """Alpha for a yes or no, from each item's yeses and judgments: (items,) both."""
    # Items with the same number of judgments and of yeses are alike, so each kind is held once.
    base = int(size.max()) + 1
    kinds = Tally.of(size.astype(np.intp), yes.astype(np.intp), base, base)
    n = len(kinds.count)
    counts = np.column_stack([kinds.group - kinds.label, kinds.label]).astype(np.float64)
    group, label = np.divmod(np.arange(2 * n, dtype=np.intp), 2)
    terms = alpha_terms(Tally(group, label, counts.ravel(), n, 2), metrics.nominal, kinds.count)
    if terms is None:
        reason = "It is in all of the compared answers, or in none." if base > 2 else NO_OVERLAP
        return Coefficient(None, reason=reason)
    return estimate(terms)


def alpha_terms(votes: Tally, metric: Metric, copies: Floats | float = 1.0) -> Terms | None:
    """None where chance would produce no disagreement either, so that alpha is 0 / 0."""
    copies = copies * votes.compared.astype(np.float64)
    totals = votes.per_label(copies[votes.group])
    if np.count_nonzero(totals) < 2:
        return None
    n = totals.sum()
    chance = Chance.of(totals / n, metric)
    if chance.mean == 0:
        return None
    mean_size = n / copies.sum()
    observed = votes.per_group(metric(votes)) / np.maximum(votes.size - 1, 1) * (n - 1) / n
    expected = votes.per_group(2 * chance.per_label[votes.label] - chance.mean)
    return Terms(observed / mean_size, expected / mean_size, votes.size, copies, chance)


def metric_of(study: Study, votes: Tally) -> Metric:
    """The distance of the study's own alpha, on these votes."""
    return metric_at(level_of(study), study, votes.pairable)


def metric_at(level: AlphaLevel, study: Study, totals: Floats) -> Metric:
    match level:
        case "nominal":
            return metrics.nominal
        case "ordinal":
            return metrics.squared(scales.midranks(totals))
        case "interval":
            return metrics.squared(scales.positions(study))
        case "ratio":
            return metrics.ratio(scales.magnitudes(study))
        case "masi":
            return metrics.masi(study.choices or ())


def distances(study: Study) -> Floats:
    """(labels, labels): the distances that the study's alpha uses, up to a constant factor."""
    totals = study.tally.pairable
    if not totals.any():
        totals = np.bincount(study.label, minlength=study.n_labels).astype(np.float64)
    n = study.n_labels
    first, second = np.triu_indices(n, 1)
    pair, label = np.arange(len(first)).repeat(2), np.column_stack([first, second]).ravel()
    twos, upper = Tally(pair, label, np.ones(len(pair)), len(first), n), np.zeros((n, n))
    if n > 1:
        upper[first, second] = metric_at(level_of(study), study, totals)(twos)[::2]
    return upper + upper.T


def _through_ranks(votes: Tally, ratio: float) -> Floats:
    """(items,), summing to 0: an item also moves ordinal alpha by moving the labels' ranks."""
    totals = votes.pairable
    rank, n = scales.midranks(totals), totals.sum()
    x, size = rank[votes.label], votes.size[votes.group]
    apart = (size * x - votes.per_group(x)[votes.group]) / np.maximum(size - 1, 1)
    slope = 4 * (votes.per_label(apart) - ratio * totals * (rank - 0.5)) / n
    pull = slope.sum() - np.cumsum(slope) + slope / 2  # a judgment lifts the ranks above it
    pull -= (pull * totals).sum() / n
    moved: Floats = votes.per_group(pull[votes.label]) * np.count_nonzero(votes.compared) / n
    return moved
