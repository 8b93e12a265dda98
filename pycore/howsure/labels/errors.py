"""How many labels to expect to be wrong, in all and for each label."""

from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from howsure.data.results import Table
from howsure.data.study import Study
from howsure.labels.audit import AuditReport
from howsure.labels.items import Statuses
from howsure.labels.models import Fit
from howsure.stats.arrays import total
from howsure.stats.intervals import clopper_pearson
from howsure.stats.special import Z95

_WIDE = 0.05  # a narrower range of recall is not worth giving
_AMONG_SETTLED = 0.5  # unseen mistakes are rarer there than among all labels


class Wrong(NamedTuple):
    expected: float
    low: int
    high: int


def expected_wrong(fit: Fit, status: Statuses, audit: AuditReport | None = None) -> Wrong:
    """Among the settled labels: going by the probabilities, with a range for the real count.

    The range runs from independent mistakes to mistakes that are shared as in real crowds. An
    audit narrows it or, where it shows more, moves it.
    """
    settled = status == "settled"
    expected, fewest = (float((1 - p)[settled].sum()) for p in (fit.confidence, fit.p_high))
    n = int(settled.sum())
    # The square root of a Poisson count has a standard deviation of a half.
    low = max(np.sqrt(fewest) - Z95 / 2, 0) ** 2
    high = (np.sqrt(expected + n * _AMONG_SETTLED * fit.unseen) + Z95 / 2) ** 2
    if audit and audit.settled and not audit.behind:
        least, most = clopper_pearson(np.array(audit.settled_wrong), np.array(audit.settled))
        is_worse = audit.settled_wrong * n > expected * audit.settled
        high = n * float(most) if is_worse else min(n * float(most), high)
        low = max(low, n * float(least))
    return Wrong(expected, int(low), min(int(np.ceil(max(high, expected))), n))


def by_label(study: Study, fit: Fit, status: Statuses) -> Table:
    """For each label or choice, what the probabilities say of the items that were estimated."""
    estimated, settled = np.isin(status, ["settled", "open", "expert"]), status == "settled"
    rows = slice(1, None) if study.choices else slice(None)
    figures = []
    for part, fewest in zip_longest(fit.parts, fit.missed_if_independent):
        k, label, right = len(part.p), part.label, part.confidence
        each = (estimated, estimated * right, settled, settled * right)
        sums = (total(label, x, k)[rows] for x in each)
        truly = part.p[rows] @ estimated
        figures.append([*sums, truly, truly if fewest is None else fewest[rows]])
    items, right, n_settled, right_settled, truly, fewest = np.hstack([np.empty((6, 0)), *figures])
    missed = (truly - right).clip(0)
    is_wide = right / (right + fewest).clip(1e-9) > right / truly.clip(1e-9) + _WIDE
    fewest = np.where(is_wide, fewest.clip(0, missed), missed)
    return Table.of(
        {
            "label": (study.choice_names or study.labels)[: len(items)],
            "items": items.astype(np.intp),
            "expected_wrong": items - right,
            "expected_missed": missed,
            "expected_missed_low": fewest,
            "recall": right / np.where(truly > 0, truly, np.nan),
            "recall_high": right / np.where(right + fewest > 0, right + fewest, np.nan),
            "settled": n_settled.astype(np.intp),
            "settled_expected_wrong": n_settled - right_settled,
        }
    )
