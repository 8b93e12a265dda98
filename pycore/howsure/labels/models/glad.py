"""GLAD (Whitehill et al. 2009) for any number of labels, with item difficulty integrated out.

P(right) = e^(ab) / (e^(ab) + labels - 1) for ability a and easiness b, and log b is normal.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from howsure.labels.models.base import Leaders, Model, apportioned, one_hot
from howsure.labels.models.groups import Candidates
from howsure.labels.models.mace import Mace
from howsure.labels.models.votes import labels_in_play, usual_vote
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, Sums, softmax, total
from howsure.stats.em import COARSE, iterate
from howsure.stats.special import expit, logit

NEWCOMER = 1.0
# The sd of log easiness is log-normal, 95% within 0.2 to 1.6. Three votes an item say little of it.
USUAL_SD = 0.6
SD_PRECISION = 4.0
_LOG_SD_RANGE = -3.0, 0.5  # beyond the top, five nodes no longer stand for a normal curve
# A label found 10% more often than MACE finds it has its prior cut by a third.
_TILT = 4.0
_FARTHEST = 25  # in log odds: only a leap of the loop goes past it
_STAGE = "Weighing ability against difficulty"

# The roots of He5, and their weights: importing `numpy.polynomial` for them would slow every start.
NODE = np.c_[[-1, -1, 0, 1, 1]] * np.sqrt(5 + 10**0.5 * np.c_[[1, -1, 0, -1, 1]])
MASS = 4.8 * np.sqrt(2 * np.pi) / (NODE**4 - 6 * NODE**2 + 3) ** 2


@record
class Glad(Model):
    """Arrays over nodes have one row for each easiness in the Gauss-Hermite quadrature."""

    candidates: Candidates
    by_item: Sums  # of values for each annotator
    labels: float  # in play
    ability: Floats  # (annotators,)
    sd: float  # of log easiness
    precision: float  # of the prior on ability, about a newcomer's
    use_gold: bool = True
    held: Floats | None = None  # (candidates,) probabilities to take in place of GLAD's own

    @property
    def state(self) -> Floats:
        """The abilities, then log sd."""
        return np.append(self.ability, np.log(self.sd))

    def at(self, state: Floats) -> "Glad":
        """A leap of the loop may have put the state out of range."""
        sd = float(np.exp(np.clip(state[-1], *_LOG_SD_RANGE)))
        return replace(self, ability=state[:-1].clip(-_FARTHEST, _FARTHEST), sd=sd)

    @cached_property
    def easiness(self) -> Floats:
        """(nodes, 1)"""
        easiness: Floats = np.exp(self.sd * NODE)
        return easiness

    @cached_property
    def log_normaliser(self) -> Floats:
        """(nodes, annotators)"""
        return np.logaddexp(self.easiness * self.ability, np.log(self.labels - 1))

    @cached_property
    def chance_right(self) -> Floats:
        """(nodes, annotators)"""
        return np.exp(self.easiness * self.ability - self.log_normaliser)

    @cached_property
    def support(self) -> Floats:
        """(candidates,): the summed ability of those who chose each."""
        return self.candidates.support(self.ability.take(self.study.annotator, mode="wrap"))

    @cached_property
    def belief(self) -> tuple[Floats, Floats]:
        """P(node, candidate | votes) (nodes, candidates), and P(node | votes) (nodes, items)."""
        candidates, easiness = self.candidates, self.easiness[:, None]
        weight = self.by_item.across(-self.log_normaliser)
        weight += np.log(MASS)
        if self.held is not None:  # only the easiness, given each candidate, is left to infer
            joint = easiness * self.support
            joint += candidates.of_items(weight)
            joint = softmax(joint, self.held)
            return joint, candidates.per_item(joint)
        lead, lag = candidates.race(self.support, self.use_gold)
        joint, scale = np.exp(-easiness * lag), softmax(weight + self.easiness * lead)
        joint *= candidates.prior(self.shares)
        node = scale * candidates.per_item(joint)
        evidence = node.sum(axis=0)
        joint *= candidates.of_items(scale / evidence)
        return joint, node / evidence

    @cached_property
    def seen(self) -> Floats:
        """(nodes, annotators): how many items of each easiness each annotator judged."""
        return self.by_item.back(self.belief[1])

    @cached_property
    def curvature(self) -> Floats:
        """(nodes, annotators): the information on ability, were labels and easiness known."""
        return self.easiness**2 * self.seen * self.chance_right * (1 - self.chance_right)

    def improved(self) -> Floats:
        """The state after a Newton step in each part, on the expected log posterior."""
        study, ability, log_easiness = self.study, self.ability, self.sd * NODE[:, 0]
        joint, easiness = self.belief[0], self.easiness[:, 0]
        expected = self.easiness * self.seen * self.chance_right
        right = self.candidates.of_votes(np.einsum("n,nkc->kc", easiness, joint))
        slope = total(study.annotator, right, study.n_annotators) - expected.sum(axis=0)
        slope += self.precision * (NEWCOMER - ability)
        sd_slope = log_easiness @ (
            easiness * np.einsum("nkc,kc->n", joint, self.support) - expected @ ability
        )
        sd_slope += SD_PRECISION * np.log(USUAL_SD / self.sd)
        step = np.append(
            slope * self.ability_variance,
            sd_slope / (log_easiness**2 @ self.curvature @ ability**2 + SD_PRECISION),
        )
        state: Floats = self.state + step.clip(-1, 1)
        return state

    @cached_property
    def ability_variance(self) -> Floats:
        """(annotators,): of ability, were labels and easiness known."""
        variance: Floats = 1 / (self.curvature.sum(axis=0) + self.precision)
        return variance

    def on_all_items(self, chance: Floats) -> Floats:
        """(annotators,): the mean of a chance (nodes, annotators) over all the study's items."""
        return _inside((self.belief[1].mean(axis=1, keepdims=True) * chance).sum(axis=0))

    def difficulty(self) -> Floats:
        """(items,): minus the expected log easiness, centred."""
        difficulty: Floats = -self.sd * (NODE * self.belief[1]).sum(axis=0)
        return difficulty - float(difficulty.mean())

    def handicap(self) -> Floats:
        """(annotators,): the log odds of being right on all items, less those on their own.

        Two usual items are added to their own, or one easy item would count without limit.
        """
        on_all = self.on_all_items(self.chance_right)
        hits = (self.seen * self.chance_right).sum(axis=0)
        on_own = _inside((hits + 2 * on_all) / (self.study.per_annotator + 2))
        handicap: Floats = np.log(on_all / (1 - on_all) * (1 - on_own) / on_own)
        return handicap

    def infer(self) -> Floats:
        joint, _ = (replace(self, use_gold=False) if self.study.gold else self).belief
        return self.candidates.spread(self.candidates.normalised(joint.sum(axis=0)), self.shares)

    def effects(self, judgments: Ints) -> Floats:
        who = self.study.annotator[judgments]
        hits = one_hot(self.study, judgments)[:, None] * (self.easiness * self.ability[who])
        return apportioned(np.log(np.outer(self.shares, MASS)), hits - self.log_normaliser[:, who])

    def variance(self, top: Leaders) -> Floats:
        study = self.study
        # The harmonic mean: what doubt is left about a label lies with the hard end.
        easiness = (1 / (self.belief[1] / self.easiness).sum(axis=0))[study.item]
        pull = top.leverage(study.label, study.item) * easiness
        variance: Floats = self.ability_variance[study.annotator] * pull**2
        return variance


