"""A plan's simulations, and accuracy against cost for each way of spending judgments."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from howsure import progress
from howsure.data.results import Table
from howsure.planning.crowd_model import Agreeing, CrowdModel
from howsure.planning.goal import Goal
from howsure.planning.precision import (
    ItemKinds,
    Patterns,
    alpha_interval,
    can_list,
    item_kinds,
    items_for_width,
    list_patterns,
    reported_width,
    width_doubt,
)
from howsure.planning.simulate import Sample, sample_items
from howsure.planning.strategies import FIRST_ROUND, Scores, score, score_and_discount
from howsure.records import record
from howsure.stats.arrays import Floats
from howsure.stats.special import Z95

STRATEGIES = {
    "majority": "Fixed, majority vote",
    "model": "Fixed, with the model",
    "adaptive": "Adaptive stopping",
}
# The share of a gain, over the majority or from votes that a pilot lacks, that a band leaves open.
# It rests on the simulated crowd being like the real one, which no size of pilot makes sure of.
_DOUBTFUL = 0.5

_STAGE = "Simulating studies"
_SAMPLE = 20_000  # items; an accuracy of 0.9 then has a standard error of 0.002
_BAND_SAMPLE = 1_500

_LEARNABLE = 0.2  # alpha


def accuracy_curves(
    scores: Scores, others: list[Scores], best: Scores, crowd_model: CrowdModel, goal: Goal
) -> Table:
    """`others`, from the other crowds that a pilot allows, give the band. It reaches the `best`."""
    fixed = list(range(1, goal.max_annotators + 1))
    spent, point = np.unique(scores.adaptive_votes.round(2), return_index=True)
    # An item with many choices stays open for any of them, which the simulation does not follow.
    useful = (spent > FIRST_ROUND) & (crowd_model.choices == 1)
    spent, point = spent[useful], point[useful]
    strategy = np.repeat(list(STRATEGIES), [len(fixed), len(fixed), len(spent)]).tolist()
    per_item = [*fixed, *fixed, *spent.tolist()]
    judgments = [round(votes * goal.items) for votes in per_item]
    accuracy = np.concatenate([scores.majority, scores.model, scores.adaptive[point]])
    baseline = np.interp(per_item, fixed, scores.majority)
    rivals = [_at_same_cost(other, spent) for other in others]
    low, high = _band(accuracy, baseline, rivals)
    hoped = _at_same_cost(best, spent)  # which has as much room for luck
    high = np.maximum(high, _band(hoped, hoped, rivals)[1])
    accuracy, low, high = np.array([accuracy, low, high]) ** crowd_model.choices
    unseen: Floats | float = crowd_model.unseen
    if not crowd_model.from_pilot:  # one annotator's accuracy is then given
        unseen = np.minimum(unseen, (accuracy - accuracy[0]).clip(0) / 2)
    low = (accuracy - np.hypot(accuracy - low, unseen)).clip(0)
    if not crowd_model.from_pilot:  # near chance, a model cannot learn what would beat the majority
        low -= (low - baseline).clip(0) * np.clip(1 - crowd_model.alpha / _LEARNABLE, 0, 1)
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
        return np.array([accuracy, accuracy])
    centre = np.arcsin(np.sqrt(accuracy))
    sampling = Z95 * np.arcsin(np.sqrt(others)).std(axis=0, ddof=1)
    margin = np.hypot(sampling, _DOUBTFUL * (centre - np.arcsin(np.sqrt(baseline))))
    band: Floats = np.sin(np.clip([centre - margin, centre + margin], 0, np.pi / 2)) ** 2
    return band


@record
class Forecast:
    rows: Table  # alpha by redundancy
    curves: Table  # accuracy against cost
    recommended: int | None  # the fewest annotators an item for which alpha meets the target
    double_code: int  # items that two people must both judge for alpha to meet the target


def forecast(crowd_model: CrowdModel, goal: Goal, rng: np.random.Generator) -> Forecast:
    progress.report(_STAGE, 0)
    sample = sample_items(crowd_model.crowd, _affordable(_SAMPLE, crowd_model), rng)
    informed, discounted = score_and_discount(sample, crowd_model.belief)
    scores = informed if crowd_model.from_pairs else discounted
    others = [score(one, crowd_model.belief) for one in _alternative_samples(crowd_model, rng)]
    patterns, majority = _vote_patterns(crowd_model, sample, scores.majority)
    if ideal := crowd_model.at_best:
        best = score(sample_items(ideal, _affordable(_SAMPLE // 4, crowd_model), rng), ideal)
    else:  # a team of two can learn all of the belief
        best = informed.given(majority)
    curves = accuracy_curves(scores.given(majority), others, best, crowd_model, goal)
    return _with_precision(
        crowd_model, patterns, (majority**crowd_model.choices).tolist(), curves, goal, rng
    )


def precision_only(pilot: Agreeing, goal: Goal, rng: np.random.Generator) -> Forecast:
    """For ratings, whose exact matches are no guide to a budget."""
    vote = pilot.resampled.vote if pilot.resampled else np.zeros((0, 0), dtype=np.intp)
    patterns = {votes: Patterns.sampled(vote[:votes]) for votes in range(2, len(vote) + 1)}
    return _with_precision(pilot, patterns, [None] * len(vote), Table(), goal, rng)


def _with_precision(
    crowd_model: Agreeing,
    patterns: dict[int, Patterns],
    majority: Sequence[float | None],
    curves: Table,
    goal: Goal,
    rng: np.random.Generator,
) -> Forecast:
    @cache
    def kinds_at(votes: int) -> ItemKinds:
        return item_kinds(patterns[votes], crowd_model.distance)

    rows, pilot = [], crowd_model.resampled
    for votes in goal.redundancies:
        progress.report(_STAGE, votes / (goal.max_annotators + 1))
        seen = kinds_at(min(votes, pilot.real) if pilot else votes)
        rows.append(_row(kinds_at(votes), seen, majority[votes - 1], crowd_model, goal, rng))
    enough = (row["annotators_per_item"] for row in rows if row["width"] <= goal.target_ci)
    return Forecast(
        rows=Table({name: [row[name] for row in rows] for name in rows[0]}),
        curves=curves,
        recommended=min(enough, default=None),
        double_code=items_for_width(kinds_at(2), goal.target_ci),
    )


def _vote_patterns(
    crowd_model: CrowdModel, sample: Sample, majority: Floats
) -> tuple[dict[int, Patterns], Floats]:
    """By number of votes, with the `majority`'s accuracy: both exact where they can be listed."""
    shares, pooled = crowd_model.crowd.shares, crowd_model.crowd.confusion.mean(axis=0)
    patterns, majority = {}, majority.copy()
    for votes in range(1, len(majority) + 1):
        if crowd_model.resampled or not can_list(len(shares), votes):
            patterns[votes] = Patterns.sampled((crowd_model.resampled or sample).vote[:votes])
        else:
            patterns[votes], majority[votes - 1] = list_patterns(shares, pooled, votes)
    return patterns, majority


