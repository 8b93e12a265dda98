"""Accuracy against cost, for each way of spending judgments, as one table."""

import numpy as np

from howsure.arrays import Floats
from howsure.planning.goal import Goal
from howsure.planning.strategies import FIRST_ROUND, Scores
from howsure.results import Table
from howsure.special import Z95

STRATEGIES = {
    "majority": "Fixed, majority vote",
    "model": "Fixed, with the model",
    "adaptive": "Adaptive stopping",
}
# The share of a gain over the majority that the band leaves open. That gain rests on the simulated
# crowd being like the real one, which no size of pilot makes sure of.
_DOUBTFUL = 0.5


def accuracy_curves(scores: Scores, others: list[Scores], goal: Goal) -> Table:
    """`others`, from the other crowds that a pilot allows, give the band."""
    fixed = list(range(1, goal.max_annotators + 1))
    spent, point = np.unique(scores.adaptive_votes.round(2), return_index=True)
    spent, point = spent[spent > FIRST_ROUND], point[spent > FIRST_ROUND]
    strategy = np.repeat(list(STRATEGIES), [len(fixed), len(fixed), len(spent)]).tolist()
    per_item = [*fixed, *fixed, *spent.tolist()]
    judgments = [round(votes * goal.items) for votes in per_item]
    accuracy = np.concatenate([scores.majority, scores.model, scores.adaptive[point]])
    baseline = np.interp(per_item, fixed, scores.majority)
    low, high = _band(accuracy, baseline, [_at_same_cost(other, spent) for other in others])
    return Table.of(
        {
            "strategy": strategy,
            "name": [STRATEGIES[key] for key in strategy],
            "per_item": per_item,
            "judgments": judgments,
            "cost": map(goal.price, judgments),
            "accuracy": accuracy,
            "accuracy_low": low,
            "accuracy_high": high,
        }
    )


def _at_same_cost(scores: Scores, spent: Floats) -> Floats:
    adaptive = np.interp(spent, scores.adaptive_votes, scores.adaptive)
    return np.concatenate([scores.majority, scores.model, adaptive])


def _band(accuracy: Floats, baseline: Floats, others: list[Floats]) -> Floats:
    """(2, points): 95%, on the arcsine scale, where a share's spread hardly depends on its size."""
    if not others:
        return np.full((2, len(accuracy)), np.nan)
    centre = np.arcsin(np.sqrt(accuracy))
    sampling = Z95 * np.arcsin(np.sqrt(others)).std(axis=0, ddof=1)
    margin = np.hypot(sampling, _DOUBTFUL * (centre - np.arcsin(np.sqrt(baseline))))
    band: Floats = np.sin(np.clip([centre - margin, centre + margin], 0, np.pi / 2)) ** 2
    return band
