"""What someone who sends out a batch should know about it."""

import numpy as np

from howsure.labels.models import Fit
from howsure.planning.batch.allocation import Allocation, Request
from howsure.planning.batch.assignment import Pool
from howsure.planning.batch.at_random import circles
from howsure.stats.arrays import n_distinct
from howsure.wording import count

_LITTLE = 0.01  # bits

_ADAPTIVE_ALPHA = (
    "These judgments go to the items in most doubt, so alpha on all the votes will be biased, "
    "often upward. Report alpha from the first round or from a random sample."
)


def cautions(
    allocation: Allocation, pool: Pool, fit: Fit | None, request: Request
) -> tuple[str, ...]:
    """`fit` is None where the batch was drawn at random."""
    notes = [_shortfall(allocation, pool, request)]
    if fit is None:
        notes += [] if request.items_only else [_unlinked(allocation, pool)]
    elif allocation.rows:
        notes += [
            fit.warm_up.explanation if fit.warm_up.may_be_guessing else None,
            _diluted(allocation, pool),
            _little_gain(allocation),
            _inverted(allocation, pool, fit),
        ]
        notes += [
            _ADAPTIVE_ALPHA if any(pool.judgments[row[0]] for row in allocation.rows) else None
        ]
    return tuple(filter(None, [*notes, _strangers(pool)]))


def _shortfall(allocation: Allocation, pool: Pool, request: Request) -> str | None:
    if not allocation.wanted or not pool.servable.any():
        return None
    if not allocation.room.any():
        limit = "three from one batch"
        if request.escalate_after is not None:
            limit += f" or {request.escalate_after} in all"
        why = f"no item gets more than {limit}. Add the answers and ask again"
    elif (allocation.load >= allocation.capacity).all():
        why = "everyone available is at their capacity"
    else:
        why = (
            "the open items that could take more have had everyone with capacity left. "
            "Another annotator or an expert would have to settle those"
        )
    held, asked = len(allocation.rows), allocation.size
    return f"The batch holds {held:,} of the {asked:,} judgments asked for: {why}."


def _unlinked(allocation: Allocation, pool: Pool) -> str | None:
    groups = n_distinct(circles(allocation, pool.study)[pool.available])
    if groups < 2 or not allocation.rows:
        return None
    return (
        f"After this batch the annotators still form {groups:,} groups that share no item, and so "
        "cannot be compared. More judgments for each person would link them."
    )


def _diluted(allocation: Allocation, pool: Pool) -> str | None:
    served = sum(pool.judgments[item] > 0 for item, _, _ in allocation.rows)
    still_open = int(np.count_nonzero(pool.servable & (pool.judgments > 0)))
    if served <= max(still_open / 2, 10):
        return None
    return (
        f"This batch is large: {count(served, 'more judgment')} for the "
        f"{count(still_open, 'item')} that earlier ones left open. "
        "That dilutes the gain, as it reaches items with little doubt and cannot use its own first "
        "answers. Several smaller batches would buy more."
    )


def _little_gain(allocation: Allocation) -> str | None:
    poor = sum(gain is not None and gain < _LITTLE for _, _, gain in allocation.rows)
    if not poor:
        return None
    return (
        f"Expect almost nothing from the {count(poor, 'judgment')} with a gain below {_LITTLE:g}."
    )


def _inverted(allocation: Allocation, pool: Pool, fit: Fit) -> str | None:
    if fit.skills is None:
        return None
    inverted = fit.skills.informedness_high < 0
    if not (work := int(allocation.load[: len(inverted)][inverted].sum())):
        return None
    return (
        f"The batch gives {count(work, 'judgment')} to people who are systematically wrong, as the "
        "model can read their answers in reverse. If you are about to correct them, leave them out."
    )


def _strangers(pool: Pool) -> str | None:
    strangers = len(pool.people) - pool.study.n_annotators
    if not strangers or not pool.study.n_annotators:
        return None
    return (
        f"The list of who is available has {count(strangers, 'name')} that the study does not, "
        "taken to be new. If that is a surprise, check the spelling."
    )
