"""One interval for every coefficient of the form 1 - observed / expected disagreement.

It is Wilson's interval for the observed disagreement, at the effective sample size that a jackknife
over items gives. A jackknife knows only the kinds of item that it has seen, so each limit is found
as though the study also held an item that pushes that way. docs/methods/agreement.md has the
formulas, and tests/benchmarks/coverage.py measures the coverage.
"""

import math
from dataclasses import dataclass

import numpy as np

from howsure.coefficients.metrics import Metric
from howsure.data.results import Estimate
from howsure.data.tally import Tally
from howsure.records import record
from howsure.stats.arrays import Floats
from howsure.stats.special import Z95

# How much the added items count. Both were chosen for their coverage in simulations.
_DISPUTED_WEIGHT = 0.5
_UNANIMOUS_WEIGHT = 0.2  # with balanced labels; it grows to 1 as one label comes to dominate
_MAX_LEVERAGE = 0.75  # leaving out the only item of a rare label must not divide by zero


@dataclass(frozen=True)
class Coefficient(Estimate):
    """`se` is the large-sample standard error. The interval is not `value` ± 1.96 `se`."""

    se: float | None = None


@record
class Chance:
    """The disagreement that chance would produce."""

    per_label: Floats  # (labels,) the expected distance from this label to another judgment
    mean: float
    farthest: float  # the largest of `per_label` among the labels in use
    step: float  # the mean distance between two judgments that differ

    @classmethod
    def of(cls, shares: Floats, metric: Metric) -> "Chance":
        """If judgments were drawn at random with these label shares."""
        per_label = metric(Tally.pooled(shares))
        mean, differ = float((shares * per_label).sum()), float((shares * (1 - shares)).sum())
        step = mean / differ if mean > 0 and differ > 0 else 1.0
        return cls(per_label, mean, float(per_label[shares > 0].max()), step)


@record
class Terms:
    """Each item's part in the observed and the expected disagreement, to first order.

    All arrays are (items,). An item of average size has parts of the size of one distance.
    """

    observed: Floats
    expected: Floats
    size: Floats  # judgments
    copies: Floats  # how many items the entry stands for
    chance: Chance
    ceiling: float | None = None  # of observed / expected, if not set by the smallest item

    @property
    def ratio(self) -> float:
        return float((self.copies * self.observed).sum() / (self.copies * self.expected).sum())

    @property
    def residual(self) -> Floats:
        return self.observed - self.ratio * self.expected


def estimate(terms: Terms, se: float | None = None) -> Coefficient:
    """The coefficient with its 95% interval. The standard error is the jackknife's unless given."""
    compared = terms.copies * (terms.size > 1)
    n, ratio = float(compared.sum()), terms.ratio
    if n < 2:
        return Coefficient(tidy(1 - ratio), reason="One item is too few for an interval.")
    smallest, mean_size = terms.size[compared > 0].min(), (compared * terms.size).sum() / n
    ceiling = max(terms.ceiling or float(smallest / (smallest - 1)), ratio)
    jackknife = _Jackknife(terms, n)
    dispute = _disputed_item(terms.chance, float(mean_size))
    with_dispute = jackknife.adding(_DISPUTED_WEIGHT, observed=dispute, expected=dispute / ceiling)
    weight, accord = _unanimous_item(terms.chance)
    with_accord = jackknife.adding(weight, observed=0, expected=accord)
    low = 1 - max(_wilson_limit(*with_dispute, ceiling, Z95), ratio)
    high = 1 - min(_wilson_limit(*with_accord, ceiling, -Z95), ratio)
    if se is None:
        se = math.sqrt(jackknife.adding(0, 0, 0)[1])
    return Coefficient(tidy(1 - ratio), tidy(low), tidy(high), se=tidy(se))


def proportion(hits: int, n: int) -> Coefficient:
    """A share of items with Wilson's (1927) interval."""
    share = hits / n
    low, high = (tidy(_wilson(share, 1 / n, z)) for z in (-Z95, Z95))
    return Coefficient(share, low, high, se=math.sqrt(share * (1 - share) / n))


def tidy(figure: float) -> float:
    """Without the rounding noise that would make an exact 0 negative, or an exact 1 fall short."""
    return round(float(figure), 12) + 0.0


def _disputed_item(chance: Chance, size: float) -> float:
    """Its observed part: that of guessing or of one dissenter, whichever is larger."""
    step = max(chance.step, math.sqrt(chance.step * chance.farthest))
    return max(chance.mean, 2 * step / size)


def _unanimous_item(chance: Chance) -> tuple[float, float]:
    """Its weight and its expected part, if all chose the rarest label."""
    rare = max(min(chance.farthest, chance.step), chance.mean)
    return 1 - (1 - _UNANIMOUS_WEIGHT) * chance.mean / rare, 2 * rare - chance.mean


class _Jackknife:
    def __init__(self, terms: Terms, n: float) -> None:
        self.terms = terms
        self.observed = float((terms.copies * terms.observed).sum())
        self.expected = float((terms.copies * terms.expected).sum())
        leverage = np.clip(terms.expected / self.expected, 0, _MAX_LEVERAGE)
        self.weight = terms.copies * (n - 1) / n / (1 - leverage) ** 2

    def adding(self, weight: float, observed: float, expected: float) -> tuple[float, float]:
        """The ratio and its variance, with one more item of this weight."""
        total = self.expected + weight * expected
        ratio = (self.observed + weight * observed) / total
        squares = (self.weight * (self.terms.observed - ratio * self.terms.expected) ** 2).sum()
        return ratio, (float(squares) + weight * (observed - ratio * expected) ** 2) / total**2


def _wilson_limit(ratio: float, variance: float, ceiling: float, z: float) -> float:
    share = ratio / ceiling
    if not 0 < share < 1:
        return ceiling if z > 0 else 0.0
    return ceiling * _wilson(share, variance / ceiling**2 / (share * (1 - share)), z)


def _wilson(share: float, per_trial: float, z: float) -> float:
    """`per_trial` is one over the number of trials."""
    margin = z * math.sqrt(share * (1 - share) * per_trial + (z * per_trial / 2) ** 2)
    return (share + z**2 * per_trial / 2 + margin) / (1 + z**2 * per_trial)
