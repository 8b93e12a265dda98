"""The default: the average of three unlike readings of the votes.

Each fails in its own way, so the average is sure only where all of them are.
"""

from dataclasses import replace

import numpy as np

from howsure.arrays import Floats
from howsure.models.dawid_skene import DawidSkene
from howsure.models.mace import Mace
from howsure.models.posterior import Posterior, discount
from howsure.study import Study

# Past this, few annotators have a vote for each cell of a confusion matrix, and its cost mounts.
MOST_LABELS_FOR_MATRICES = 20
# The label shares count as one more vote, from someone who knows a quarter of the answers.
SHARES_COMPETENCE = 0.25


def average(
    study: Study, mace: Mace, confusions: Mace | DawidSkene, kinds: DawidSkene | None
) -> Posterior:
    """Weights and doubts are those of `confusions`."""
    worth = discount(study)
    first = confusions.posterior(worth)
    members = [first.p, _weighted_vote(study, mace), *([kinds.infer(worth)] if kinds else [])]
    p = np.zeros_like(first.p)
    for member in members:
        p += member
    p /= len(members)
    return replace(first, p=p, members=tuple(members))


def _weighted_vote(study: Study, mace: Mace) -> Floats:
    """(labels, items): shares of the vote, weighted by reliability: the square of competence."""
    candidates = mace.candidates
    votes = candidates.support(mace.competence[study.annotator] ** 2)
    votes += SHARES_COMPETENCE**2 * candidates.prior(mace.shares)
    return candidates.spread(candidates.normalised(votes), mace.shares)
