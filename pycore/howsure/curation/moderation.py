"""How much choosing the filter's best of n responses helps, by people's labels."""

from math import comb

import numpy as np

from howsure.data.results import Table
from howsure.stats.arrays import Floats, Ints
from howsure.stats.intervals import wilson
from howsure.stats.special import Z95, t_quantile

MOST_RESPONSES, FEWEST_GROUPS = 8, 10


def best_of_n(group: Ints, merit: Floats, is_good: Floats) -> Table:
    """The expected share of good ones, over every way to draw n of a group's responses.

    `merit` must come from a fit that did not see the group. Every n is measured on the same groups.
    """
    size = np.bincount(group)
    most = int(np.sort(size)[::-1][max(FEWEST_GROUPS, int((size > 1).sum()) // 2) - 1 :][:1].sum())
    if (most := min(most, MOST_RESPONSES)) < 2:
        return Table()
    order = np.lexsort((merit, group))
    order = order[size[group[order]] >= most]
    group, rows = group[order], []
    below = np.arange(len(order)) - np.searchsorted(group, group)
    for n in range(1, most + 1):
        chance = [
            comb(k, n - 1) / comb(m, n)
            for k, m in zip(below.tolist(), size[group].tolist(), strict=True)
        ]
        each = np.bincount(group, is_good[order] * chance)[np.unique(group)]
        share, g = float(each.mean().clip(0, 1)), len(each)
        # One group's worth of doubt, so that a share near 1 does not seem exact.
        variance = (
            (each.var() + share * (1 - share) / g) / (g - 1) * (t_quantile(0.975, g - 1) / Z95) ** 2
        )
        low, high = wilson(
            np.array(share), np.array(share * (1 - share) / variance if variance > 1e-12 else g)
        )
        rows.append({"n": n, "share": share, "low": float(low), "high": float(high), "groups": g})
    return Table.from_rows(rows)
