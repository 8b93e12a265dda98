"""What every fitted model can do, and the arithmetic that models share."""

from abc import ABC, abstractmethod
from dataclasses import field, replace
from typing import Self

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.votes import likeliest
from howsure.records import record
from howsure.stats.arrays import Bools, Floats, Ints, softmax

# Label shares are held near the vote shares with the weight of this many items. Left free in a
# small study, they can run off to one label and crown whoever always gives it.
ANCHOR_ITEMS = 60

_PATH = np.linspace(0, 1, 201) ** 2  # finest at the start, where many votes decide quickly


class Leaders:
    """Each item's top label and its probability, (items,) both."""

    def __init__(self, p: Floats) -> None:
        self._all = p
        self.item = np.arange(p.shape[1])
        self.label = likeliest(p)
        self.p: Floats = p[self.label, self.item]

    def of(self, items: Bools) -> "Leaders":
        return Leaders(self._all[:, items])

    def leverage(self, label: Ints | int, item: Ints) -> Floats:
        """How the log odds of each item's top label move with the log score of `label`."""
        p = self._all[label, item]
        rival = p / np.maximum(1 - self.p[item], p + 1e-12)
        return np.where(label == self.label[item], 1.0, -rival)


@record
class Model(ABC):
    """Gold shapes a model's parameters, but is not filled in among its probabilities."""

    study: Study
    shares: Floats  # (labels,) of the true labels
    # How alike two annotators' mistakes on one item are taken to be.
    correlation: float = field(default=0.0, kw_only=True)

    @abstractmethod
    def infer(self) -> Floats:
        """(labels, items): the probability of each label."""

    @abstractmethod
    def effects(self, judgments: Ints) -> Floats:
        """(labels, judgments): what each of one item's votes adds to each label's probability.

        With `shares`, they add up to `infer`.
        """

    def variance(self, top: Leaders) -> Floats:
        """(judgments,): what each vote adds to the variance of its item's top log odds.

        That is, had its annotator been scored against true labels.
        """
        return np.zeros(self.study.n_judgments)

    def rivals(self) -> tuple["Model", ...]:
        """Other readings of the same votes, which an interval must hold."""
        return ()

    def discounted(self, correlation: float) -> Self:
        return replace(self, correlation=correlation)

    @property
    def discount(self) -> Floats:
        """(items,): a vote's worth, one over the design effect of a cluster sample (Kish 1965)."""
        return 1 / (1 + (self.study.per_item - 1) * self.correlation)


@record
class Ensemble(Model):
    """A weighted mean of models. The first gives the variance."""

    members: tuple[Model, ...]
    weights: tuple[float, ...]

    @classmethod
    def of(cls, weights: dict[Model, float]) -> "Ensemble":
        members, each = tuple(weights), tuple(weights.values())
        shares = np.average([member.shares for member in members], axis=0, weights=each)
        return cls(study=members[0].study, shares=shares, members=members, weights=each)

    def infer(self) -> Floats:
        p = np.zeros((self.study.n_labels, self.study.n_items))
        for member, weight in zip(self.members, self.weights, strict=True):
            own = member.infer()
            own *= weight  # in place, since with many labels each table is the size of the study
            p += own
            del own
        return p

    def effects(self, judgments: Ints) -> Floats:
        each = [member.effects(judgments) for member in self.members]
        effects: Floats = np.average(each, axis=0, weights=self.weights)
        return effects

    def variance(self, top: Leaders) -> Floats:
        return self.members[0].variance(top)

    def rivals(self) -> tuple[Model, ...]:
        return self.members


def apportioned(log_prior: Floats, evidence: Floats) -> Floats:
    """(labels, votes): each vote's part in the way from the prior to the posterior.

    `log_prior` is (labels, kinds) and `evidence` (labels, kinds, votes), in logs. All votes are
    turned up together, and each is credited with its own slope (Aumann and Shapley 1974).
    """
    terms = evidence.reshape(log_prior.size, -1)
    path = softmax(log_prior.reshape(-1, 1) + terms.sum(axis=1, keepdims=True) * _PATH)
    p = (path[:, 1:] + path[:, :-1]) / 2
    steps = p * np.diff(_PATH)
    effects = terms * steps.sum(axis=1, keepdims=True) - steps @ (p.T @ terms)
    effects += (path[:, -1] - path[:, 0] - effects.sum(axis=1))[:, None] / terms.shape[1]
    by_label: Floats = effects.reshape(evidence.shape).sum(axis=1)
    return by_label


def one_hot(study: Study, judgments: Ints) -> Floats:
    """(labels, judgments): 1 for the label that each chose."""
    chosen: Floats = (np.arange(study.n_labels)[:, None] == study.label[judgments]) * 1.0
    return chosen


def anchored(items_per_label: Floats, voted: Floats) -> Floats:
    """(labels,): the shares of the true labels, from their expected counts and the vote shares."""
    counts = items_per_label + ANCHOR_ITEMS * voted + 1
    return counts / float(counts.sum())
