"""GLAD (Whitehill et al. 2009) for any number of labels, with item difficulty integrated out.

P(right) = e^(ab) / (e^(ab) + labels - 1) for ability a and easiness b, and log b is normal.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from howsure.data.study import Study
from howsure.labels.models.groups import Candidates
from howsure.labels.models.information import variances
from howsure.labels.models.mace import Mace
from howsure.labels.models.posterior import Leaders, Posterior, softmax
from howsure.stats.arrays import Floats, gather, regroup, total
from howsure.stats.em import COARSE, Convergence, iterate

NEWCOMER = 1.0
# The sd of log easiness is log-normal, 95% within 0.2 to 1.6. Three votes an item say little of it.
USUAL_SD = 0.6
SD_PRECISION = 4.0
_LOG_SD_RANGE = -3.0, 0.5  # beyond the top, five nodes no longer stand for a normal curve
# A label found 10% more often than MACE finds it has its prior cut by a third.
_TILT = 4.0
# Half the variance shared. On GLAD's own data, ability and competence correlate at about 0.97.
_LEAST_CORRELATION = 0.7
_TINY = 1e-300
_FARTHEST = 25  # in log odds: only a leap of the loop goes past it
_STAGE = "Weighing ability against difficulty"

NODE, MASS = (column[:, None] for column in hermegauss(5))


@dataclass(frozen=True, eq=False)
class Glad:
    """Arrays over nodes have one row for each easiness in the Gauss-Hermite quadrature."""

    study: Study
    candidates: Candidates
    shares: Floats  # (labels,)
    ability: Floats  # (annotators,)
    sd: float  # of log easiness
    precision: float  # of the prior on ability, about a newcomer's
    use_gold: bool = True
    held: Floats | None = None  # (candidates,) probabilities to take in place of GLAD's own

    @cached_property
    def easiness(self) -> Floats:
        """(nodes, 1)"""
        easiness: Floats = np.exp(self.sd * NODE)
        return easiness

    @cached_property
    def log_normaliser(self) -> Floats:
        """(nodes, annotators)"""
        return np.logaddexp(self.easiness * self.ability, np.log(self.study.n_labels - 1))

    @cached_property
    def chance_right(self) -> Floats:
        """(nodes, annotators)"""
        return np.exp(self.easiness * self.ability - self.log_normaliser)

    @cached_property
    def support(self) -> Floats:
        """(candidates,): the summed ability of those who chose each."""
        return self.candidates.support(self.ability[self.study.annotator])

    @cached_property
    def belief(self) -> tuple[Floats, Floats]:
        """P(node, candidate | votes) (nodes, candidates), and P(node | votes) (nodes, items)."""
        study, candidates = self.study, self.candidates
        lead, lag = candidates.race(self.support, self.use_gold)
        joint = np.exp(-self.easiness * lag)
        joint *= candidates.prior(self.shares)
        scale = self.easiness * lead
        scale -= regroup(self.log_normaliser, study.annotator, study.item, study.n_items)
        scale = np.exp(scale - scale.max(axis=0)) * MASS
        if self.held is not None:
            own = (joint * gather(scale, candidates.item)).sum(axis=0)
            joint *= self.held / own.clip(_TINY)
        node = scale * np.array([candidates.per_item(row) for row in joint])
        evidence = node.sum(axis=0)
        joint *= gather(scale / evidence, candidates.item)
        return joint, node / evidence

    @cached_property
    def seen(self) -> Floats:
        """(nodes, annotators): how many items of each easiness each annotator judged."""
        study = self.study
        return regroup(self.belief[1], study.item, study.annotator, study.n_annotators)

    @cached_property
    def curvature(self) -> Floats:
        """(nodes, annotators): the information on ability, were labels and easiness known."""
        return self.easiness**2 * self.seen * self.chance_right * (1 - self.chance_right)

    def improved(self) -> Floats:
        """The abilities, then log sd, after a Newton step each on the expected log posterior."""
        study, ability, log_easiness = self.study, self.ability, self.sd * NODE[:, 0]
        eased = self.easiness * self.belief[0]
        expected = self.easiness * self.seen * self.chance_right
        right = eased.sum(axis=0)[self.candidates.of_judgment]
        slope = total(study.annotator, right, study.n_annotators) - expected.sum(axis=0)
        slope += self.precision * (NEWCOMER - ability)
        sd_slope = log_easiness @ (eased @ self.support - expected @ ability)
        sd_slope += SD_PRECISION * np.log(USUAL_SD / self.sd)
        step = np.append(
            slope * self.variance,
            sd_slope / (log_easiness**2 @ self.curvature @ ability**2 + SD_PRECISION),
        )
        state: Floats = np.append(ability, np.log(self.sd)) + step.clip(-1, 1)
        return state

    @cached_property
    def variance(self) -> Floats:
        """(annotators,): of ability, were labels and easiness known."""
        variance: Floats = 1 / (self.curvature.sum(axis=0) + self.precision)
        return variance

    def ability_se(self, inflation: Floats) -> Floats:
        """(annotators,): allowing for unknown labels, easiness and sd, and others' abilities.

        `inflation` (annotators,), what unknown labels alone do to a variance, sets a floor.
        """
        study, (joint, node) = self.study, self.belief
        score, sd_score = np.zeros((2, study.n_judgments))
        for g, (easiness, z) in enumerate(zip(self.easiness[:, 0], NODE[:, 0], strict=True)):
            expected = node[g][study.item] * self.chance_right[g][study.annotator]
            surprise = easiness * (joint[g][self.candidates.of_judgment] - expected)
            score += surprise
            sd_score += self.sd * z * surprise
        sd_score = total(study.item, sd_score * self.ability[study.annotator], study.n_items)
        variance = variances(study, score, self.precision, common=(sd_score, SD_PRECISION))
        floor = (inflation * self.variance).clip(max=1 / self.precision)
        se: Floats = np.sqrt(np.maximum(variance, floor))
        return se

    def on_all_items(self, chance: Floats) -> Floats:
        """(annotators,): the mean of a chance (nodes, annotators) over all the study's items."""
        return _inside((self.belief[1].mean(axis=1, keepdims=True) * chance).sum(axis=0))

    def difficulty(self) -> Floats:
        """(items,): minus the expected log easiness, centred."""
        difficulty: Floats = -self.sd * (NODE * self.belief[1]).sum(axis=0)
        return difficulty - float(difficulty.mean())

    def handicap(self) -> Floats:
        """(annotators,): the log odds of being right on all items, less those on their own."""
        on_all = self.on_all_items(self.chance_right)
        on_own = _inside((self.seen * self.chance_right).sum(axis=0) / self.study.per_annotator)
        handicap: Floats = np.log(on_all / (1 - on_all) * (1 - on_own) / on_own)
        return handicap

    def infer(self) -> Floats:
        """(labels, items)"""
        joint, _ = (replace(self, use_gold=False) if self.study.gold else self).belief
        return self.candidates.spread(self.candidates.normalised(joint.sum(axis=0)), self.shares)

    def posterior(self) -> Posterior:
        study, p = self.study, self.infer()
        # The harmonic mean: what doubt is left about a label lies with the hard end.
        easiness = (1 / (self.belief[1] / self.easiness).sum(axis=0))[study.item]
        pull = Leaders(p).leverage(study.label, study.item) * easiness
        weight = easiness * self.ability[study.annotator]
        return Posterior(p, weight, self.variance[study.annotator] * pull**2)


