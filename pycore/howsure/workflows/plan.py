"""How many judgments to buy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from howsure.planning import advice
from howsure.planning.checks import check_count
from howsure.planning.forecast import forecast
from howsure.planning.goal import Goal
from howsure.planning.outlook import assumed_outlook
from howsure.results import Result, Table


@dataclass(frozen=True)
class Plan(Result):
    recommendation: str  # the one sentence to forward
    items: int
    from_pilot: bool
    # How precisely alpha will be known.
    precision: str
    target_ci: float
    recommended: int | None  # annotators an item: the cheapest of `rows` that meets `target_ci`
    rows: Table
    double_coding: str
    double_code: int
    # How accurate the labels will be.
    accuracy_means: str
    budget: float | None
    target_accuracy: float | None
    choice: int | None  # the row of `curves` that `recommendation` describes
    curves: Table
    notes: tuple[str, ...]


def plan(
    *,
    items: int,
    accuracy: float | None = None,
    classes: int | None = None,
    shares: Sequence[float] | None = None,
    spread: float | None = None,
    target_ci: float = 0.10,
    cost: float | None = None,
    budget: float | None = None,
    target_accuracy: float | None = None,
    min_annotators: int = 2,
    max_annotators: int = 8,
    sims: int = 10_000,
    seed: int = 0,
) -> Plan:
    """Plan a study of `items` items, from the annotators' assumed `accuracy`."""
    goal = Goal(
        items, target_ci, cost, budget, target_accuracy, min_annotators, max_annotators, sims
    )
    rng = np.random.default_rng(seed)
    outlook = assumed_outlook(accuracy, classes, shares, spread, max_annotators, rng)
    found = forecast(outlook, goal, rng)
    precision = advice.precision_advice(found, goal)
    asks_accuracy = outlook.from_pilot or budget is not None or target_accuracy is not None
    choice = advice.choose(found.curves, goal) if asks_accuracy else None
    return Plan(
        recommendation=advice.accuracy_advice(found.curves, choice, goal, "label accuracy")
        if asks_accuracy
        else precision,
        items=items,
        from_pilot=outlook.from_pilot,
        precision=precision,
        target_ci=target_ci,
        recommended=found.recommended,
        rows=found.rows,
        double_coding=advice.double_coding_advice(found.double_code, goal),
        double_code=found.double_code,
        accuracy_means="Accuracy is the share of final labels that are right, if mistakes are independent.",
        budget=budget,
        target_accuracy=target_accuracy,
        choice=choice,
        curves=found.curves,
        notes=tuple(advice.choice_notes(found.curves, choice, goal)),
    )
