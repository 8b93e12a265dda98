"""What the order of a scale adds. The models count a near miss like any other mistake."""

import numpy as np

from howsure.coefficients.scales import midranks
from howsure.data.study import NO_GOLD, Study
from howsure.stats import arrays
from howsure.stats.arrays import Bools, Floats
from howsure.stats.special import Z95

_MOST_CORRELATION = 1 - 1e-9  # keeps Fisher's z finite


def medians(study: Study) -> list[str]:
    """Each item's middle rating, the lower of two."""
    rising = study.label[np.lexsort((study.label, study.item))]
    middle = study.per_item.cumsum() - study.per_item // 2 - 1
    return [study.labels[k] for k in rising[middle].tolist()]


def rank_correlation(study: Study) -> Floats:
    """(2, annotators): the 95% interval for how each one's ratings follow the others' or gold.

    Someone who has the scale upside down would cancel a sound colleague, so is nobody's reference.
    """
    _, high = _against(study, np.ones(study.n_annotators, dtype=bool))
    return _against(study, high >= 0)


def _against(study: Study, reference: Bools) -> Floats:
    """Pearson's correlation of mid-ranks with the mean of the `reference` (annotators,)."""
    rank = midranks(np.bincount(study.label, minlength=study.n_labels).astype(np.float64))
    own, counted, gold = rank[study.label], reference[study.annotator], study.gold_label[study.item]
    peers, summed = (np.bincount(study.item, x)[study.item] - x for x in (counted, counted * own))
    others = np.where(gold == NO_GOLD, summed / peers.clip(1), rank[gold])
    compared = (peers > 0) | (gold != NO_GOLD)

    def total(values: Floats | float) -> Floats:
        return arrays.total(study.annotator, values * compared, study.n_annotators)

    n = total(1.0)
    x, y = (rating - (total(rating) / n.clip(1))[study.annotator] for rating in (own, others))
    varied = (total(y * y) > 1e-12) & (n > 3)
    r = total(x * y) / np.sqrt(total(x * x).clip(1e-12) * total(y * y).clip(1e-12))
    z = np.arctanh(r.clip(-_MOST_CORRELATION, _MOST_CORRELATION))  # Fisher's
    margin = np.where(varied, Z95 / np.sqrt((n - 3).clip(1)), np.inf)
    return np.asarray(np.tanh([z - margin, z + margin]))
