"""The default: a weighted mean of unlike models.

Each fails in its own way, so the mean is sure only where all of them are.
"""

from collections.abc import Sequence

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.base import Ensemble, Leaders, Model, one_hot
from howsure.labels.models.groups import Candidates
from howsure.labels.models.mace import Mace
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, dot, total

# Past this, few annotators have a vote for each cell of a confusion matrix, and its cost mounts.
MOST_LABELS_FOR_MATRICES = 12

# Each where mistakes are independent, and where they are shared as in real crowds.
CORRELATION = 0.05, 0.2
VOTE_WEIGHT = 0.07, 1 / 3
SHARES_WEIGHT = 0.1  # the label shares count as one more vote, of this weight

_LEAST_REAL = 0.02  # about the lowest correlation of hits in the public crowd studies
_PRIOR_ODDS = 3  # that mistakes are shared


@record
class WeightedVote(Model):
    candidates: Candidates
    weight: Floats  # (annotators,)

    def infer(self) -> Floats:
        candidates = self.candidates
        votes = candidates.support(self.weight[self.study.annotator])
        votes += SHARES_WEIGHT * candidates.prior(self.shares)
        return candidates.spread(candidates.normalised(votes), self.shares)

    def effects(self, judgments: Ints) -> Floats:
        weight = self.weight[self.study.annotator[judgments]]
        pull = one_hot(self.study, judgments) - self.shares[:, None]
        effects: Floats = pull * weight / (weight.sum() + SHARES_WEIGHT)
        return effects


def ensemble(models: tuple[Model, ...], mace: Mace, shared: float) -> Ensemble:
    """The `models`, discounted, and a vote weighted by reliability: the square of competence."""
    correlation, voted = (
        float(np.interp(shared, [0, 1], own)) for own in (CORRELATION, VOTE_WEIGHT)
    )
    vote = WeightedVote(
        study=mace.study, shares=mace.shares, candidates=mace.candidates, weight=mace.competence**2
    )
    weights = {model.discounted(correlation): (1 - voted) / len(models) for model in models}
    return Ensemble.of(weights | {vote: voted})


def with_order(by_name: Model, by_order: Model) -> Ensemble:
    """For grades: half for a model that knows which lie near each other."""
    mean = by_name if isinstance(by_name, Ensemble) else Ensemble.of({by_name: 1})
    halved = {member: weight / 2 for member, weight in zip(mean.members, mean.weights, strict=True)}
    return Ensemble.of(halved | {by_order.discounted(mean.members[0].correlation): 0.5})


def shared_mistakes(models: Sequence[Model]) -> float:
    """The probability that annotators stumble on the same items, as those of real crowds do.

    It goes by the correlation, within an item, of their hits given its label. Up to three votes
    cannot show that, since some model of independent mistakes fits them exactly.

    There is a model for each part of the study.
    """
    study = models[0].study
    weight = (study.per_item - 3).clip(0) / study.per_item
    pairs = dot(weight, study.per_item * (study.per_item - 1.0)) / 2
    if not pairs:
        return 1.0
    found = np.array([_correlation_of_hits(own.study, own.infer(), weight) for own in models])
    log_odds = np.log(_PRIOR_ODDS) + pairs * _LEAST_REAL * (found - _LEAST_REAL / 2).sum()
    # Too few pairs to tell must leave it as it is with none.
    return min(float(1 + np.tanh(log_odds / 2)) / 2 * (1 + 1 / _PRIOR_ODDS), 1.0)


def _correlation_of_hits(study: Study, p: Floats, weight: Floats) -> float:
    """Over each item's two likeliest labels, each counted by its probability."""
    leaders = []
    for _ in range(2):
        leaders.append(top := Leaders(p))
        p[top.label, top.item] = 0
    cells = [study.annotator * study.n_labels + top.label[study.item] for top in leaders]
    seen, hits = np.zeros((2, study.n_annotators * study.n_labels))
    for top, cell in zip(leaders, cells, strict=True):
        belief = top.p[study.item]
        seen += total(cell, belief, len(seen))
        hits += total(cell, belief * (top.label[study.item] == study.label), len(seen))
    seen, hits = (own.reshape(-1, study.n_labels) for own in (seen, hits))
    usual = ((hits + hits.sum(axis=0) / seen.sum(axis=0).clip(1e-9)) / (seen + 1)).ravel()
    together = most = 0.0
    for top, cell in zip(leaders, cells, strict=True):
        residual = (top.label[study.item] == study.label) - usual[cell]
        summed, squared = (total(study.item, x, study.n_items) for x in (residual, residual**2))
        together += dot(top.p * weight, summed**2 - squared)
        most += dot(top.p * weight, squared * (study.per_item - 1))
    return together / max(most, 1e-9)
