"""Items on which the ablest annotators aim at one label and the others at another.

Items are taken for a mixture of three kinds. On an ordinary one, of some easiness, everyone aims at
one label. On an ambiguous one, each annotator picks one of two, whatever their ability. On a split
one, ability decides the pick. The first two kinds make up the null distribution.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.labels.codebook.split_model import LOG_EASINESS, STAGE, Ballots, vote_weight
from howsure.labels.models import Posterior, Skills
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, blocks, ordered, softmax
from howsure.stats.em import iterate
from howsure.stats.special import Z95, normal_cdf, normal_quantile

NO_SIDE = -1

# Flags stop where this share of all items is expected to be flagged wrongly: the promise is 1%.
_FALSE_FLAGS = 0.0075
_LEAST_PROBABILITY = 0.15
# Nothing is flagged unless a likelihood-ratio test finds split items at all, one-sided.
_FALSE_ALARMS = 0.005
# Nobody knows where the line between the ablest and the others runs: average over these.
_ABLEST_SHARES = np.array([0.2, 0.35, 0.5])
# The split items themselves show who belongs with whom. They may shift a person's log odds of being
# among the ablest by this much, so that the group stays one of ability.
_MOST_SHIFT = 3.0
_REGROUPINGS = 2


@record
class Splits:
    """Arrays are (items,) unless stated."""

    ballots: Ballots
    ablest: Floats  # (annotators,) the probability of being among the ablest
    knows: Floats  # (annotators,) informedness: how often each does more than guess
    sides: Ints  # (2, items) the label of the ablest and of the others; NO_SIDE unless they differ
    lead: Floats  # from -1 to 1: how far the votes favour the first leader on an ordinary item
    evidence: Floats  # log likelihood ratio of a split to the null
    flagged: Bools


def find_splits(
    study: Study, fit: Posterior, skills: Skills, counted: Bools, searches: int = 1
) -> Splits:
    """`counted` (annotators,) leaves out those whose answers say nothing about the guideline.

    The risk of a false alarm is divided among the `searches`, one for each choice.
    """
    accuracy = skills.informedness + (1 - skills.informedness) / study.n_labels
    ballots = Ballots.of(study, fit, vote_weight(accuracy, study.n_labels), counted)
    ablest = _ablest(study, skills, counted)

    # Likelihoods are (kinds, items), each item's divided by exp(scale).
    hits = ballots.log_hits()
    most = hits.max(axis=0)
    hits = np.exp(np.subtract(hits, most, out=hits), out=hits)
    log = most + ballots.log_misses()
    scale = log.max(axis=0)
    ordinary = np.einsum("ai,eai->ei", ballots.shares * np.exp(log - scale), hits)
    easiness = _mix(ordinary)
    by_aim = np.einsum("e,eai->ai", easiness, hits) * softmax(most)
    lead = (by_aim[0] - by_aim[1]) / by_aim.sum(axis=0)
    del hits, most, log, by_aim
    aims = ballots.given_aim(np.exp(easiness @ LOG_EASINESS))

    def two_aims(chances: Iterable[Floats]) -> Floats:
        return np.asarray(np.exp((ballots.log_two_aims(chances) - scale).clip(-200, 200)))

    null = np.vstack([ordinary, two_aims([aims.mean(axis=0)]).sum(axis=0)])
    del ordinary
    member = ablest[ballots.who]
    for regroupings in range(_REGROUPINGS + 1):
        split = two_aims(_chances(aims, member))
        shares = _mix(np.vstack([null, split.sum(axis=0)]))
        sound, faulty = shares[:-1] @ null, shares[-1] * split
        if regroupings < _REGROUPINGS:
            for j in blocks(len(member), 2):  # in place, to spare memory
                member[j] = _said(ballots.item[j], aims[:, j], member[j], sound, faulty)
            member = _regroup(ballots, ablest, said=member)
    del aims

    total, sides = sound + faulty.sum(axis=0), _sides(ballots, member)
    any_splits = (
        2 * np.log(total / (_mix(null) @ null)).sum()
        > normal_quantile(_FALSE_ALARMS / searches) ** 2
    )
    eligible = any_splits & (sides[0] != NO_SIDE) & (study.gold_label == NO_GOLD)
    flagged = _flag(np.where(eligible, 1 - sound / total, 0))
    evidence = np.log(split.sum(axis=0) / sound)
    return Splits(ballots, ablest, skills.informedness, sides, lead, evidence, flagged)


def _ablest(study: Study, skills: Skills, counted: Bools) -> Floats:
    """By informedness, which ranks as ability does and has no long tail at the top."""
    ability = skills.informedness
    se = (skills.informedness_high - skills.informedness_low) / (2 * Z95)
    order = np.argsort(-ability, kind="stable")
    order = order[counted[order]]
    work = study.per_annotator[order] / study.per_annotator[order].sum()
    cuts = np.interp(_ABLEST_SHARES, work.cumsum() - work / 2, ability[order])
    ablest: Floats = normal_cdf((ability - cuts[:, None]) / se.clip(1e-9)).mean(axis=0)
    return ablest.clip(0.02, 0.98)


def _mix(likelihood: Floats) -> Floats:
    """The share of each kind of item, by EM. `likelihood` is (kinds, items)."""

    def step(weights: Floats) -> Floats:
        weights = np.maximum(weights, 1e-9)
        # Without BLAS, as in the browser, einsum is several times quicker than @.
        mixed = np.einsum("k,ki->i", weights, likelihood)
        weights *= np.einsum("ki,i->k", likelihood, 1 / mixed) / len(mixed)
        return weights

    return iterate(step, np.full(len(likelihood), 1 / len(likelihood)), STAGE)[0]


def _chances(aims: Floats, member: Floats) -> Iterator[Floats]:
    """(judgments,): of each vote, if the ablest aim at the first leader, and then at the second."""
    shift = aims[0] - aims[1]
    shift *= member
    yield aims[1] + shift
    yield np.subtract(aims[0], shift, out=shift)


def _said(item: Ints, aims: Floats, member: Floats, sound: Floats, faulty: Floats) -> Floats:
    """(judgments,): what each vote adds to the log odds that its voter is among the ablest."""
    if_ablest, if_not = sound[item], sound[item]
    for way, chances in enumerate(_chances(aims, member)):
        # A split this way, by the other votes.
        rest = np.divide(faulty[way][item], chances, out=chances)
        if_ablest += rest * aims[way]
        if_not += rest * aims[1 - way]
    if_ablest /= if_not
    return np.log(if_ablest, out=if_ablest)


def _regroup(ballots: Ballots, ablest: Floats, said: Floats) -> Floats:
    """(judgments,): the chance that the voter is among the ablest, given their other items."""
    who = ballots.who
    shift = np.subtract(np.bincount(who, said)[who], said, out=said)
    odds: Floats = np.exp(shift.clip(-_MOST_SHIFT, _MOST_SHIFT, out=shift), out=shift)
    odds *= (ablest / (1 - ablest))[who]
    odds /= 1 + odds
    return odds


def _sides(ballots: Ballots, member: Floats) -> Ints:
    """Each group must prefer its label by at least half a person."""
    side = ballots.side
    top, rest = ballots.by_item(side * member), ballots.by_item(side * (1 - member))
    divided = (top * rest < 0) & (np.minimum(abs(top), abs(rest)) >= 0.5)
    return np.where(divided, np.where(top > 0, ballots.leaders, ballots.leaders[::-1]), NO_SIDE)


def _flag(probability: Floats) -> Bools:
    ranked = ordered(probability)[::-1]
    too_many = np.cumsum(1 - ranked) > _FALSE_FLAGS * len(ranked)
    return probability > float(ranked[too_many].max(initial=_LEAST_PROBABILITY)) + 1e-9
