"""The six intraclass correlations (Shrout and Fleiss 1979; McGraw and Wong 1996).

With gaps, the mean squares are those of fitting constants (Henderson 1953), and the same formulas
take the effective numbers of items and raters. Their intervals assume normal scatter, so where a
jackknife over items shows more, as on a scale with a ceiling, they get fewer degrees of freedom.
"""

import numpy as np

from howsure.annotators.overlap import linked_groups
from howsure.coefficients.intervals import Coefficient
from howsure.coefficients.sampling_bias import without_checks
from howsure.data.scales import values_of
from howsure.data.study import Study
from howsure.records import record
from howsure.stats.arrays import Floats, n_distinct, total
from howsure.stats.special import f_quantile

USUAL_AIM = 0.8  # for the reliability of a mean rating

FORMS = {
    "ICC(1,1)": "One rating, where raters differ from item to item.",
    "ICC(2,1)": "One rating, where severity counts as disagreement (absolute agreement).",
    "ICC(3,1)": "One rating, with each rater's severity forgiven (consistency).",
    "ICC(1,k)": "An item's mean rating, where raters differ from item to item.",
    "ICC(2,k)": "An item's mean rating, where severity counts as disagreement.",
    "ICC(3,k)": "An item's mean rating, with each rater's severity forgiven.",
}

# Where raters overlap only in a long chain, the last thousandth of their sum of squares takes a
# step for each link. A large study stops short of that, which changes no reported digit.
_MOST_WORK, _FEWEST_STEPS = 100_000_000, 100

_Interval = tuple[float, float, float]
_TOO_FEW = "It needs ratings that differ, and three items with two ratings or more."
_NO_PANEL = "It needs named raters who share several items."


@record
class Intraclass:
    forms: dict[str, Coefficient]
    fitting: int  # the first figure in the name of the form that fits the design
    k: float  # ratings an item: their harmonic mean

    @property
    def single(self) -> Coefficient:
        return self.forms[f"ICC({self.fitting},1)"]

    @property
    def mean(self) -> Coefficient:
        return self.forms[f"ICC({self.fitting},k)"]


def intraclass(study: Study) -> Intraclass:
    """From the items with two ratings or more. The mean's reliability is that of all items."""
    study = without_checks(study)
    compared, k = study.per_item > 1, float(1 / np.mean(1 / study.per_item))
    if not compared.all() and compared.any():
        study = study.keep(compared[study.item])
    n = study.n_items
    rating = values_of(study)[study.label] / 2  # the whole range may overflow
    if compared.sum() < 3 or not np.ptp(rating):
        return Intraclass(dict.fromkeys(FORMS, Coefficient(None, reason=_TOO_FEW)), 1, k)
    rating = (rating - rating.min()) / np.ptp(rating)
    rating -= rating.mean()
    within = _within_items(study, rating)
    size, ss_within = len(rating), float(within @ within)
    per_item = (size - float(study.per_item @ (study.per_item / size))) / (n - 1)
    ss_items = float(rating @ rating) - ss_within
    effect = _design_effect(study, rating)
    one_way = _by_f(
        ss_items / (n - 1), ss_within / (size - n), (n - 1) / effect, (size - n) / effect, per_item
    )
    absolute, consistency = _two_way(study, rating, within)
    is_panel = absolute and size > n * study.n_annotators / 2
    if absolute and not is_panel:  # the one-way interval takes each item's raters for new ones
        one_way = one_way[0], min(one_way[1], absolute[1]), max(one_way[2], absolute[2])
    # Where raters never differ, up to three differences of a step may have gone unseen.
    step = np.diff(np.unique(rating)).min() if ss_within < 1e-12 else 0
    unseen = max(float(1 - 3 * step**2 / 2 / (size - n) / rating.var()), 0)
    singles = [
        own and (own[0], min(own[1], unseen), own[2]) for own in (one_way, absolute, consistency)
    ]
    found = [
        _for_mean(own, times) if own else Coefficient(None, reason=_NO_PANEL)
        for times in (1, k)
        for own in singles
    ]
    return Intraclass(dict(zip(FORMS, found, strict=True)), 2 if is_panel else 1, k)


def spearman_brown(single: float, k: float) -> float:
    """The reliability of the mean of k ratings. It has no floor, so it is cut off at -1."""
    return max(k * single / max(1 + (k - 1) * single, 1e-12), -1.0)


