"""Probabilities where every annotator counts the same: MACE, with one competence for all.

Agreement fixes only a range for that competence. At one end people guess as often as each label
is voted for, which gives kappa. At the other they guess blindly, which gives Brennan and
Prediger's coefficient, and makes a rare label rarer than its votes.
"""

from dataclasses import replace

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.base import Ensemble, Leaders, Model, apportioned, one_hot
from howsure.labels.models.votes import blind_guess, usual_vote
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, softmax, total

BLINDNESS = 0.6  # how far along that range people are taken to be
_CORRELATION = 0.2
_DOUBT = 0.2
_TIE_BREAK = 0.001  # the weight of the vote shares, where they may only break ties
_COMPETENCE = (np.arange(1000) + 0.5) / 1000
# Annotators differ, unseen here: a vote may be worth from about nothing to twice the mean.
_RELATIVE_SD = 0.5


@record
class EqualVotes(Model):
    weight: Floats  # (labels,) the log likelihood ratio of a vote for each
    weight_variance: float
    others: tuple[Model, ...] = ()

    def infer(self) -> Floats:
        log_p = self.study.votes * self.weight[:, None]
        log_p *= self.discount
        log_p += np.log(self.shares)[:, None]
        return softmax(log_p)

    def effects(self, judgments: Ints) -> Floats:
        worth = self.discount[self.study.item[judgments]]
        evidence = one_hot(self.study, judgments) * self.weight[:, None] * worth
        return apportioned(np.log(self.shares)[:, None], evidence[:, None])

    def variance(self, top: Leaders) -> Floats:
        study = self.study
        pull = top.leverage(study.label, study.item) * self.discount[study.item]
        # One competence is behind all of an item's votes, so its errors add up before squaring.
        common = self.weight_variance * total(study.item, pull, study.n_items) ** 2 / study.per_item
        variance: Floats = (
            common[study.item] + (_RELATIVE_SD * self.weight[study.label] * pull) ** 2
        )
        return variance

    def rivals(self) -> tuple[Model, ...]:
        return self.others


def majority_vote(study: Study) -> EqualVotes:
    """The most chosen label leads. In a tie, the commoner one does."""
    belief = _belief_in_competence(study)
    weight = np.log1p(_COMPETENCE / (1 - _COMPETENCE) / blind_guess(study).max())
    mean = float(belief @ weight)
    return EqualVotes(
        study=study,
        shares=softmax(_TIE_BREAK * mean * study.vote_shares),
        correlation=_CORRELATION,
        weight=np.full(study.n_labels, mean),
        weight_variance=float(belief @ (weight - mean) ** 2),
    )


def vote_with_shares(study: Study) -> EqualVotes:
    """How common each label is counts too."""
    base, voted, blind = majority_vote(study), usual_vote(study), blind_guess(study)
    kappa = float(_belief_in_competence(study) @ _COMPETENCE**2)
    excess, room = kappa * (1 - voted @ voted), 1 - blind @ blind + 1e-12
    skew = max(float(voted @ voted - blind @ blind), 1e-12)
    least, most = np.sqrt(np.clip([kappa, (excess + skew) / room], kappa, 0.9999))

    def model(blindness: float) -> EqualVotes:
        competence = least + blindness * (most - least)
        stretch = np.sqrt(np.clip((room - excess / competence**2) / skew, 1, competence**-2))
        shares = np.maximum(blind + stretch * (voted - blind), kappa * voted)
        shares /= shares.sum()
        guess = np.maximum(voted - competence * shares, (1 - competence) * voted / 2)
        # Discounted as a pair of votes is, or the rare label would bear all the caution.
        shares = softmax(np.log(shares) / (1 + _CORRELATION))
        return replace(base, shares=shares, weight=np.log1p(competence / guess))

    return replace(model(BLINDNESS), others=(model(0), model(1)))


def hedged(model: Model) -> Ensemble:
    """For votes that may all be guesses: there is some chance that they say nothing."""
    blind = blind_guess(model.study)
    ignorance = EqualVotes(study=model.study, shares=blind, weight=0 * blind, weight_variance=0)
    return Ensemble.of({model: 1 - _DOUBT, ignorance: _DOUBT})


def _belief_in_competence(study: Study) -> Floats:
    """Over _COMPETENCE, from a flat prior, for people who guess as the crowd votes."""
    votes = study.tally
    n = votes.size[votes.compared]
    agreed = votes.agreement[votes.compared].sum()
    by_chance = min(np.square(study.vote_shares).sum(), 1 - 1e-9)
    disagreement = (1 - _COMPETENCE**2) * (1 - by_chance)
    return softmax(agreed * np.log1p(-disagreement) + (len(n) - agreed) * np.log(disagreement))
