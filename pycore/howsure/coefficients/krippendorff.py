"""Krippendorff's alpha."""

from dataclasses import dataclass

import numpy as np

from howsure.results import Estimate
from howsure.special import t_quantile
from howsure.study import Study


@dataclass(frozen=True, kw_only=True)
class Alpha(Estimate):
    level: str
    reading: str


def alpha(study: Study, seed: int = 0) -> Alpha:
    """Nominal alpha (Krippendorff 2011) with a jackknife interval."""
    votes = study.votes[:, study.per_item > 1]
    size, totals = votes.sum(0), votes.sum(1)
    if np.count_nonzero(totals) < 2:
        reason = "Alpha is undefined: it needs items judged twice, and two labels in use."
        return Alpha(None, reason=reason, level="nominal", reading=reason)
    within = (size**2 - (votes**2).sum(0)) / (size - 1)
    n, between = size.sum(), size.sum() ** 2 - (totals**2).sum()
    value = float(1 - (n - 1) * within.sum() / between)
    rest = (n - size) ** 2 - ((totals[:, None] - votes) ** 2).sum(0)
    left_out = 1 - (n - size - 1) * (within.sum() - within) / np.maximum(rest, 1)
    error = np.sqrt((len(size) - 1) * left_out.var())
    margin = float(t_quantile(0.975, max(len(size) - 1, 1)) * np.hypot(error, 3 / len(size)))
    low, high = max(value - margin, -1.0), min(value + margin, 1.0)
    reading = f"Alpha is {value:.3f}, and could be from {low:.3f} to {high:.3f}."
    return Alpha(value, low, high, level="nominal", reading=reading)