def _for_mean(single: _Interval, k: float) -> Coefficient:
    value, low, high = (spearman_brown(own, k) for own in single)
    return Coefficient(value, low, high)


def _within_items(study: Study, values: Floats) -> Floats:
    return values - (total(study.item, values, study.n_items) / study.per_item)[study.item]


def _design_effect(study: Study, rating: Floats) -> float:
    """The jackknife's variance of log F over that of normal ratings, or 1 if they are close."""
    n, size = study.n_items, study.per_item
    mean = total(study.item, rating, n) / size
    between = size * (mean - rating.mean()) ** 2
    within = total(study.item, (rating - mean[study.item]) ** 2, n)
    if min(between.sum(), within.sum()) < 1e-12:
        return 1.0
    error_df = len(rating) - n
    # Leaving out the only item on which people differ must not divide by zero.
    left = [(1 - own / own.sum() * n / (n - 1)).clip(0.1) for own in (between, within)]
    log_f = np.log(left[0] / left[1] * (error_df - size + 1))
    effect = float((n - 1) * log_f.var() / (2 / (n - 1) + 2 / error_df))
    return min(effect, n - 1) if effect > 1 + 3 / n**0.5 else 1.0


def _by_f(between: float, error: float, df: float, error_df: float, k: float) -> _Interval:
    error = max(error, 1e-15)
    ratio = between / error
    ratios = ratio, ratio / f_quantile(0.975, df, error_df), ratio * f_quantile(0.975, error_df, df)
    value, low, high = ((f - 1) / (f + k - 1) for f in ratios)
    return value, low, high


def _two_way(study: Study, rating: Floats, within: Floats) -> list[_Interval | None]:
    """Absolute agreement, then consistency."""
    if study.anonymous:
        return [None, None]
    size, items, raters = len(rating), study.n_items, study.n_annotators
    groups = 1 if size == items * raters else n_distinct(linked_groups(study))
    item_df, rater_df, error_df = items - groups, raters - groups, size - items - raters + groups
    if min(item_df, rater_df, error_df) < 1:
        return [None, None]
    severity, ss_raters = _severities(study, within)
    ss_error = max(float(within @ within) - ss_raters, 1e-15)
    by_rater = float((np.bincount(study.annotator, rating) ** 2 / study.per_annotator).sum())
    ms_items = (float(rating @ rating) - by_rater - ss_error) / item_df
    ms_raters, ms_error = ss_raters / rater_df, ss_error / error_df
    k, n = (size - raters) / item_df, (size - items) / rater_df
    effect = _design_effect(study, rating - severity[study.annotator])
    upper_df, lower_df = item_df / effect, error_df / effect

    def absolute(items_square: float) -> float:
        return (items_square - ms_error) / (
            items_square + (k - 1) * ms_error + k * (ms_raters - ms_error) / n
        )

    # Satterthwaite's degrees of freedom, for the mixture of mean squares in the denominator.
    value = absolute(ms_items)
    of_raters, of_error = k * value * ms_raters, (n * (1 + (k - 1) * value) - k * value) * ms_error
    df = max(
        (of_raters + of_error) ** 2 / (of_raters**2 / rater_df + of_error**2 / lower_df + 1e-300), 1
    )
    low = absolute(ms_items / f_quantile(0.975, upper_df, df))
    high = absolute(ms_items * f_quantile(0.975, df, upper_df))
    return [(value, low, high), _by_f(ms_items, ms_error, upper_df, lower_df, k)]


def _severities(study: Study, within: Floats) -> tuple[Floats, float]:
    """With their sum of squares, items allowed for; by preconditioned conjugate gradients."""
    who, severity, explained = study.annotator, np.zeros(study.n_annotators), 0.0
    residual = total(who, within, study.n_annotators)
    direction = residual / study.per_annotator
    left = float(residual @ direction)
    for _ in range(min(2 * study.n_annotators, max(_MOST_WORK // len(who), _FEWEST_STEPS))):
        if left <= 1e-13 * max(explained, 1e-9):
            break
        moved = np.bincount(who, _within_items(study, direction[who]))
        step = left / float(direction @ moved)
        severity += step * direction
        explained += step * left
        residual -= step * moved
        left, before = float(residual @ (residual / study.per_annotator)), left
        direction = residual / study.per_annotator + left / before * direction
    return severity, explained