def fit_glad(mace: Mace) -> tuple[Glad, bool]:
    """EM from MACE's labels. The state is the abilities, log sd, and a tilt for each label.

    GLAD cannot see that an annotator favours a label. Left to itself, it may call every item by
    that label and the annotator flawless, so its prior is tilted against outgrowing MACE's shares.
    """
    candidates, belief = mace.candidates, mace.belief(use_gold=True)
    first, n = _rough(candidates, mace.shares, candidates.of_votes(belief)), len(mace.competence)
    expected = candidates.per_label(belief, mace.shares)

    def model(state: Floats) -> Glad:
        shares = softmax(np.log(mace.shares) + state[n + 1 :].clip(-_FARTHEST, _FARTHEST))
        return replace(first.at(state[: n + 1]), shares=shares)

    def step(state: Floats) -> Floats:
        glad, tilt = model(state), state[n + 1 :]
        found = candidates.per_label(glad.belief[0].sum(axis=0), glad.shares)
        wanted = _TILT * np.log((expected + 1) / (found + 1))
        return np.append(glad.improved(), tilt + (wanted - tilt) / (1 + _TILT))

    start = np.append(first.state, np.zeros(len(mace.shares)))
    state, converged = iterate(step, start, _STAGE, COARSE)
    return model(state), converged


def fit_held(candidates: Candidates, right: Floats) -> tuple[Glad, bool]:
    """With the labels held where `right` (judgments,), each vote's probability, puts them."""
    first = _rough(candidates, usual_vote(candidates.study), right)
    first = replace(first, held=candidates.holding(right))
    state, converged = iterate(lambda own: first.at(own).improved(), first.state, _STAGE, COARSE)
    return first.at(state), converged


def ability_at(accuracy: Floats, sd: float, labels: float) -> Floats:
    """The ability that gives this accuracy over items of every easiness."""
    grid = np.linspace(-12, 12, 481)
    chance = (MASS * expit(np.exp(sd * NODE) * grid - np.log(labels - 1))).sum(axis=0) / MASS.sum()
    ability: Floats = np.interp(accuracy, chance, grid)
    return ability


def _rough(candidates: Candidates, shares: Floats, right: Floats) -> Glad:
    """From the probability that each vote is `right`, as if all items were equally hard."""
    study, labels = candidates.study, labels_in_play(candidates.study)
    hits = total(study.annotator, right, study.n_annotators) + 2 * _inside(right.mean())
    ability = logit(hits / (study.per_annotator + 2)) + np.log(labels - 1)
    return Glad(
        study=study,
        shares=shares,
        candidates=candidates,
        by_item=Sums(study.annotator, study.per_item),
        labels=labels,
        ability=ability,
        sd=USUAL_SD,
        # A crowd far from a newcomer, as any is with many labels, must not be dragged toward one.
        precision=1 / (1 + float(np.mean((ability - NEWCOMER) ** 2))),
    )


def _inside(chance: Floats) -> Floats:
    return chance.clip(1e-6, 1 - 1e-6)
