"""How far each annotator's answers follow the truth, whatever their habits.

Accuracy cannot say: where 95% of items have one label, always giving it is 95% accurate. This
is a test against guessing and no published figure: it is 0 for a guesser, but rough above that.
"""

from dataclasses import dataclass

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.labels.models import Fit, Skills
from howsure.labels.models.groups import Candidates
from howsure.stats import arrays
from howsure.stats.arrays import Floats
from howsure.stats.special import Z95

# The variance allows for this many more votes gone the other way, as Agresti and Coull's interval
# does, so that a short run without a surprise proves little.
_SURPRISES = 2
# The squared distance of a sure label from the mean of two even ones: the least that one weighs.
_LEAST_SURPRISE = 0.5


@dataclass(frozen=True)
class Informedness:
    """(annotators,) each, from -1 to 1. `value` is NaN where there is nothing to compare with."""

    value: Floats
    low: Floats
    high: Floats


def informedness(study: Study, fit: Fit, skills: Skills) -> Informedness:
    """The slope of an annotator's votes on what the other votes make of the same items.

    Someone who knows the label a share s of the time, and otherwise guesses by any habit, has
    E[vote | q] = s q + (1 - s) habit, where q (labels,) are the item's probabilities without their
    vote. With two labels s is Youden's J. The variance is White's sandwich.
    """
    compared = ((study.per_item > 1) | (study.gold_label != NO_GOLD))[study.item]
    item, who, vote = study.item[compared], study.annotator[compared], study.label[compared]

    def total(values: Floats) -> Floats:
        return arrays.total(who, values, study.n_annotators)

    n = np.maximum(total(np.ones(len(who))), 1)
    # The model's own probabilities will not do: a vote cannot be taken out of them exactly.
    weight = vote_weight(skills.accuracy, study.n_labels)
    candidates, shares = Candidates.of(study), fit.shares + 1 / study.n_items
    shares /= shares.sum()
    belief = candidates.belief(weight[study.annotator], shares, use_gold=True)
    own = belief[candidates.of_judgment[compared]]
    undone = own * np.exp(-weight)[who]
    scale = 1 / (1 - own + undone)
    xx, xy = np.zeros((2, len(who)))
    for k, p in enumerate(candidates.rows(belief, shares)):
        chosen = vote == k
        q = np.where(chosen, undone, p[item]) * scale
        x = q - (total(q) / n)[who]
        xx += x * x
        xy += x * (chosen - (total(chosen) / n)[who])

    spread = total(xx)
    spread[spread < 1e-9] = np.nan
    slope = total(xy) / spread
    surprise = 2 * np.maximum(total(xx * xx) / spread, _LEAST_SURPRISE)
    se = np.sqrt(total((xy - slope[who] * xx) ** 2) + _SURPRISES * surprise) / spread
    value = slope.clip(-1, 1)
    return Informedness(value, np.fmax(value - Z95 * se, -1), np.fmin(value + Z95 * se, 1))


def vote_weight(accuracy: Floats, n_labels: int) -> Floats:
    """The log odds of the right label against any one wrong label: 0 is chance."""
    right = accuracy.clip(0.001, 0.999)
    return np.asarray(np.log(right * (n_labels - 1) / (1 - right)))