def _affordable(items: int, crowd_model: CrowdModel) -> int:
    """An item costs time in proportion to the labels, so fewer serve where there are many."""
    return round(items * min(max(10 / len(crowd_model.crowd.shares), 0.2), 1))


def _alternative_samples(crowd_model: CrowdModel, rng: np.random.Generator) -> list[Sample]:
    """One sample a crowd, from the same random numbers, so that only the crowds differ."""
    seed, items = rng.integers(2**31 - 1), _affordable(_BAND_SAMPLE, crowd_model)
    return [
        sample_items(one, items, np.random.default_rng(seed)) for one in crowd_model.alternatives()
    ]


def _row(
    kinds: ItemKinds,
    seen: ItemKinds,  # with no more votes than the pilot had
    majority: float | None,
    crowd_model: Agreeing,
    goal: Goal,
    rng: np.random.Generator,
) -> dict[str, Any]:
    interval = alpha_interval(kinds, goal.items, goal.sims, rng) + crowd_model.alpha - kinds.alpha
    low, high = interval.clip(-1, 1).tolist()
    low = max(min(low, high - reported_width(kinds, goal.items)), -1)
    doubt = None
    if pilot := crowd_model.resampled:
        doubt = width_doubt(pilot.vote[: kinds.votes], pilot.chances, crowd_model.distance)
        if kinds.deviation:
            doubt *= max(seen.deviation / kinds.deviation, 1) ** _DOUBTFUL
    return {
        "annotators_per_item": kinds.votes,
        "alpha": crowd_model.alpha,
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
