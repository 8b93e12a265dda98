"""Prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic 2023).

The judge's mean over all items is corrected by its error on the random part that people labelled.
"""

from typing import Any

import numpy as np

from howsure.stats.arrays import Floats, Ints, total
from howsure.stats.intervals import wilson
from howsure.stats.special import Z95, t_quantile

FEWEST_LABELLED = 5


def powered(human: Floats, machine: Floats, group: Ints, is_share: bool) -> dict[str, Any]:
    """Columns with a row for each group. `human` and `machine` are NaN where they have no label.

    The judge's gaps get its mean, which leaves that mean the same however many go unseen.
    """
    size, is_given = np.bincount(group).astype(np.float64), ~np.isnan(machine)
    answered = np.bincount(group, is_given)
    judged = np.bincount(group, np.nan_to_num(machine)) / answered.clip(1)
    given = np.append(human[~np.isnan(human)], machine[is_given])
    machine = np.where(is_given, machine, judged[group])
    known = ~np.isnan(human)
    y, f, part = human[known], machine[known], group[known]
    labelled = np.bincount(part, minlength=len(size))
    n = np.where(labelled >= FEWEST_LABELLED, labelled, np.nan)

    def mean(values: Floats) -> Floats:
        means: Floats = total(part, values, len(size)) / labelled.clip(1)
        return means

    dy, df = y - mean(y)[part], f - mean(f)[part]
    # One weight for all groups, since each has too few items to tune its own.
    weight = np.clip(dy @ df / max(float(df @ df), 1e-12), 0, 1)
    # Groups borrow a few items' worth of scatter, or five that happen to agree would seem exact.
    free, borrowed = max(len(y) - int(np.count_nonzero(labelled)), 1), 2 * (len(size) > 1)

    def variance(residual: Floats) -> Floats:
        pooled = residual @ residual / free
        own: Floats = (mean(residual**2) * n + borrowed * pooled) / (n - 1 + borrowed)
        # A rare large miss may be seen in one group, and lie unseen in the next.
        return own if is_share else np.maximum(own, pooled)

    of_judge = np.bincount(group, (machine - judged[group]) ** 2) / size
    alone = variance(dy) / n
    helped = variance(dy - weight * df) / n * (1 + 2 / free) + weight**2 * of_judge / size
    scale = (0, 1) if is_share else (given.min(), given.max())
    if not is_share:  # a small sample may well lack the rare large miss
        alone, helped = (
            own + ((scale[1] - scale[0]) / 2) ** 2 / (n * len(y)) for own in (alone, helped)
        )
    value, t = (
        mean(y) + weight * (judged - mean(f)),
        t_quantile(0.975, (labelled - 1 + borrowed).clip(1)),
    )

    def interval(centre: Floats, squared: Floats) -> tuple[Floats, Floats]:
        if not is_share:
            margin = t * np.sqrt(squared)
            return (centre - margin).clip(*scale), (centre + margin).clip(*scale)
        # Near 0 or 1 the scatter that was seen says little, so the items alone set a floor.
        centre, seen = centre.clip(0, 1), np.sqrt(squared) * t / Z95
        rare = np.minimum(centre, 1 - centre) * n < FEWEST_LABELLED
        worth = centre * (1 - centre) / (seen**2 + 1 / n**2)
        return wilson(centre, np.where(rare, n, worth))

    (low, high), (people_low, people_high) = interval(value, helped), interval(mean(y), alone)
    width, people_width = (high - low).clip(1e-12), people_high - people_low
    return {
        "items": size.astype(np.intp),
        "labelled": labelled,
        "judge_alone": np.where(answered, judged, np.nan),
        "people": np.where(labelled, mean(y), np.nan),
        "people_low": people_low,
        "people_high": people_high,
        "estimate": value.clip(*scale) + 0 * n,
        "low": low,
        "high": high,
        "items_saved": (n * ((people_width / width) ** 2 - 1)).clip(0, size - n).round(),
    }
