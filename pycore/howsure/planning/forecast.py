"""The two tables of a plan: alpha by redundancy, and accuracy against cost."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from howsure import progress
from howsure.arrays import Floats
from howsure.planning.goal import Goal
from howsure.planning.outlook import Outlook
from howsure.planning.patterns import Patterns, can_list, list_patterns
from howsure.planning.precision import (
    ItemKinds,
    alpha_interval,
    deviation,
    fewest_items,
    item_kinds,
    items_for_width,
)
from howsure.planning.simulate import Sample, sample_items
from howsure.planning.strategies import FIRST_ROUND, THRESHOLDS, Scores, score
from howsure.results import Table
from howsure.special import Z95

STRATEGIES = {
    "majority": "Fixed, majority vote",
    "model": "Fixed, with the model",
    "adaptive": "Adaptive stopping",
}
_STAGE = "Simulating studies"
_SAMPLE = 20_000  # items; an accuracy of 0.9 then has a standard error of 0.002
_BAND_SAMPLE = 1_500


@dataclass(frozen=True, eq=False)
class Forecast:
    rows: Table
    curves: Table
    recommended: int | None  # the fewest annotators an item for which alpha meets the target
    double_code: int  # items that two people must both judge for alpha to meet the target


def forecast(outlook: Outlook, goal: Goal, rng: np.random.Generator) -> Forecast:
    sample = sample_items(outlook.crowd, _affordable(_SAMPLE, outlook), rng)
    scores = score(sample, outlook.crowd)
    kinds, exact = {}, {}
    for votes in sorted({1, 2, *goal.redundancies}):
        patterns, exact[votes] = _patterns(outlook, sample, votes)
        if votes > 1:
            kinds[votes] = item_kinds(patterns, outlook.distance)
    scores = _corrected(scores, exact)
    others = _alternative_samples(outlook, rng)
    rows = []
    for votes in goal.redundancies:
        progress.report(_STAGE, len(rows) / len(goal.redundancies))
        rows.append(_row(kinds[votes], scores, others, outlook, goal, rng))
    curves = _curves(scores, [score(other, outlook.crowd) for other in others], goal)
    enough = [
        row["annotators_per_item"]
        for row in rows
        if row["width"] <= goal.target_ci
        and goal.items >= fewest_items(kinds[row["annotators_per_item"]], goal.target_ci)
    ]
    double_code = items_for_width(kinds[2], goal.target_ci)
    return Forecast(_table(rows), curves, min(enough, default=None), double_code)


def _affordable(items: int, outlook: Outlook) -> int:
    """An item costs time in proportion to the labels, so fewer serve where there are many."""
    return round(items * np.clip(10 / len(outlook.distance), 0.2, 1))


def _patterns(outlook: Outlook, sample: Sample, votes: int) -> tuple[Patterns, float | None]:
    """The patterns of this many votes, and where they can be listed, the majority's accuracy."""
    crowd = outlook.crowd
    if outlook.from_pilot or not can_list(len(crowd.shares), votes):
        return Patterns.sampled(sample.vote[:votes]), None
    return list_patterns(crowd.shares, crowd.confusion.mean(axis=0), votes)


def _corrected(scores: Scores, exact: dict[int, float | None]) -> Scores:
    """Take out the sample's luck, which shows wherever the majority's accuracy is known exactly."""
    known = {votes: value for votes, value in exact.items() if value is not None}
    luck = np.zeros(len(scores.majority))
    for votes, accuracy in known.items():
        luck[votes - 1] = scores.majority[votes - 1] - accuracy
    # A more accurate strategy has less room for luck.
    room = np.maximum(1 - scores.majority, 1e-9)
    ratio = 1 + luck / room
    at_adaptive = np.interp(-scores.adaptive, -scores.majority[::-1], ratio[::-1])
    return replace(
        scores,
        majority=scores.majority - luck,
        model=np.clip(1 - (1 - scores.model) * ratio, 0, 1),
        adaptive=np.clip(1 - (1 - scores.adaptive) * at_adaptive, 0, 1),
    )


