"""The default: the average of three unlike readings of the votes.

Each fails in its own way, so the average is sure only where all of them are.
"""

from dataclasses import replace

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.dawid_skene import DawidSkene
from howsure.labels.models.mace import Mace
from howsure.labels.models.posterior import Posterior, discount
from howsure.labels.models.votes import likeliest
from howsure.stats.arrays import Floats

# Past this, few annotators have a vote for each cell of a confusion matrix, and its cost mounts.
MOST_LABELS_FOR_MATRICES = 12
# The label shares count as one more vote, from someone who knows a quarter of the answers.
SHARES_COMPETENCE = 0.25


def average(
    study: Study, mace: Mace, confusions: Mace | DawidSkene, kinds: DawidSkene | None
) -> Posterior:
    """Weights and doubts are those of `confusions`, which counts twice where `kinds` is missing."""
    worth = discount(study)
    first, voted = confusions.posterior(worth), _weighted_vote(study, mace)
    second = kinds.infer(worth) if kinds else None
    # In place, since with many labels each of these tables is the size of the study.
    p = first.p
    p += p if second is None else second
    for row, share in zip(p, mace.candidates.rows(voted, mace.shares), strict=True):
        row += share
    p /= 3
    top = likeliest(p), np.arange(study.n_items)
    vote = mace.candidates.pick(voted, mace.shares, top[0])
    both = 3 * p[top] - vote
    other = both / 2 if second is None else second[top]
    return replace(first, members=((both - other).clip(0, 1), other.clip(0, 1), vote))


def _weighted_vote(study: Study, mace: Mace) -> Floats:
    """(candidates,): shares of the vote, weighted by reliability: the square of competence."""
    candidates = mace.candidates
    votes = candidates.support(mace.competence[study.annotator] ** 2)
    votes += SHARES_COMPETENCE**2 * candidates.prior(mace.shares)
    return candidates.normalised(votes)
