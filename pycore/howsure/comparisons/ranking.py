"""Systems in order, which of them can be told apart, and what it would take to tell more."""

from dataclasses import replace

import numpy as np

from howsure.comparisons.clusters import Clusters, Contrasts
from howsure.comparisons.design import Design
from howsure.comparisons.estimates import meetings, reaches, strengths
from howsure.data.results import Estimate, Table
from howsure.stats.arrays import Floats, Ints, n_distinct, total
from howsure.stats.intervals import wilson
from howsure.stats.special import Z95, expit, normal_quantile, t_quantile

LEVEL = 0.05  # the risk of calling any equal systems different
POWER = 0.8
_MOST_MORE = 1e7
_UNFAIR = 2.5  # standard errors; prompts that are missing at random seldom reach it
_UNEVEN = 0.3  # first in 65% of its comparisons, and second in 35%
_BY_CHANCE = 0.0025  # either way, over all systems
_FEWEST_SHARED, _MOST = 6, 0.9
_FEWEST_SWAPPED = 0.05  # of the judgments
NO_SWAPS = "Hardly any pair was shown both ways, so a bias toward one side cannot be measured."


def holm(p: Floats) -> Floats:
    """Adjusted for the chance of any false finding (Holm 1979)."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def largest_group(design: Design) -> tuple[Design, list[str]]:
    """Of preferences: the most systems that are linked by comparisons, and the others' names."""
    wins = meetings(design)
    linked = reaches(wins + wins.T > 0)
    inside = linked[np.lexsort((linked @ (wins + wins.T).sum(axis=1), linked.sum(axis=1)))[-1]]
    part, names = design.keep(inside[design.system[0]]), np.array(design.systems, dtype=object)
    system = (inside.cumsum() - 1)[part.system].astype(np.intp)
    return replace(part, systems=tuple(names[inside]), system=system), list(names[~inside])


def has_unfair_prompts(design: Design) -> bool:
    """Of means: whether some system had prompts on which the others do unusually well or badly."""
    n, (prompt, own, cell) = len(design.systems), design.prompt_cells
    prompts, apart = np.bincount(own), np.bincount(cell, design.outcome) / np.bincount(cell)
    apart -= (total(own, apart, n) / prompts)[own]
    rivals = np.bincount(prompt)[prompt] - 1
    others = (np.bincount(prompt, apart)[prompt] - apart) / rivals.clip(1)
    ease = total(own, others, n) / prompts
    # The fewer prompts a system lacks, the less chance can move the ease of the rest.
    lacking = 1 - prompts / n_distinct(prompt)
    z = -normal_quantile(_BY_CHANCE / max(int(np.count_nonzero(lacking)), 1)) * np.sqrt(lacking)
    bound = np.minimum(z, _UNFAIR) * apart.std() / np.sqrt(prompts)
    return bool((np.abs(ease) > bound + 1e-9)[lacking > 0].any())


def has_unequal_prompts(design: Design) -> bool:
    """Of means: whether some system lacks many of the prompts that the others have."""
    prompts = np.bincount(design.prompt_cells[1])
    return bool(design.prompt_column) and bool(prompts.min() < _MOST * n_distinct(design.prompt))


def has_fair_sides(design: Design) -> bool:
    """Of preferences: whether every system was shown first about half of the time."""
    first, second = (np.bincount(own, minlength=len(design.systems)) for own in design.system)
    met = first + second
    return bool((np.abs(first - second) <= 4 * np.sqrt(met)).all())


def on_shared_prompts(design: Design) -> Design | None:
    """With only the prompts that every system has, if those are enough."""
    is_shared = np.bincount(design.prompt_cells[0]) == len(design.systems)
    return design.keep(is_shared[design.prompt]) if is_shared.sum() >= _FEWEST_SHARED else None


def by_whole_raters(design: Design) -> Design | None:
    """Without those of a few raters who skipped a system, if the others did most of the work."""
    if design.rater is None or not design.partial_raters.size:
        return None
    rest = design.keep(~np.isin(design.rater, design.partial_raters))
    has_items = n_distinct(rest.item) >= _MOST * n_distinct(design.item)
    return rest if has_items and 2 * len(rest.item) >= len(design.item) else None