def _alternative_samples(outlook: Outlook, rng: np.random.Generator) -> list[Sample]:
    """One sample a crowd, from the same random numbers, so that only the crowds differ."""
    seed, items = rng.integers(2**31 - 1), _affordable(_BAND_SAMPLE, outlook)
    return [
        sample_items(crowd, items, np.random.default_rng(seed)) for crowd in outlook.alternatives
    ]


def _row(
    kinds: ItemKinds,
    scores: Scores,
    others: list[Sample],
    outlook: Outlook,
    goal: Goal,
    rng: np.random.Generator,
) -> dict[str, Any]:
    votes = kinds.votes
    alpha = kinds.alpha if outlook.alpha is None else outlook.alpha
    low, high = np.minimum(
        alpha_interval(kinds, goal.items, goal.sims, rng) + alpha - kinds.alpha, 1
    )
    width = float(high - low)
    deviations = [deviation(Patterns.sampled(s.vote[:votes]), outlook.distance) for s in others]
    factor = (
        float(np.exp(Z95 * np.std(deviations) / max(np.mean(deviations), 1e-9))) if others else None
    )
    return {
        "annotators_per_item": votes,
        "alpha": alpha,
        "alpha_low": float(low),
        "alpha_high": float(high),
        "width": width,
        "width_low": factor and width / factor,
        "width_high": factor and width * factor,
        "majority_accuracy": float(scores.majority[votes - 1]),
        "judgments": votes * goal.items,
        "cost": goal.price(votes * goal.items),
        "items_needed": items_for_width(kinds, goal.target_ci),
    }


def _curves(scores: Scores, others: list[Scores], goal: Goal) -> Table:
    fixed = np.arange(1, goal.max_annotators + 1)
    votes, first = np.unique(scores.adaptive_votes.round(2), return_index=True)
    first, votes = first[votes > FIRST_ROUND], votes[votes > FIRST_ROUND]
    same_cost = [np.interp(votes, other.adaptive_votes, other.adaptive) for other in others]
    return _table(
        _curve("majority", fixed, scores.majority, [other.majority for other in others], goal)
        + _curve("model", fixed, scores.model, [other.model for other in others], goal)
        + _curve(
            "adaptive", votes, scores.adaptive[first], same_cost, goal, np.take(THRESHOLDS, first)
        )
    )


def _curve(
    strategy: str,
    per_item: Any,
    accuracy: Floats,
    others: list[Floats],
    goal: Goal,
    thresholds: Floats | None = None,
) -> list[dict[str, Any]]:
    low, high = _band(accuracy, others) if others else (None, None)
    return [
        {
            "strategy": strategy,
            "name": STRATEGIES[strategy],
            "per_item": votes,
            "threshold": None if thresholds is None else float(thresholds[point]),
            "judgments": round(votes * goal.items),
            "cost": goal.price(round(votes * goal.items)),
            "accuracy": float(accuracy[point]),
            "accuracy_low": None if low is None else float(low[point]),
            "accuracy_high": None if high is None else float(high[point]),
        }
        for point, votes in enumerate(per_item.tolist())
    ]


def _band(accuracy: Floats, others: list[Floats]) -> tuple[Floats, Floats]:
    """A 95% band, on the arcsine scale, where the spread of a share hardly depends on its size."""
    centre = np.arcsin(np.sqrt(accuracy))
    margin = Z95 * np.arcsin(np.sqrt(others)).std(axis=0, ddof=1)
    low, high = np.sin(np.clip([centre - margin, centre + margin], 0, np.pi / 2)) ** 2
    return low, high


def _table(rows: list[dict[str, Any]]) -> Table:
    return Table({name: [row[name] for row in rows] for name in rows[0]})
