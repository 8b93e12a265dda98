"""A finished batch as tables and sentences, with what stopping early has saved."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from howsure.data.results import Result, Table
from howsure.labels.errors import Wrong
from howsure.labels.items import Statuses
from howsure.planning.batch.allocation import Allocation, Request
from howsure.planning.batch.assignment import Pool
from howsure.planning.wording import money, spending
from howsure.stats.arrays import Bools, Ints
from howsure.wording import count

_USUAL_REDUNDANCY = 3

NOTHING_SETTLES = (
    "This question has no single truth, so nothing settles. More judgments narrow each item's "
    "shares."
)


def summary(allocation: Allocation, request: Request, at_random: bool) -> str:
    size = len(allocation.rows)
    if not size:
        why = (
            "nobody available can take an open item" if allocation.room.any() else "no item is open"
        )
        return f"There is nothing to send out: {why}."
    items = count(len({item for item, _, _ in allocation.rows}), "item")
    people = (
        "" if request.items_only else f" and {count(int((allocation.load > 0).sum()), 'annotator')}"
    )
    how = (
        "It is drawn at random, with overlap, since no model says which judgments would tell most."
        if at_random
        else "The judgments that should tell most come first."
    )
    cost = None if request.cost is None else size * request.cost
    return f"The next batch covers {items}{people}: {spending(size, cost)}. {how}"


def batch_rows(allocation: Allocation, pool: Pool, items_only: bool) -> Table:
    rows = (
        allocation.rows if items_only else sorted(allocation.rows, key=lambda row: -(row[2] or 0))
    )
    items = [pool.items[item] for item, _, _ in rows]
    people = {} if items_only else {"annotator": [pool.people[person] for _, person, _ in rows]}
    gains = [None if gain is None else round(gain, 6) for _, _, gain in rows]
    texts = [pool.study.texts.get(item, "") for item in items]
    people = {name: pool.study.as_given(name, own) for name, own in people.items()}
    return Table(
        {"item": pool.study.as_given("item", items), **people, "gain": gains, "text": texts}
    )


def workload(allocation: Allocation, pool: Pool) -> Table:
    busy = np.flatnonzero(allocation.load)
    names = [pool.people[person] for person in busy]
    return Table.of(
        {"annotator": names, "judgments": allocation.load[busy], "newcomer": pool.newcomer[busy]}
    )


def for_expert(pool: Pool, status: Statuses) -> Table:
    handed = np.flatnonzero(status == "expert")
    items = [pool.items[item] for item in handed]
    texts = [pool.study.texts.get(item, "") for item in items]
    return Table.of({"item": items, "text": texts, "judgments": pool.judgments[handed]})


@dataclass(frozen=True)
class Savings(Result):
    redundancy: int  # judgments an item in the fixed design that is compared with
    judgments: int  # negative where more were spent
    money: float | None
    reading: str


def savings(
    judgments: Ints, settled: Bools, redundancy: int | None, cost: float | None, excluded: int = 0
) -> Savings:
    """Only a settled item saves anything, and every judgment past `redundancy` counts against.

    By default the fixed design gives every item 3, or as many as the least judged has had. A
    baseline that followed the hardest items would rise with the spending that it is to judge.
    """
    if redundancy is None:
        redundancy = max(_USUAL_REDUNDANCY, int(judgments.min()) if len(judgments) else 0)
    short = redundancy - judgments.astype(np.int64)
    spared, extra = int(short[settled & (short > 0)].sum()), -int(short[short < 0].sum())
    net = spared - extra
    amount = None if cost is None else round(net * cost, 6)
    size = count(abs(net), "judgment") + (f", worth {money(abs(amount))}" if amount else "")
    against = f"Against a fixed {count(redundancy, 'judgment')} an item"
    if not spared:
        reading = f"{against}, nothing is saved yet: no item has settled with fewer."
        reading += f" Items with more than that took a further {size}." * bool(extra)
    elif not extra:
        reading = f"{against}, stopping at settled items saves {size}."
    else:
        reading = (
            f"{against}, settled items took {spared:,} fewer and hard ones {extra:,} more. "
            f"In all you have {'saved' if net >= 0 else 'spent a further'} {size}."
        )
    if excluded:
        reading += f" That leaves aside {count(excluded, 'judgment')} by those whom you left out."
    return Savings(redundancy, net, amount, reading)


def settled_reading(status: Mapping[str, int], wrong: Wrong) -> str:
    """`status` counts the items, and `wrong` is of the settled."""
    settled, given = status["settled"], status["gold"] + status["decided"]
    total = sum(status.values()) - given
    besides = f", besides {given:,} gold or decided" * bool(given)
    expert = f" Hand {count(status['expert'], 'item')} to an expert." if status["expert"] else ""
    if not total:
        return f"Every item has a gold label{' or a decision' * bool(status['decided'])}."
    if not settled:
        return f"No item is settled yet.{expert}"
    return (
        f"Settled: {settled:,} of {count(total, 'item')}{besides}. Expect between {wrong.low:,} "
        f"and {wrong.high:,} of those labels to be wrong.{expert}"
    )