def fit_glad(study: Study, mace: Mace) -> tuple[Glad, Convergence]:
    """EM from MACE's competence. The state is the abilities, log sd, and a tilt for each label.

    GLAD cannot see that an annotator favours a label. Left to itself, it may call every item by
    that label and the annotator flawless, so its prior is tilted against outgrowing MACE's shares.
    """
    candidates, n = mace.candidates, study.n_annotators
    ability = _rough_ability(mace)
    # A crowd far from a newcomer, as any is with many labels, must not be dragged toward one.
    precision = 1 / (1 + float(np.mean((ability - NEWCOMER) ** 2)))
    expected = candidates.per_label(mace.belief(use_gold=True), mace.shares)

    def model(state: Floats) -> Glad:
        shares = softmax(np.log(mace.shares) + state[n + 1 :].clip(-_FARTHEST, _FARTHEST))
        return Glad(study, candidates, shares, *_ability_and_sd(state[: n + 1]), precision)

    def step(state: Floats) -> Floats:
        glad, tilt = model(state), state[n + 1 :]
        found = candidates.per_label(glad.belief[0].sum(axis=0), glad.shares)
        wanted = _TILT * np.log((expected + 1) / (found + 1))
        return np.append(glad.improved(), tilt + (wanted - tilt) / (1 + _TILT))

    start = np.concatenate([ability, [np.log(USUAL_SD)], np.zeros(study.n_labels)])
    state, convergence = iterate(step, start, _STAGE, COARSE)
    return model(state), convergence


def is_misled(glad: Glad, mace: Mace) -> bool:
    """Whether GLAD takes people who share a favourite label, and so agree, for the ablest.

    MACE can see such a habit, so the two then rank the annotators differently.
    """
    spread = np.cov(glad.ability, mace.competence, bias=True, aweights=glad.study.per_annotator)
    return bool(spread[0, 1] + 1e-9 < _LEAST_CORRELATION * np.sqrt(spread[0, 0] * spread[1, 1]))


def held_to(glad: Glad, mace: Mace) -> tuple[Glad, Convergence]:
    """Ability and difficulty again, with the labels' probabilities held at MACE's."""
    held = mace.belief(use_gold=True)

    def model(state: Floats) -> Glad:
        ability, sd = _ability_and_sd(state)
        return replace(glad, ability=ability, sd=sd, held=held)

    start = np.append(_rough_ability(mace), np.log(USUAL_SD))
    state, convergence = iterate(lambda state: model(state).improved(), start, _STAGE, COARSE)
    return model(state), convergence


def _ability_and_sd(state: Floats) -> tuple[Floats, float]:
    """From the abilities and log sd, which a leap of the loop may have put out of range."""
    sd = float(np.exp(np.clip(state[-1], *_LOG_SD_RANGE)))
    return state[:-1].clip(-_FARTHEST, _FARTHEST), sd


def _rough_ability(mace: Mace) -> Floats:
    return np.log1p(len(mace.shares) * mace.competence / (1 - mace.competence))


def _inside(chance: Floats) -> Floats:
    return chance.clip(1e-6, 1 - 1e-6)
