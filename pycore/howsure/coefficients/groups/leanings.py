"""Whether one group gives a label more often than another, or rates higher, on the same items."""

from collections.abc import Sequence

import numpy as np

from howsure.coefficients.groups.permutation import LEVEL
from howsure.data.scales import is_ordered, values_of
from howsure.data.study import Study
from howsure.stats.arrays import Floats, Ints, total
from howsure.stats.special import t_quantile
from howsure.wording import figure, percent

_NOTICEABLE = 0.05  # of the answers, or of the scale
_MOST_LABELS = 12  # the commonest


def leaning(study: Study, names: Sequence[str], of_annotator: Ints, tried: int) -> str:
    """The widest such gap in words, if it holds across annotators. `tried` groupings were."""
    measures, found = _measures(study), {}
    group = of_annotator[study.annotator]
    level = LEVEL / (tried * len(measures) * len(names) * (len(names) - 1))
    for label, of_label in measures.items():
        given = of_label[study.label]
        means = [float(given[group == k].mean()) for k in range(len(names))]
        high, low = int(np.argmax(means)), int(np.argmin(means))
        if means[high] - means[low] < _NOTICEABLE * np.ptp(of_label):
            continue
        leads = _leads(study, given)
        one, other = (leads[(of_annotator == k) & ~np.isnan(leads)] for k in (high, low))
        if min(len(one), len(other)) < 2:
            continue
        gap = one.mean() - other.mean()
        se = np.sqrt(one.var(ddof=1) / len(one) + other.var(ddof=1) / len(other))
        least = se * t_quantile(1 - level, min(len(one), len(other)) - 1)
        if gap > max(_NOTICEABLE * np.ptp(of_label), least):
            own, theirs = (percent(means[k]) if label else figure(means[k], 2) for k in (high, low))
            what = f"gave “{label}” {own} of the time" if label else f"rated {own} on average"
            found[round(gap, 9), -means[high]] = (
                f"Group “{names[high]}” {what} and “{names[low]}” {theirs}, which is more than "
                "chance or their items explain."
            )
    return found[max(found)] if found else ""


def _measures(study: Study) -> dict[str, Floats]:
    """(labels,) each: the rating, or whether an answer holds a label."""
    if is_ordered(study):
        return {"": values_of(study)}
    counts = study.label_counts
    labels = study.choice_names or sorted(counts, key=lambda own: -counts[own])
    return {
        label: np.array([label in study.choices_in(own) for own in study.labels], float)
        for label in labels[:_MOST_LABELS]
    }


def _leads(study: Study, given: Floats) -> Floats:
    """(annotators,): by how much their answers exceed the others' to the same items, or NaN."""
    peers = study.per_item[study.item] - 1
    lead = given - (total(study.item, given, study.n_items)[study.item] - given) / peers.clip(1)
    sums, n = (total(study.annotator, own * (peers > 0), study.n_annotators) for own in (lead, 1))
    leads: Floats = sums / np.where(n > 0, n, np.nan)
    return leads
