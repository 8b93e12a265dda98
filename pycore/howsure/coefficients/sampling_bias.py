"""Collecting more judgments where people differ biases alpha.

Hard items then weigh more, which lowers it. But chance disagreements are diluted while chance
agreements stand, which raises it. Checking only the items with a certain answer biases it too.
"""

import numpy as np

from howsure.annotators.assignments import screeners
from howsure.data.study import Study
from howsure.data.tally import Tally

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


def sampling_notes(study: Study, votes: Tally) -> list[str]:
    found = {SAMPLING_BIAS: _follows_disputes(votes), SCREENED: screeners(study).any()}
    return [note for note, holds in found.items() if holds]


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
