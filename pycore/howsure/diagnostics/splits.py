"""Items on which the ablest annotators aim at one label and the others at another.

The items are taken for a mixture of three kinds. On an ordinary item, of some easiness, everyone
aims at one label. On an ambiguous one, each annotator picks one of two labels, whatever their
ability. On a split one, ability decides the pick. The first two make up the null distribution.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from howsure.arrays import Bools, Floats, Ints
from howsure.models import Fit, Skills
from howsure.special import normal_cdf
from howsure.study import NO_GOLD, Study

NO_SIDE = -1
# Flags stop where this share of all items is expected to be flagged wrongly: the promise is 1%.
FALSE_FLAGS = 0.008
_LEAST_PROBABILITY = 0.15
# Nobody knows where the line between the ablest and the others runs, so each of these is tried.
_ABLEST_SHARES = np.array([0.2, 0.35, 0.5])
_EASINESS = np.exp([-1.4, -0.7, 0.0, 0.7, 1.4])
_MIXING_STEPS = 200
_MIXING_ITEMS = 20_000


@dataclass(frozen=True)
class Splits:
    """Arrays are (items,) unless stated."""

    first: Ints  # the two labels with the most support
    second: Ints
    side: Floats  # (judgments,) 1 for the first, -1 for the second, else 0
    ablest: Floats  # (annotators,) the probability of being among the ablest
    direction: Ints  # 1: the ablest say the first and the others the second; -1: reverse; or 0
    swap_odds: Floats  # log odds of these votes against the same with the two labels swapped
    evidence: Floats  # log likelihood ratio of a split to the null
    flagged: Bools

    @cached_property
    def ablest_label(self) -> Ints:
        return np.choose(self.direction + 1, [self.second, NO_SIDE, self.first])

    @cached_property
    def others_label(self) -> Ints:
        return np.choose(self.direction + 1, [self.first, NO_SIDE, self.second])


def find_splits(study: Study, fit: Fit, skills: Skills, guessers: Bools) -> Splits:
    """`guessers` (annotators,) count as having no ability, however accurate a habit makes them."""
    ability = np.where(guessers, 0, skills.ability)
    first, second = _two_labels(study, fit)
    side = (study.label == first[study.item]) * 1.0 - (study.label == second[study.item])
    tiers = _tiers(study, ability, skills.ability_se)

    odds = np.exp(np.clip(_EASINESS[:, None] * ability, -20, 20))
    right = odds / (odds + study.n_labels - 1)
    typical = right[len(right) // 2]
    shares = (fit.shares * study.n_items + 1) / (study.n_items + study.n_labels)
    like = _Likelihoods(study, first, second, side, shares, _mistakes(study, fit))
    null = np.array([*map(like.ordinary, right), like.divided(typical, np.full(len(typical), 0.5))])
    split = np.array([like.divided(typical, tier) for tier in tiers])

    evidence, probability = _weigh(null, split)
    ablest = tiers.mean(axis=0)
    direction = _direction(study, side, ablest)
    eligible = (direction != 0) & (study.gold_label == NO_GOLD)
    flagged = _flag(np.where(eligible, probability, 0))
    swap_odds = like.swap_odds(typical)
    return Splits(first, second, side, ablest, direction, swap_odds, evidence, flagged)


@dataclass(frozen=True)
class _Likelihoods:
    study: Study
    first: Ints
    second: Ints
    side: Floats
    shares: Floats
    mistakes: Floats

    def ordinary(self, right):
        a, b = self._votes(right)
        return np.logaddexp(
            np.log(self.shares)[self.first] + self._total(a),
            np.log(self.shares)[self.second] + self._total(b),
        )

    def divided(self, right, ablest):
        a, b = self._votes(right)
        m = ablest[self.study.annotator]
        sa, sb = self.shares[self.first], self.shares[self.second]
        return np.logaddexp(
            np.log(sa * sb / (1 - sa)) + self._total(m * a + (1 - m) * b),
            np.log(sa * sb / (1 - sb)) + self._total(m * b + (1 - m) * a),
        )

    def swap_odds(self, right):
        k = self.study.n_labels
        lead = np.bincount(
            self.study.item, self.side * np.log(right * (k - 1) / (1 - right))[self.study.annotator]
        )
        prior = np.log(self.shares[self.first] / self.shares[self.second])
        return np.logaddexp(prior + lead, 0) - np.logaddexp(prior, lead)

    def _votes(self, right):
        s = self.study
        r = right[s.annotator]
        return (
            np.where(self.side > 0, r, (1 - r) * self.mistakes[self.first[s.item], s.label]),
            np.where(self.side < 0, r, (1 - r) * self.mistakes[self.second[s.item], s.label]),
        )

    def _total(self, p):
        return np.bincount(self.study.item, np.log(p))


def _two_labels(study, fit):
    score = study.votes + fit.p / 2
    first = score.argmax(axis=0)
    score[first, np.arange(study.n_items)] = -1
    return first, score.argmax(axis=0)


def _tiers(study, ability, se):
    order = np.argsort(-ability, kind="stable")
    work = study.per_annotator[order] / study.n_judgments
    cuts = np.interp(_ABLEST_SHARES, work.cumsum() - work / 2, ability[order])
    return normal_cdf((ability - cuts[:, None]) / se)


def _mistakes(study, fit):
    counts = fit.p @ study.votes.T + 1
    np.fill_diagonal(counts, 0)
    return counts / counts.sum(axis=1, keepdims=True)


def _weigh(null, split):
    log = np.vstack([null, split])
    like = np.exp(np.maximum(log - log.max(axis=0), -200))
    weights = np.full(len(like), 1 / len(like))
    for _ in range(_MIXING_STEPS):
        weights = weights * (like @ (1 / (weights @ like))) / like.shape[1]
    n = len(null)
    l0, l1 = weights[:n] @ like[:n], weights[n:] @ like[n:]
    return np.log(like[n:].mean(axis=0) / l0), l1 / (l0 + l1)


def _direction(study, side, ablest):
    m = ablest[study.annotator]
    top, rest = np.bincount(study.item, side * m), np.bincount(study.item, side * (1 - m))
    return np.where(
        (top * rest < 0) & (np.minimum(abs(top), abs(rest)) >= 0.5), np.sign(top), 0
    ).astype(np.intp)


def _flag(probability):
    ranked = np.sort(probability)[::-1]
    too_many = np.cumsum(1 - ranked) > FALSE_FLAGS * len(ranked)
    return probability > max(ranked[too_many].max(initial=0), _LEAST_PROBABILITY)
