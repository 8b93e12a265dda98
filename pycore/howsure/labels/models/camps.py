"""Two camps that each agree within themselves. A model would side with one, by a toss of a coin."""

import numpy as np

from howsure.labels.models.mace import Mace
from howsure.records import record
from howsure.stats.arrays import Bools, total

# Of the people and of the votes. A smaller camp is a minority, which every model outvotes.
_ABOUT_HALF = 0.45
# Of the other camp's agreement. Below this, consistency itself is a reason to prefer the other.
_ABOUT_AS_UNITED = 2 / 3
_STANDARD_ERRORS = 3
_FEWEST_MET = 10  # items


@record
class _Kappa:
    value: float
    se: float  # at most


def has_rival_camp(mace: Mace) -> bool:
    """Whether those whom MACE trusts less agree among themselves far more than with the others.

    If all aimed at one truth, the less able would agree with the abler more than with each other.
    """
    who = mace.candidates.study.annotator
    people = mace.competence < mace.competence[who].mean() - 1e-9
    doubted = people[who]
    if min(people.mean(), doubted.mean()) < _ABOUT_HALF:
        return False
    theirs, between = _kappa(mace, doubted, doubted), _kappa(mace, doubted, ~doubted)
    # The others may be called in on disputes alone, where the doubted are no camp.
    item = mace.candidates.study.item
    met = doubted & (np.bincount(item, ~doubted) > 0)[item]
    is_telling = np.count_nonzero(np.bincount(item, met) > 1) >= _FEWEST_MET
    if is_telling and _kappa(mace, met, met).value <= between.value:
        return False
    return (
        theirs.value > 2 * between.value
        and theirs.value - between.value > _STANDARD_ERRORS * theirs.se
        and theirs.value > _ABOUT_AS_UNITED * _kappa(mace, ~doubted, ~doubted).value
    )


def _kappa(mace: Mace, one: Bools, other: Bools) -> _Kappa:
    """Of a vote from each of two sets (judgments,), beyond what their own habits would give."""
    candidates, study = mace.candidates, mace.candidates.study
    votes, more, both = (candidates.support(x.astype(float)) for x in (one, other, one & other))
    pairs = candidates.per_item(votes) * candidates.per_item(more) - candidates.per_item(both)
    agreeing = candidates.per_item(votes * more - both)[pairs > 0] / pairs[pairs > 0]
    shares = [total(study.label, x, study.n_labels) / x.sum() for x in (one, other)]
    room = 1 - float(shares[0] @ shares[1])
    if not len(agreeing) or room < 1e-9:
        return _Kappa(0, np.inf)
    return _Kappa(1 - float(1 - agreeing.mean()) / room, 0.5 / len(agreeing) ** 0.5 / room)
