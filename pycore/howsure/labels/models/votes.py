"""What the votes say without a model."""

from howsure.data.study import Study
from howsure.stats.arrays import Bools, Floats, Ints

_ROUNDING = 1e-9


def majority(study: Study) -> tuple[Ints, Bools]:
    """Each item's most chosen label, the first in a tie, and whether it tied: (items,) both."""
    leads = study.votes == study.most_votes
    return leads.argmax(axis=0), leads.sum(axis=0) > 1


def likeliest(p: Floats) -> Ints:
    """The top label of each column. Rounding, which differs by machine, never breaks a tie."""
    top: Ints = (p >= p.max(axis=0) - _ROUNDING).argmax(axis=0)
    return top
