"""Whether one group gives a label more often than another, or rates higher, on the same items."""

from collections.abc import Sequence

import numpy as np

from howsure.coefficients.groups.permutation import LEVEL
from howsure.data.scales import is_ordered, values_of
from howsure.data.study import Study
from howsure.stats.arrays import Floats, Ints, mean_by, total
from howsure.stats.special import t_quantile
from howsure.wording import figure, percent

_NOTICEABLE = 0.05  # of the answers, or of the scale
_FEWEST_SHARED = 10  # items
_MOST_LABELS = 12  # the commonest


def leaning(study: Study, names: Sequence[str], of_annotator: Ints, tried: int) -> str:
    """The widest such gap in words, if it holds across annotators. `tried` groupings were."""
    measures, found = _measures(study), {}
    group = of_annotator[study.annotator]
    level = LEVEL / (tried * len(measures) * len(names) * (len(names) - 1))
    for label, of_label in measures.items():
        given = of_label[study.label]
        leads = _leads(study, given)
        each = [leads[(of_annotator == k) & ~np.isnan(leads)] for k in range(len(names))]
        tested = [k for k, own in enumerate(each) if len(own) > 1]
        if len(tested) < 2:
            break
        high, low = (pick(tested, key=lambda k: each[k].mean()) for pick in (max, min))
        sides = group == high, group == low
        means = [mean_by(study.item[own], given[own], study.n_items) for own in sides]
        one, other = np.array(means)[:, ~np.isnan(means).any(axis=0)]
        if len(one) < _FEWEST_SHARED:
            continue
        # Other annotators, and other items, would each give another gap.
        samples = each[high], each[low], one - other
        se = np.sqrt(sum(own.var(ddof=1) / len(own) for own in samples))
        least = se * t_quantile(1 - level, min(map(len, samples)) - 1)
        if (gap := (one - other).mean()) > max(_NOTICEABLE * np.ptp(of_label), least):
            own, theirs = (
                percent(x.mean()) if label else figure(x.mean(), 2) for x in (one, other)
            )
            what = f"gave “{label}” {own} of the time" if label else f"rated {own} on average"
            found[round(gap, 9), -one.mean()] = (
                f"On the items that both judged, “{names[high]}” {what} and “{names[low]}” "
                f"{theirs}, which is more than chance explains."
            )
    return found[max(found)] if found else ""


def _measures(study: Study) -> dict[str, Floats]:
    """(labels,) each: the rating, or whether an answer holds a label."""
    if is_ordered(study):
        return {"": values_of(study)}
    counts = study.label_counts
    labels = study.choice_names or sorted(counts, key=lambda own: -counts[own])
    return {label: study.holding(label).astype(float) for label in labels[:_MOST_LABELS]}


def _leads(study: Study, given: Floats) -> Floats:
    """(annotators,): by how much their answers exceed the others' to the same items, or NaN."""
    peers = study.per_item[study.item] - 1
    lead = given - (total(study.item, given, study.n_items)[study.item] - given) / peers.clip(1)
    return mean_by(study.annotator[peers > 0], lead[peers > 0], study.n_annotators)
