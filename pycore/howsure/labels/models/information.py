"""How well the data fix one parameter per annotator, when the true labels are unknown."""

import numpy as np

from howsure.data.study import Study
from howsure.stats.arrays import Floats, Ints, total

# Errors are tied most among annotators who share many items, so only the busiest are joined.
_JOINED = 100


def variances(
    study: Study, score: Floats, prior: Floats | float, common: tuple[Floats, float] | None = None
) -> Floats:
    """(annotators,): the diagonal of the inverse information matrix.

    `score` (judgments,) is the slope of each item's log likelihood in the parameter of each of its
    annotators, and the products of scores estimate the matrix (Berndt et al. 1974). `prior` is a
    precision. `common` is the score (items,) and prior of a parameter that all items share.
    """
    diagonal = total(study.annotator, score**2, study.n_annotators) + prior
    joined = _busiest(study)
    inverse = np.linalg.inv(_products(study, score, joined) + np.diag(diagonal[joined]))
    variance: Floats = 1 / diagonal
    variance[joined] = inverse.diagonal()
    if common is None:
        return variance
    item_score, item_prior = common
    link = total(study.annotator, score * item_score[study.item], study.n_annotators)
    drift = link / diagonal
    drift[joined] = inverse @ link[joined]
    unexplained = max(float(item_score @ item_score - link @ drift), 0)
    variance += drift**2 / (unexplained + item_prior)
    return variance


def _busiest(study: Study) -> Ints:
    """Up to _JOINED annotators, chosen without regard to their names."""
    counts = np.sort(study.per_annotator)[::-1]
    return np.flatnonzero(study.per_annotator > (counts[_JOINED] if len(counts) > _JOINED else 0))


def _products(study: Study, score: Floats, joined: Ints) -> Floats:
    """(joined, joined): for two annotators, the sum over shared items of their scores' product."""
    n = len(joined)
    place = np.full(study.n_annotators, -1, dtype=np.intp)
    place[joined] = np.arange(n)
    theirs = np.flatnonzero(place[study.annotator] >= 0)
    who, score = place[study.annotator[theirs]], score[theirs]
    item = np.append(study.item[theirs], -1)
    products, left = np.zeros(n * n), np.arange(len(who))
    for gap in range(1, n):
        left = left[item[left + gap] == item[left]]
        if not len(left):
            break
        right = left + gap
        products += total(who[left] * n + who[right], score[left] * score[right], n * n)
    upper = products.reshape(n, n)
    return upper + upper.T
