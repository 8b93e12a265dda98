"""Annotators' accuracy, with intervals that allow for not knowing the true labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from howsure.arrays import Bools, Floats
from howsure.models.information import variances
from howsure.models.sums import total
from howsure.special import Z95
from howsure.study import NO_GOLD, Study

_PRIOR_VOTES = 2.0


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Each (annotators,)."""

    value: Floats
    low: Floats
    high: Floats
    inflation: Floats  # the variance, over what it would be with the true labels in hand


def accuracy(
    study: Study, compared: Bools, basis: Floats, readings: Sequence[Floats], handicap: Floats
) -> Accuracy:
    """`basis` and each reading are the probabilities (judgments,) that votes are right.

    Only the judgments that can be `compared` with another, or with gold, count.

    The readings give the value, and where they differ they widen the interval. Its width otherwise
    comes from `basis`, which must be the posterior of a model without item difficulty. `handicap`
    (annotators,) is added to the log odds, for those whose items were harder than most.
    """
    gold = study.gold_label[study.item]
    basis, *rights = (
        np.where(gold == NO_GOLD, right, gold == study.label) * compared
        for right in (basis, *readings)
    )
    n = total(study.annotator, compared, study.n_annotators)
    worth = _worth(study, basis, compared, n)
    shares = np.array([total(study.annotator, right, len(n)) for right in rights]) / n.clip(1)
    shares = shares / (shares + (1 - shares).clip(0) * np.exp(-handicap))
    share, spread = shares.mean(axis=0), shares.std(axis=0)
    low, high = wilson(share, worth)
    low = (share - np.hypot(share - low, spread)).clip(0)
    high = (share + np.hypot(high - share, spread)).clip(max=1)
    crowd = share @ n / n.sum()
    value = (share * n + crowd * _PRIOR_VOTES) / (n + _PRIOR_VOTES)
    inflation = (study.per_annotator + _PRIOR_VOTES) / (worth + _PRIOR_VOTES)
    return Accuracy(value.clip(low, high), low, high, inflation)


def wilson(share: Floats, n: Floats) -> tuple[Floats, Floats]:
    """Wilson's (1927) interval for a share of n trials: 0 to 1 where n is 0."""
    middle = n * share + Z95**2 / 2
    half = Z95 * np.sqrt(n * share * (1 - share) + Z95**2 / 4)
    return (middle - half) / (n + Z95**2), (middle + half) / (n + Z95**2)


def _worth(study: Study, right: Floats, compared: Bools, n: Floats) -> Floats:
    """(annotators,): how many judgments of known items would say as much as their n do."""
    who = study.annotator
    share = (total(who, right, len(n)) + _PRIOR_VOTES / 2) / (n + _PRIOR_VOTES)
    each = share * (1 - share)
    information = n * each - total(who, right * (1 - right), len(n))
    variance = variances(study, right - compared * share[who], information, _PRIOR_VOTES * each)
    return np.minimum(1 / (variance * each), n)
