"""What to buy, chosen from a forecast and put into words."""

from typing import Any

from howsure.coefficients.interpretation import TENTATIVE
from howsure.data.results import Table
from howsure.planning.forecast import STRATEGIES, Forecast
from howsure.planning.goal import Goal
from howsure.planning.wording import accuracy_percent, money, spending
from howsure.wording import count, figure, stated

Row = dict[str, Any]

_NOISE = 0.003  # a gain in accuracy that the simulation cannot tell from luck
_CLOSE = 0.01  # with no budget or target, stop paying within this of the best accuracy


def choose(curves: Table, goal: Goal) -> int | None:
    """The row of `curves` that best meets the goal, if any does."""
    points = _allowed(curves, goal)
    if goal.budget is not None:
        points = {n: point for n, point in points.items() if point["cost"] <= goal.budget}
    best = max((point["accuracy"] for point in points.values()), default=1)
    needed = goal.target_accuracy or best - (_CLOSE if goal.budget is None else _NOISE)
    if goal.target_accuracy == 1:  # no mistake in a sample is no promise of none
        return None
    enough = [n for n, point in points.items() if point["accuracy"] >= needed]
    return min(enough, key=lambda n: _effort(points[n]), default=None)


def _allowed(curves: Table, goal: Goal) -> dict[int, Row]:
    """The plans that give every item enough judgments. An adaptive one starts with two."""
    fewest = {
        n: 2 if row["strategy"] == "adaptive" else row["per_item"]
        for n, row in enumerate(curves.rows())
    }
    return {
        n: row for n, row in enumerate(curves.rows()) if fewest[n] >= (goal.min_annotators or 1)
    }


def accuracy_advice(curves: Table, choice: int | None, goal: Goal) -> str:
    """It leads with the range, since no plan can promise a figure."""
    points = _allowed(curves, goal)
    items, cheapest = count(goal.items, "item"), min(points.values(), key=_effort)
    if choice is None and goal.budget is not None:
        each = count(goal.min_annotators, "judgment") if goal.min_annotators else "one judgment"
        return (
            f"A budget of {money(goal.budget)} does not buy {each} for each of {items}, "
            f"which costs {money(cheapest['cost'])}: raise it, or label fewer items."
        )
    if choice is None:
        most = max(point["accuracy"] for point in points.values())
        best = min((p for p in points.values() if p["accuracy"] >= most - _NOISE), key=_effort)
        aim = goal.target_accuracy or 0
        way = (
            "The range does not rule it out, and an audit or a larger pilot would narrow it."
            if best["accuracy_high"] >= aim < 1
            else "Clearer guidelines, better annotators or an expert are the likelier way."
        )
        return (
            f"Expect {_range(best)} from the best plan, for "
            f"{spending(best['judgments'], best['cost'])}. No plan with up to "
            f"{goal.max_annotators} judgments an item is expected to reach {stated(aim)}. {way}"
        )
    point, why = points[choice], ""
    if goal.budget is not None:
        why = (
            f" With up to {goal.max_annotators} judgments an item, no plan within a budget of "
            f"{money(goal.budget)} does better."
        )
    elif (target := goal.target_accuracy) is not None:
        reach = "should reach" if point["accuracy_low"] >= target else "could reach"
        why = f" That is the cheapest plan that {reach} {stated(target)}."
    return (
        f"Expect {_range(point)} on {items} if you {_method(point)}: about "
        f"{spending(point['judgments'], point['cost'])}.{why}"
    )


def choice_notes(curves: Table, choice: int | None, goal: Goal) -> list[str]:
    """What the reader of the recommendation should also know."""
    if choice is None:
        return []
    points = _allowed(curves, goal)
    point, notes = points[choice], []
    target, low = goal.target_accuracy, point["accuracy_low"]
    if target is not None and low < target:
        safe = min(
            (p for p in points.values() if p["accuracy_low"] >= target), key=_effort, default=None
        )
        notes.append(
            "This plan may miss the target. "
            + (
                f"To be safe, allow for {spending(safe['judgments'], safe['cost'])}."
                if safe
                else "No plan here is sure to reach it."
            )
        )
    if target is None and goal.budget is None:
        notes.append(
            "With no budget or target given, this is the cheapest plan within one point of the "
            f"best that up to {goal.max_annotators} judgments an item can give."
        )
    if point["strategy"] == "adaptive":
        notes.append(
            "Collect the further judgments through the next batch, in several rounds, and stop at "
            "this total even if some items are still open."
        )
    if point["per_item"] == 1:
        notes.append("One judgment an item measures no agreement, so double-code some of them.")
    return notes


