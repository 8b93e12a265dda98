"""How many labels to expect to be wrong, in all and for each label."""

from typing import NamedTuple

import numpy as np

from howsure.data.results import Table
from howsure.data.study import Study
from howsure.labels.audit import AuditReport
from howsure.labels.items import Statuses
from howsure.labels.models import Fit
from howsure.stats.arrays import Floats, total
from howsure.stats.intervals import clopper_pearson
from howsure.stats.special import Z95

_IF_INDEPENDENT = 0.1  # of a label's expected misses, as few as simulated teams really had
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
    low, high = map(float, _poisson(fewest, expected + n * _AMONG_SETTLED * fit.unseen))
    if audit and audit.settled and not audit.behind:
        least, most = clopper_pearson(np.array(audit.settled_wrong), np.array(audit.settled))
        is_worse = audit.settled_wrong * n > expected * audit.settled
        high = n * float(most) if is_worse else min(n * float(most), high)
        low = max(low, n * float(least))
    return Wrong(expected, int(low), min(int(np.ceil(max(high, expected))), n))


def _poisson(fewest: Floats | float, most: Floats | float) -> tuple[Floats, Floats]:
    """A range for a count whose mean is in this one. Its root has a standard deviation of 1/2."""
    return np.maximum(np.sqrt(fewest) - Z95 / 2, 0) ** 2, (np.sqrt(most) + Z95 / 2) ** 2


def by_label(study: Study, fit: Fit, status: Statuses) -> Table:
    """For each label or choice, what the probabilities say of the items that were estimated."""
    estimated, settled = np.isin(status, ["settled", "open", "expert"]), status == "settled"
    rows = slice(1, None) if study.choices else slice(None)
    figures = []
    for part in fit.parts:
        k, label, right = len(part.p), part.label, part.confidence
        each = (estimated, estimated * right, settled, settled * right)
        figures.append([*(total(label, x, k)[rows] for x in each), part.p[rows] @ estimated])
    items, right, n_settled, right_settled, truly = np.hstack([np.empty((5, 0)), *figures])
    missed, truly = (truly - right).clip(0), np.where(truly > 0, truly, np.nan)
    fewest, most = _poisson(_IF_INDEPENDENT * missed, missed + fit.unseen * truly)
    return Table.of(
        {
            "label": (study.choice_names or study.labels)[: len(items)],
            "items": items.astype(np.intp),
            "expected_wrong": items - right,
            "expected_missed": missed,
            "recall": right / truly,
            "recall_low": (1 - most / truly).clip(0),
            "recall_high": 1 - fewest / truly,
            "settled": n_settled.astype(np.intp),
            "settled_expected_wrong": n_settled - right_settled,
        }
    )
