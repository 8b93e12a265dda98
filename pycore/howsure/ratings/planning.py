"""How many raters make an item's mean rating reliable enough (Spearman 1910; Brown 1910)."""

import math

from howsure.coefficients.icc import spearman_brown
from howsure.coefficients.intervals import Coefficient
from howsure.data.results import Table
from howsure.planning.goal import Goal
from howsure.planning.wording import money, spending
from howsure.wording import count, figure


def reliabilities(single: Coefficient, goal: Goal) -> Table:
    """From the reliability of a single rating, with its interval."""
    raters = range(goal.min_annotators or 1, goal.max_annotators + 1)
    ends = {
        "reliability": single.value,
        "reliability_low": single.low,
        "reliability_high": single.high,
    }
    return Table.of(
        {
            "raters": raters,
            **{
                name: [spearman_brown(max(own or 0, 0), k) for k in raters]
                for name, own in ends.items()
            },
            "judgments": [k * goal.items for k in raters],
            "cost": [goal.price(k * goal.items) for k in raters],
        }
    )


def rater_advice(table: Table, single: Coefficient, goal: Goal) -> tuple[int | None, str]:
    """How many raters an item to use, if any number will do, and the sentence."""
    rows, target = list(table.rows()), goal.target_reliability
    if (single.low or 0) <= 0:
        return None, (
            "The pilot does not show that these raters agree more than chance, so no number of "
            "them can promise reliable means: clarify the scale or enlarge the pilot first."
        )
    if goal.budget is not None:
        row = next((own for own in reversed(rows) if own["cost"] <= goal.budget), None)
        why = f"That is the most that a budget of {money(goal.budget)} buys"
        why += (
            f", with no more than {goal.max_annotators} raters an item." if row is rows[-1] else "."
        )
        if row is None:
            return None, (
                f"A budget of {money(goal.budget)} is too small: "
                f"{count(rows[0]['raters'], 'rating')} "
                f"for each of {count(goal.items, 'item')} would cost {money(rows[0]['cost'])}."
            )
    else:
        row = next((own for own in rows if own["reliability"] >= target), None)
        expected, safe = (_needed(own or 1, target) for own in (single.value, single.low))
        why = f"Reaching {target:g} should take {count(expected, 'rater')}"
        why += f", and {safe:,} would be safe." if safe > expected else "."
    shown = row or rows[-1]
    return row["raters"] if row else None, (
        f"Expect a reliability of {figure(shown['reliability_low'], 2)} to "
        f"{figure(shown['reliability_high'], 2)} for the mean of "
        f"{count(shown['raters'], 'rating')} "
        f"on each of {count(goal.items, 'item')}: {spending(shown['judgments'], shown['cost'])}. "
        f"{why}"
    )


def _needed(single: float, target: float) -> int:
    return max(math.ceil(target * (1 - single) / (single * (1 - target)) - 1e-9), 1)