def ranked(design: Design, clusters: Clusters, *rivals: Clusters) -> tuple[Table, Table]:
    """The systems, best first, and every pair of them in that order.

    Intervals and differences must also hold in the `rivals`: models that cannot be ruled out.
    """
    n, sign = len(design.systems), 1 if design.better == "higher" else -1
    behind = -sign * clusters.contrasts(np.arange(n)).value.round(9)
    order, (upper, lower) = np.argsort(behind, kind="stable"), np.triu_indices(n, 1)
    names, models = np.array(design.systems, dtype=object)[order], (clusters, *rivals)
    each, *_ = scores = [own.contrasts(order) for own in models]
    gaps, *_ = every = [own.contrasts(*(order[upper], order[lower])[::sign]) for own in models]
    p = np.max([np.where(own.value * gaps.value < 0, 1, own.p()) for own in every], axis=0)
    different = (adjusted := holm(p)) < LEVEL
    judgments = np.bincount(design.system.ravel())[order]
    low, high = _widest([_interval(design, own) for own in scores])
    least, most = _widest([own.value + np.outer([-1, 1], own.margin()) for own in every])
    systems = {
        "system": names,
        "score": each.value,
        "low": low,
        "high": high,
        "se": np.max([own.se for own in scores], axis=0),
        "rank": 1 + np.searchsorted(behind[order], behind[order]),
        "rank_low": 1 + np.bincount(lower[different], minlength=n),
        "rank_high": n - np.bincount(upper[different], minlength=n),
        "judgments": judgments,
    }
    if design.measure == "preference":
        systems["win_rate"] = meetings(design).sum(axis=1)[order] / judgments
    pairs = Table.of(
        {
            "system": names[upper],
            "other": names[lower],
            "difference": gaps.value,
            "low": least,
            "high": most,
            "se": np.max([own.se for own in every], axis=0),
            "p": p,
            "p_adjusted": adjusted,
            "different": different,
        }
    )
    prompts = np.bincount(design.prompt_cells[1], minlength=n)[order]
    fewer, unsettled = np.minimum(prompts[upper], prompts[lower]), int((~different).sum())
    more = np.max([_more_prompts(own, fewer, unsettled) for own in every], axis=0)
    pairs["more_items"] = [
        0 if apart else int(x) if x < _MOST_MORE else None
        for apart, x in zip(different, more, strict=True)
    ]
    return Table.of(systems), pairs


def side_bias(design: Design) -> Estimate:
    """The chance that the side shown first wins between equal systems, a tie as half."""
    n, (first, second) = len(design.systems), design.system
    pairs = np.unique(first * n + second)
    sides = np.eye(n)[pairs // n] - np.eye(n)[pairs % n]
    # If strengths alone can explain who is always first, the two cannot be told apart.
    fitted = sides @ np.linalg.lstsq(sides.T @ sides, sides.sum(axis=0))[0]
    if np.allclose(fitted, 1):
        return Estimate(
            None, reason="The systems never change sides, so a bias would look like strength."
        )
    shown = np.bincount(first * n + second, minlength=n * n).reshape(n, n)
    # Then only the shape of the curve would show a bias, and ties or careless votes bend that too.
    if np.minimum(shown, shown.T).sum() < _FEWEST_SWAPPED * len(first) and not has_fair_sides(
        design
    ):
        return Estimate(None, reason=NO_SWAPS)
    found = Clusters(design, strengths(design, side_ties=1)).contrasts(np.array([n]))
    value, low, high = Table.of({"": expit(found.value + found.margin() * [0, -1, 1])})[""]
    return Estimate(value if value is not None else float(expit(found.value[0])), low, high)


def _widest(intervals: list[Floats]) -> tuple[Floats, Floats]:
    ends = np.concatenate(intervals)
    return ends.min(axis=0), ends.max(axis=0)


def _interval(design: Design, each: Contrasts) -> Floats:
    margin = each.margin()
    if design.measure == "share":  # near 0 or 1 an even margin would miss
        spread = np.maximum(each.value * (1 - each.value), np.sqrt(each.independent))
        return np.array(wilson(each.value, spread * (Z95 / margin) ** 2))
    ends = each.value + np.outer([-1, 1], margin)
    return (
        ends
        if design.measure == "preference"
        else ends.clip(design.outcome.min(), design.outcome.max())
    )


def _more_prompts(gaps: Contrasts, prompts: Ints, open_pairs: int) -> Floats:
    """To show each gap, if it is as large as it seems. More prompts do not average out raters."""
    df, place = np.unique(gaps.rater_df.round(1).clip(1, 1_000), return_inverse=True)
    z = (t_quantile(1 - LEVEL / 2 / max(open_pairs, 1), df) + t_quantile(POWER, df))[place]
    allowed = (gaps.value / z) ** 2 * (gaps.rater_df >= 0.5) - gaps.by_raters
    shrinking = np.maximum(gaps.se**2 - gaps.by_raters, 1e-300)
    more: Floats = np.ceil(prompts * (shrinking / allowed.clip(1e-150) - 1)).clip(1)
    return more