def share_advice(budget: float, goal: Goal) -> str:
    """For opinions, where each further vote tells more about an item's shares."""
    items = count(goal.items, "item")
    affordable = [k for k in goal.redundancies if (goal.price(k * goal.items) or 0) <= budget]
    k = max(affordable, default=goal.redundancies[0])
    spent = spending(k * goal.items, goal.price(k * goal.items))
    if not affordable:
        return f"A budget of {money(budget)} is too small: {k} opinions on {items} take {spent}."
    return f"A budget of {money(budget)} buys {k} opinions on each of {items}: {spent}."


def precision_advice(forecast: Forecast, goal: Goal) -> str:
    """One sentence on how many annotators make alpha precise enough."""
    rows = {row["annotators_per_item"]: row for row in forecast.rows.rows()}
    items = count(goal.items, "item")
    if forecast.recommended is not None:
        row = rows[forecast.recommended]
        return (
            f"To measure agreement on {items} with an interval no wider than {goal.target_ci:g}, "
            f"use {forecast.recommended} annotators an item "
            f"({spending(row['judgments'], row['cost'])}): expect an alpha near "
            f"{figure(row['alpha'], 2)} and an interval {row['width']:.2g} wide."
        )
    row = min(rows.values(), key=lambda row: _items_needed(row, goal) * row["annotators_per_item"])
    last = rows[goal.max_annotators]
    ways = [
        f"{_items_needed(way, goal):,} items with {way['annotators_per_item']} annotators each"
        for way in ([row] if row is last else [row, last])
    ]
    return (
        f"With {items}, no number of annotators up to {goal.max_annotators} narrows alpha's "
        f"interval to {goal.target_ci:g}; that would take about {', or '.join(ways)}."
    )


def alpha_notes(forecast: Forecast) -> list[str]:
    if forecast.rows["alpha"][0] >= TENTATIVE:
        return []
    return [
        f"The expected alpha is below {TENTATIVE}, the usual minimum. More annotators measure it "
        "more precisely, but only a clearer guideline or better annotators raise it."
    ]


def double_coding_advice(needed: int, goal: Goal) -> str:
    advice = (
        f"With only two coders, an interval of alpha about {goal.target_ci:g} wide takes "
        f"{count(needed, 'double-coded item')}, drawn at random"
    )
    if needed > goal.items:
        return f"{advice}: more than the {goal.items:,} planned."
    return f"{advice} from the {goal.items:,} planned."


def _items_needed(row: Row, goal: Goal) -> int:
    """Of a row that missed the target, if only by the luck of its simulation."""
    if row["items_needed"] > goal.items:
        return int(row["items_needed"])
    return int(goal.items * (row["width"] / goal.target_ci) ** 2 + 1)


def _effort(point: Row) -> tuple[int, float, int]:
    """Cheapest first; at one price the more accurate, unless the simpler is as good."""
    simplicity = list(STRATEGIES).index(point["strategy"])
    return point["judgments"], simplicity * _NOISE - point["accuracy"], simplicity


def _method(point: Row) -> str:
    if point["strategy"] == "adaptive":
        return (
            "collect 2 judgments an item and add more only where the label is unsure "
            f"({point['per_item']:.1f} an item on average)"
        )
    each = f"collect {count(point['per_item'], 'judgment')} an item"
    if point["strategy"] == "model":
        return f"{each} and let howsure weigh the votes"
    return each if point["per_item"] == 1 else f"{each} and take the majority"


def _range(point: Row) -> str:
    low, high = (accuracy_percent(point[end]) for end in ("accuracy_low", "accuracy_high"))
    return f"{low} accuracy" if low == high else f"{low} to {high} accuracy"
