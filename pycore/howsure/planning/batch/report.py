"""A finished batch as tables and a sentence."""

import numpy as np

from howsure.diagnostics.status import Statuses
from howsure.planning.batch.assignment import Pool
from howsure.planning.batch.ledger import Ledger
from howsure.planning.batch.request import Request
from howsure.planning.wording import spending
from howsure.results import Table
from howsure.wording import count


def summary(ledger: Ledger, request: Request, at_random: bool) -> str:
    size = len(ledger.rows)
    if not size:
        why = "nobody available can take an open item" if ledger.room.any() else "no item is open"
        return f"There is nothing to send out: {why}."
    items = count(len({item for item, _, _ in ledger.rows}), "item")
    people = (
        "" if request.items_only else f" and {count(int((ledger.load > 0).sum()), 'annotator')}"
    )
    how = (
        "It is drawn at random, with overlap, because no gain can be worked out until the model "
        "can tell ability from difficulty."
        if at_random
        else "The judgments that should tell most come first."
    )
    cost = None if request.cost is None else size * request.cost
    return f"The next batch covers {items}{people}: {spending(size, cost)}. {how}"


def batch_rows(ledger: Ledger, pool: Pool, items_only: bool) -> Table:
    rows = ledger.rows if items_only else sorted(ledger.rows, key=lambda row: -(row[2] or 0))
    items = [pool.items[item] for item, _, _ in rows]
    people = {} if items_only else {"annotator": [pool.people[person] for _, person, _ in rows]}
    gains = [None if gain is None else round(gain, 6) for _, _, gain in rows]
    texts = [pool.study.texts.get(item, "") for item in items]
    return Table({"item": items, **people, "gain": gains, "text": texts})


def workload(ledger: Ledger, pool: Pool) -> Table:
    busy = np.flatnonzero(ledger.load)
    names = [pool.people[person] for person in busy]
    return Table.of(
        {"annotator": names, "judgments": ledger.load[busy], "newcomer": pool.newcomer[busy]}
    )


def for_expert(pool: Pool, status: Statuses) -> Table:
    handed = np.flatnonzero(status == "expert")
    items = [pool.items[item] for item in handed]
    texts = [pool.study.texts.get(item, "") for item in items]
    return Table.of({"item": items, "text": texts, "judgments": pool.judgments[handed]})
