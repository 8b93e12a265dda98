"""Probabilities from the votes alone, every annotator counting the same."""

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.posterior import Leaders, Posterior, discount, softmax, vote_shares
from howsure.stats.arrays import total

_COMPETENCE = (np.arange(1000) + 0.5) / 1000
# Annotators differ, unseen here: a vote may be worth from about nothing to twice the mean.
_RELATIVE_SD = 0.5


def equal_votes(study: Study) -> Posterior:
    """MACE with one competence for everyone, judged by how much more than chance they agree."""
    mean, variance = _vote_weight(study)
    worth = discount(study)
    p = softmax(study.votes * (mean * worth))
    pull = Leaders(p).leverage(study.label, study.item) * worth[study.item]
    # One mean is behind all of an item's votes, so its errors add up before they are squared.
    shared = variance * total(study.item, pull, study.n_items) ** 2 / study.per_item
    doubt = shared[study.item] + (_RELATIVE_SD * mean * pull) ** 2
    return Posterior(p, mean * worth[study.item], doubt)


def _vote_weight(study: Study) -> tuple[float, float]:
    """The log likelihood ratio of one vote, and its variance, from a flat prior on competence."""
    others = study.per_item[study.item] - 1.0
    allies = study.votes[study.label, study.item] - 1.0
    agreed = (allies / np.maximum(others, 1) / (others + 1)).sum()
    disagreed = np.count_nonzero(study.per_item > 1) - agreed
    by_chance = min(np.square(vote_shares(study)).sum(), 1 - 1e-9)
    disagreement = (1 - _COMPETENCE**2) * (1 - by_chance)
    belief = softmax(agreed * np.log1p(-disagreement) + disagreed * np.log(disagreement))
    weight = np.log1p(study.n_labels * _COMPETENCE / (1 - _COMPETENCE))
    mean = float(belief @ weight)
    return mean, float(belief @ (weight - mean) ** 2)
