"""Running a plan's simulations."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from howsure import progress
from howsure.planning.curves import accuracy_curves
from howsure.planning.goal import Goal
from howsure.planning.outlook import Outlook
from howsure.planning.patterns import Patterns, can_list, list_patterns
from howsure.planning.precision import (
    ItemKinds,
    alpha_interval,
    fewest_items,
    item_kinds,
    items_for_width,
    width_doubt,
)
from howsure.planning.simulate import Sample, sample_items
from howsure.planning.strategies import score
from howsure.results import Table

_STAGE = "Simulating studies"
_SAMPLE = 20_000  # items; an accuracy of 0.9 then has a standard error of 0.002
_BAND_SAMPLE = 1_500


@dataclass(frozen=True, eq=False)
class Forecast:
    rows: Table  # alpha by redundancy
    curves: Table  # accuracy against cost
    recommended: int | None  # the fewest annotators an item for which alpha meets the target
    double_code: int  # items that two people must both judge for alpha to meet the target


def forecast(outlook: Outlook, goal: Goal, rng: np.random.Generator) -> Forecast:
    progress.report(_STAGE, 0)
    crowd = outlook.crowd
    sample = sample_items(crowd, _affordable(_SAMPLE, outlook), rng)
    others = [score(one, outlook.belief) for one in _alternative_samples(outlook, rng)]
    scores = score(sample, outlook.belief)
    majority, kinds = scores.majority.copy(), {}
    for votes in range(1, goal.max_annotators + 1):
        patterns = Patterns.sampled((outlook.resampled or sample).vote[:votes])
        if not outlook.from_pilot and can_list(len(crowd.shares), votes):
            pooled = crowd.confusion.mean(axis=0)
            patterns, majority[votes - 1] = list_patterns(crowd.shares, pooled, votes)
        if votes == 2 or votes in goal.redundancies:
            kinds[votes] = item_kinds(patterns, outlook.distance)
    rows = []
    for votes in goal.redundancies:
        progress.report(_STAGE, votes / (goal.max_annotators + 1))
        rows.append(_row(kinds[votes], float(majority[votes - 1]), outlook, goal, rng))
    enough = [
        votes
        for votes, row in zip(goal.redundancies, rows, strict=True)
        if row["width"] <= goal.target_ci
        and goal.items >= fewest_items(kinds[votes], goal.target_ci)
    ]
    return Forecast(
        rows=Table({name: [row[name] for row in rows] for name in rows[0]}),
        curves=accuracy_curves(scores.given(majority), others, goal),
        recommended=min(enough, default=None),
        double_code=items_for_width(kinds[2], goal.target_ci),
    )


def _affordable(items: int, outlook: Outlook) -> int:
    """An item costs time in proportion to the labels, so fewer serve where there are many."""
    return round(items * min(max(10 / len(outlook.distance), 0.2), 1))


def _alternative_samples(outlook: Outlook, rng: np.random.Generator) -> list[Sample]:
    """One sample a crowd, from the same random numbers, so that only the crowds differ."""
    seed, items = rng.integers(2**31 - 1), _affordable(_BAND_SAMPLE, outlook)
    return [sample_items(one, items, np.random.default_rng(seed)) for one in outlook.alternatives]


def _row(
    kinds: ItemKinds, majority: float, outlook: Outlook, goal: Goal, rng: np.random.Generator
) -> dict[str, Any]:
    interval = alpha_interval(kinds, goal.items, goal.sims, rng) + outlook.alpha - kinds.alpha
    low, high = np.minimum(interval, 1).tolist()
    doubt = None
    if pilot := outlook.resampled:
        doubt = width_doubt(pilot.vote[: kinds.votes], pilot.chances, outlook.distance)
    return {
        "annotators_per_item": kinds.votes,
        "alpha": outlook.alpha,
        "alpha_low": low,
        "alpha_high": high,
        "width": high - low,
        "width_low": doubt and (high - low) / doubt,
        "width_high": doubt and (high - low) * doubt,
        "majority_accuracy": majority,
        "judgments": kinds.votes * goal.items,
        "cost": goal.price(kinds.votes * goal.items),
        "items_needed": items_for_width(kinds, goal.target_ci),
    }
