"""What stopping early has saved, and what it risks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from howsure.arrays import Bools, Ints
from howsure.planning.wording import money
from howsure.results import Result
from howsure.wording import about, count

_USUAL_REDUNDANCY = 3


@dataclass(frozen=True)
class Savings(Result):
    redundancy: int  # judgments an item in the fixed design that is compared with
    judgments: int  # negative where more were spent
    money: float | None
    reading: str


def savings(judgments: Ints, settled: Bools, redundancy: int | None, cost: float | None) -> Savings:
    """Only a settled item saves anything, and every judgment past `redundancy` counts against.

    By default the fixed design gives every item what the most judged twentieth have had.
    """
    if redundancy is None:
        most = np.quantile(judgments, 0.95, method="higher") if len(judgments) else 0
        redundancy = max(_USUAL_REDUNDANCY, int(most))
    short = redundancy - judgments.astype(np.int64)
    spared, extra = int(short[settled & (short > 0)].sum()), -int(short[short < 0].sum())
    net = spared - extra
    amount = None if cost is None else round(net * cost, 6)
    size = count(abs(net), "judgment") + (f", worth {money(abs(amount))}" if amount else "")
    against = f"Against a fixed {count(redundancy, 'judgment')} an item"
    if not spared:
        reading = f"{against}, nothing is saved yet: no item has settled with fewer."
    elif not extra:
        reading = f"{against}, stopping at settled items saves {size}."
    else:
        reading = (
            f"{against}, settled items save {spared:,} and others have taken {extra:,} more: "
            f"{'a saving' if net >= 0 else 'an extra'} of {size}."
        )
    return Savings(redundancy, net, amount, reading)


def settled_reading(status: Mapping[str, int], wrong: float, audited: bool) -> str:
    """`status` counts the items, and `wrong` is the number expected among the settled."""
    settled, total = status["settled"], sum(status.values())
    expert = f" Hand {count(status['expert'], 'item')} to an expert." if status["expert"] else ""
    if status["gold"] == total:
        return "Every item has a gold label."
    if not settled:
        return f"No item is settled yet.{expert}"
    blind_spot = "" if audited else ", apart from mistakes that the annotators share"
    return (
        f"Settled: {settled:,} of {count(total, 'item')}. Expect {about(wrong)} of those labels "
        f"to be wrong{blind_spot}.{expert}"
    )
