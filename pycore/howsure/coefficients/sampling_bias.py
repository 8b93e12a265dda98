"""Collecting more judgments where people differ biases alpha.

Hard items then weigh more, which lowers it. But chance disagreements are diluted while chance
agreements stand, which raises it. Checking only the items with a certain answer biases it too.
"""

import numpy as np

from howsure.annotators.assignments import screeners
from howsure.coefficients.krippendorff import alpha
from howsure.data.study import Study
from howsure.data.tally import Tally
from howsure.wording import figure

SAMPLING_BIAS = (
    "The disputed items have more judgments than the others, as when more are collected where "
    "people differ. That biases alpha, often upward, so report it from the first round."
)
SCREENED = (
    "The items with a second judgment were labelled quite unlike the rest, as when only one answer "
    "is checked. Alpha describes those items alone, so have a random sample judged twice."
)
_NOTICEABLE = 0.01  # in alpha
_STANDARD_ERRORS = 3
_NEARLY_ALL = 0.9


def sampling_notes(study: Study, votes: Tally) -> list[str]:
    notes = [SAMPLING_BIAS, *first_round(study)] if _follows_disputes(votes) else []
    return notes + [SCREENED] * bool(screeners(study).any())


def first_round(study: Study) -> list[str]:
    """Its alpha in words, if the first file has nearly all items and follows up no disputes."""
    if study.file is None:
        return []
    first = study.keep(study.file.codes == study.file.codes.min())
    if first.n_items < _NEARLY_ALL * study.n_items:
        return []
    own = alpha(first)
    if own.value is None or own.low is None or own.high is None or _follows_disputes(first.tally):
        return []
    value, low, high = (figure(x, 3) for x in (own.value, own.low, own.high))
    return [f"In the first file alone, alpha is {value} (95% interval {low} to {high})."]


def _follows_disputes(votes: Tally) -> bool:
    """Whether items with more judgments are more disputed, noticeably and beyond chance."""
    n = votes.size[votes.compared]
    if not len(n):
        return False
    disagreement = 1 - votes.agreement[votes.compared]
    pull = (n / n.mean() - 1) * (disagreement - disagreement.mean())
    by_chance = 1 - np.square(votes.pairable / n.sum()).sum()
    se = pull.std() / np.sqrt(len(n))
    return bool(pull.mean() > max(_NOTICEABLE * by_chance, _STANDARD_ERRORS * se))
