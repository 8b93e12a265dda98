"""Items on which the ablest annotators aim at one label and the others at another.

Items are taken for a mixture of three kinds. On an ordinary one, of some easiness, everyone aims at
one label. On an ambiguous one, each annotator picks one of two, whatever their ability. On a split
one, ability decides the pick. The first two kinds make up the null distribution.
"""

from dataclasses import dataclass

import numpy as np

from howsure.arrays import Bools, Floats, Ints
from howsure.diagnostics.split_model import Ballots
from howsure.models import Fit, Skills
from howsure.special import Z95, normal_cdf
from howsure.study import NO_GOLD, Study

NO_SIDE = -1

# Flags stop where this share of all items is expected to be flagged wrongly: the promise is 1%.
_FALSE_FLAGS = 0.0075
_LEAST_PROBABILITY = 0.15
# Nobody knows where the line between the ablest and the others runs: average over these.
_ABLEST_SHARES = np.array([0.2, 0.35, 0.5])
# The split items themselves show who belongs with whom. They may shift a person's log odds of being
# among the ablest by this much, so that the group stays one of ability.
_MOST_SHIFT = 3.0
_REGROUPINGS = 2
_MIXING_STEPS = 60
_SHARE_STEPS = 15


@dataclass(frozen=True)
class Splits:
    """Arrays are (items,) unless stated."""

    ballots: Ballots
    ablest: Floats  # (annotators,) the probability of being among the ablest
    sides: Ints  # (2, items) the label of the ablest and of the others; NO_SIDE unless they differ
    swap_chance: Floats  # under the null, of the votes being the other way round, given the split
    evidence: Floats  # log likelihood ratio of a split to the null
    flagged: Bools


def find_splits(study: Study, fit: Fit, skills: Skills, counted: Bools) -> Splits:
    """`counted` (annotators,) leaves out those whose answers say nothing about the guideline."""
    # From accuracy, which follows the chosen model and holds up better than GLAD on lopsided labels.
    low, ability, high = (
        _log_odds(accuracy, study.n_labels)
        for accuracy in (skills.accuracy_low, skills.accuracy, skills.accuracy_high)
    )
    ballots = Ballots.of(study, fit, ability, counted)
    ablest = _ablest(study, ability, (high - low) / (2 * Z95) + 1e-9, counted)
    aims = ballots.given_aim()
    ordinary = np.logaddexp.reduce(np.log(ballots.shares) + ballots.log_one_aim(), axis=1)
    ambiguous = np.logaddexp.reduce(ballots.log_two_aims(aims.mean(axis=0)), axis=0)
    log_null = np.vstack([ordinary, ambiguous])
    scale = log_null.max(axis=0)
    null = np.exp(log_null - scale)
    weights = _mix(null, np.full(len(null), 1 / len(null)))
    without_splits = weights @ null

    member, mixed = ablest[ballots.who], np.append(0.9 * weights + 0.01, 0.04)
    for regroupings in range(_REGROUPINGS + 1):
        chances = member * aims + (1 - member) * aims[::-1]
        split = np.exp((ballots.log_two_aims(chances) - scale).clip(-200, 200))
        mixed = _mix(np.vstack([null, split.sum(axis=0)]), mixed)
        sound, faulty = mixed[:-1] @ null, mixed[-1] * split
        if regroupings < _REGROUPINGS:
            member = _regroup(ballots, ablest, aims, sound, faulty[:, ballots.item] / chances)

    total = sound + faulty.sum(axis=0)
    sides = _sides(ballots, member)
    # A likelihood-ratio test of there being any split items at all, one-sided at 2.5%.
    any_splits = 2 * np.log(total / without_splits).sum() > Z95**2
    eligible = any_splits & (sides[0] != NO_SIDE) & (study.gold_label == NO_GOLD)
    flagged = _flag(np.where(eligible, 1 - sound / total, 0))
    evidence = np.log(split.sum(axis=0) / sound)
    return Splits(ballots, ablest, sides, _swap_chance(ballots, mixed[:-2]), evidence, flagged)


def _log_odds(accuracy: Floats, n_labels: int) -> Floats:
    """Of the right label against any one wrong label: 0 is chance."""
    right = accuracy.clip(0.001, 0.999)
    return np.log(right * (n_labels - 1) / (1 - right))


def _ablest(study: Study, ability: Floats, se: Floats, counted: Bools) -> Floats:
    order = np.argsort(-ability, kind="stable")
    order = order[counted[order]]
    work = study.per_annotator[order] / study.per_annotator[order].sum()
    cuts = np.interp(_ABLEST_SHARES, work.cumsum() - work / 2, ability[order])
    ablest: Floats = normal_cdf((ability - cuts[:, None]) / se).mean(axis=0)
    return ablest.clip(0.02, 0.98)


def _mix(likelihood: Floats, weights: Floats) -> Floats:
    """The share of each kind of item, by EM from `weights`. `likelihood` is (kinds, items)."""
    for _ in range(_MIXING_STEPS):
        weights = weights * (likelihood @ (1 / (weights @ likelihood))) / likelihood.shape[1]
        weights = weights.clip(1e-9)
    return weights


def _regroup(ballots: Ballots, ablest: Floats, aims: Floats, sound: Floats, rest: Floats) -> Floats:
    """(judgments,): the chance that the voter is among the ablest, given their other items.

    `rest` (2, judgments) is the weight of a split each way from the item's other votes.
    """
    who, otherwise = ballots.who, sound[ballots.item]
    if_ablest, if_not = (otherwise + (rest * aim).sum(axis=0) for aim in (aims, aims[::-1]))
    said = np.log(if_ablest / if_not)
    shift = (np.bincount(who, said)[who] - said).clip(-_MOST_SHIFT, _MOST_SHIFT)
    odds = (ablest / (1 - ablest))[who] * np.exp(shift)
    return np.asarray(odds / (1 + odds))


def _sides(ballots: Ballots, member: Floats) -> Ints:
    """Each group must prefer its label by at least half a person."""
    side = ballots.chose[0] * 1.0 - ballots.chose[1]
    top, rest = ballots.by_item(side * member), ballots.by_item(side * (1 - member))
    divided = (top * rest < 0) & (np.minimum(abs(top), abs(rest)) >= 0.5)
    return np.where(divided, np.where(top > 0, ballots.leaders, ballots.leaders[::-1]), NO_SIDE)


def _swap_chance(ballots: Ballots, easiness_weights: Floats) -> Floats:
    log = ballots.log_one_aim(even_misses=True)
    by_aim = (easiness_weights[:, None, None] * np.exp(log - log.max(axis=(0, 1)))).sum(axis=0)
    # The labels' shares are refitted, since a small error in them would tilt every item one way.
    shares = ballots.shares
    for _ in range(_SHARE_STEPS):
        truth = shares * by_aim / (shares * by_aim).sum(axis=0)
        shares = np.bincount(ballots.leaders.ravel(), truth.ravel())[ballots.leaders] + 1.0
    swapped = (shares * by_aim[::-1]).sum(axis=0)
    return np.asarray(swapped / (shares.sum(axis=0) * by_aim.sum(axis=0)))


def _flag(probability: Floats) -> Bools:
    ranked = np.sort(probability)[::-1]
    too_many = np.cumsum(1 - ranked) > _FALSE_FLAGS * len(ranked)
    return probability > float(ranked[too_many].max(initial=_LEAST_PROBABILITY)) + 1e-9
