"""How well the data fix one parameter per annotator, when the true labels are unknown."""

import numpy as np

from howsure.annotators.overlap import busiest, judgments_of
from howsure.data.study import Study
from howsure.stats.arrays import Bools, Floats, Ints, pairs_within, total

_TELLING, _LEAST_KEPT = 30, 1 / 3


def is_confounded(worth: Floats, judgments: Floats) -> Bools:
    """(annotators,): whether their many judgments hardly tell their own skill from their partners'.

    Two people's agreement fixes only the product of their skills, so any fault may be the other's.
    """
    found: Bools = (judgments >= _TELLING) & (worth < np.minimum(_TELLING, _LEAST_KEPT * judgments))
    return found


def variances(study: Study, score: Floats, prior: Floats | float) -> Floats:
    """(annotators,): the diagonal of the inverse information matrix.

    `score` (judgments,) is the slope of each item's log likelihood in the parameter of each of its
    annotators, and the products of scores estimate the matrix (Berndt et al. 1974). `prior` is a
    precision. Errors are tied most among those who share many items, so the busiest are joined.
    """
    diagonal = total(study.annotator, score**2, study.n_annotators) + prior
    joined = busiest(study)
    variance: Floats = 1 / diagonal
    matrix = products(study, score, joined) + np.diag(diagonal[joined])
    variance[joined] = np.linalg.inv(matrix).diagonal()
    return variance


def products(study: Study, score: Floats, joined: Ints) -> Floats:
    """(joined, joined): for two annotators, the sum over shared items of their scores' product."""
    n, (theirs, who) = len(joined), judgments_of(study, joined)
    summed, score = np.zeros(n * n), score[theirs]
    for one, other in pairs_within(study.item[theirs]):
        summed += total(who[one] * n + who[other], score[one] * score[other], n * n)
    upper = summed.reshape(n, n)
    return upper + upper.T
