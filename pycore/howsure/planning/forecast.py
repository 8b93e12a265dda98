"""Running a plan's simulations."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from howsure import progress
from howsure.arrays import Floats
from howsure.planning.curves import accuracy_curves
from howsure.planning.goal import Goal
from howsure.planning.outlook import Outlook
from howsure.planning.patterns import Patterns, can_list, list_patterns
from howsure.planning.precision import (
    ItemKinds,
    alpha_interval,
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
    sample = sample_items(outlook.crowd, _affordable(_SAMPLE, outlook), rng)
    scores = score(sample, outlook.belief)
    others = [score(one, outlook.belief) for one in _alternative_samples(outlook, rng)]
    patterns, majority = _vote_patterns(outlook, sample, scores.majority)
    rows = []
    for votes in goal.redundancies:
        progress.report(_STAGE, votes / (goal.max_annotators + 1))
        kinds = item_kinds(patterns[votes], outlook.distance)
        rows.append(_row(kinds, float(majority[votes - 1]), outlook, goal, rng))
    enough = (row["annotators_per_item"] for row in rows if row["width"] <= goal.target_ci)
    return Forecast(
        rows=Table({name: [row[name] for row in rows] for name in rows[0]}),
        curves=accuracy_curves(scores.given(majority), others, goal),
        recommended=min(enough, default=None),
        double_code=items_for_width(item_kinds(patterns[2], outlook.distance), goal.target_ci),
    )


def _vote_patterns(
    outlook: Outlook, sample: Sample, majority: Floats
) -> tuple[dict[int, Patterns], Floats]:
    """By number of votes, with the `majority`'s accuracy: both exact where they can be listed."""
    shares, pooled = outlook.crowd.shares, outlook.crowd.confusion.mean(axis=0)
    patterns, majority = {}, majority.copy()
    for votes in range(1, len(majority) + 1):
        if outlook.resampled or not can_list(len(shares), votes):
            patterns[votes] = Patterns.sampled((outlook.resampled or sample).vote[:votes])
        else:
            patterns[votes], majority[votes - 1] = list_patterns(shares, pooled, votes)
    return patterns, majority


def _affordable(items: int, outlook: Outlook) -> int:
    """An item costs time in proportion to the labels, so fewer serve where there are many."""
    return round(items * min(max(10 / len(outlook.distance), 0.2), 1))


def _alternative_samples(outlook: Outlook, rng: np.random.Generator) -> list[Sample]:
    """One sample a crowd, from the same random numbers, so that only the crowds differ."""
    seed, items = rng.integers(2**31 - 1), _affordable(_BAND_SAMPLE, outlook)
    return [sample_items(one, items, np.random.default_rng(seed)) for one in outlook.alternatives()]


def _row(
    kinds: ItemKinds, majority: float, outlook: Outlook, goal: Goal, rng: np.random.Generator
) -> dict[str, Any]:
    interval = alpha_interval(kinds, goal.items, goal.sims, rng) + outlook.alpha - kinds.alpha
    low, high = interval.clip(-1, 1).tolist()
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
