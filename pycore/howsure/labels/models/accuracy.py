"""Annotators' accuracy, with intervals that allow for not knowing the true labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.labels.models.glad import Glad
from howsure.labels.models.information import variances
from howsure.stats.arrays import Bools, Floats, total
from howsure.stats.special import Z95

_PRIOR_VOTES = 2.0


@dataclass(frozen=True, eq=False)
class Accuracy:
    """Each (annotators,)."""

    value: Floats
    low: Floats
    high: Floats
    inflation: Floats  # the variance, over what it would be with the true labels in hand


def accuracy(study: Study, glad: Glad, readings: Sequence[Floats]) -> Accuracy:
    """From one or more readings (judgments,) of the probability that each vote is right.

    Where readings differ they widen the interval. GLAD corrects for who had the harder items.
    """
    compared = ((study.per_item > 1) | (glad.study.gold_label != NO_GOLD))[study.item]
    n, gold = total(study.annotator, compared, study.n_annotators), study.gold_label[study.item]
    rights = (np.where(gold == NO_GOLD, right, gold == study.label) for right in readings)
    shares = np.array([total(study.annotator, r * compared, len(n)) for r in rights]) / n.clip(1)
    shares /= shares + (1 - shares).clip(0) * np.exp(-glad.handicap())
    share, spread = shares.mean(axis=0), shares.std(axis=0)
    worth = np.minimum(_worth(glad, compared), n)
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


def _worth(glad: Glad, compared: Bools) -> Floats:
    """(annotators,): how many judgments of known items would say as much as theirs do.

    Judged in the model where each has one accuracy and all labels are equally common. There only
    agreement informs, so an overlap that cannot tell who is right is worth next to nothing, whereas
    a richer model would find support for whichever answer its priors chose.
    """
    study, candidates, k = glad.study, glad.candidates, glad.study.n_labels
    chance = glad.on_all_items(glad.chance_right)
    weight = np.log(chance * (k - 1) / (1 - chance))[study.annotator]
    right = candidates.belief(weight, np.full(k, 1 / k), use_gold=True)[candidates.of_judgment]
    score = (right - chance[study.annotator]) * compared
    # One imagined vote right and one wrong, or someone who never erred would seem unknown.
    variance = variances(study, score, prior=chance**2 + (1 - chance) ** 2)
    # The items are given, so only the luck on each counts, and not that some are harder.
    return 1 / (variance * glad.on_all_items(glad.chance_right * (1 - glad.chance_right)))
