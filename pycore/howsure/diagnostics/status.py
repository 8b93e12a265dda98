"""Which labels can be relied on, and which need more work."""

from numbers import Real

import numpy as np
from numpy.typing import NDArray

from howsure.checks import check_count
from howsure.errors import InputError
from howsure.models import Fit
from howsure.study import NO_GOLD, Study

Statuses = NDArray[np.object_]
Rules = tuple[float, int, int | None]  # threshold, settle_after, escalate_after

DEFAULT_RULES: Rules = 0.95, 2, None
STATUSES = ("settled", "open", "expert", "gold", "unlabelled")
_MOST_JUDGMENTS = 1_000_000


def item_status(
    study: Study,
    fit: Fit,
    threshold: float = 0.95,
    settle_after: int = 2,
    escalate_after: int | None = None,
) -> Statuses:
    """(items,): "settled", "open", "expert" or "gold"."""
    check_rules(threshold, settle_after, escalate_after)
    # Where only one label was ever chosen, its probability says nothing.
    had_choice = study.label.min() < study.label.max()
    settled = had_choice & (fit.confidence >= threshold) & (study.per_item >= settle_after)
    status = np.empty(study.n_items, dtype=object)
    status[:] = "open"
    if escalate_after is not None:
        status[study.per_item >= escalate_after] = "expert"
    status[settled] = "settled"
    status[study.gold_label != NO_GOLD] = "gold"
    return status


def expected_wrong(fit: Fit, status: Statuses) -> float:
    """How many settled labels are wrong, if the probabilities are right."""
    return float((1 - fit.confidence)[status == "settled"].sum())


def check_rules(threshold: float, settle_after: int, escalate_after: int | None) -> None:
    if not (isinstance(threshold, Real) and 0 < threshold < 1):
        raise InputError(
            f"--threshold is a probability above 0 and below 1, such as 0.95, not {threshold}."
        )
    check_count("settle-after", settle_after, 1, _MOST_JUDGMENTS)
    check_count("escalate-after", escalate_after, settle_after, _MOST_JUDGMENTS, optional=True)
