"""What fitting returns."""

from functools import cached_property
from typing import Literal

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.base import Model
from howsure.labels.models.readiness import WarmUp
from howsure.labels.models.skills import Skills
from howsure.labels.models.votes import ROUNDING
from howsure.records import record
from howsure.stats.arrays import Bools, Counts, Floats, Ints, total

ModelName = Literal["auto", "glad", "dawid-skene", "mace", "majority"]

UNCOUNTED = -1


def places(counted: Bools) -> Counts:
    return np.where(counted, counted.cumsum(dtype=np.int32) - 1, UNCOUNTED)


@record
class Posterior:
    """The answer to a question with one label an item, or the no or yes to one choice."""

    p: Floats  # (labels, items), each column summing to 1
    label: Ints  # (items,) the likeliest, unless some choice had to be made
    low: Floats  # (items,) interval for the probability of that label
    high: Floats
    contested: Bools  # (items,) a rival model prefers another label
    model: Model  # of the votes that count

    @cached_property
    def confidence(self) -> Floats:
        """(items,): the probability of the label."""
        confidence: Floats = self.p[self.label, np.arange(len(self.label))]
        return confidence

    def as_likely(self) -> Bools:
        """(labels, items): each item's label, and any other that is just as likely."""
        found: Bools = self.p >= self.confidence - ROUNDING
        found &= self.p <= self.confidence + ROUNDING
        return found

    @cached_property
    def tie(self) -> Bools:
        """(items,)"""
        tie: Bools = np.count_nonzero(self.as_likely(), axis=0) > 1
        return tie

    @cached_property
    def shares(self) -> Floats:
        """(labels,): the share of items that truly have each label."""
        shares: Floats = self.p.mean(axis=1)
        return shares


@record
class Fit:
    """Arrays are (items,) unless stated."""

    model: ModelName  # "majority" where the study supports no model of its annotators
    parts: tuple[Posterior, ...]  # one for each of `Study.parts`; none on a fine scale
    label: Ints
    confidence: Floats  # the probability of that label
    p_low: Floats
    p_high: Floats
    right: Floats  # (judgments,) the probability that each is the true answer
    place: Counts  # (judgments,) each one's among the votes that count, or UNCOUNTED for a copy's
    original: Ints  # (annotators,) the one whose copy each is, or else themselves
    skills: Skills | None  # None where the study cannot support a model
    difficulty: Floats | None  # minus the log easiness
    warm_up: WarmUp  # and why not
    unseen: float  # at most about this share of labels is wrong because annotators err together
    converged: bool
    changes_with_model: Bools
    by_topic: bool = False  # teams whose items have unlike labels were fitted apart
    divides_groups: Bools | None = None  # groups of annotators that differ are opposed on it
    outdated: Bools | None = None  # (judgments,) from before their annotator changed

    @property
    def p(self) -> Floats:
        """(labels, items), where an answer is one label."""
        (only,) = self.parts
        return only.p

    def counted(self, study: Study) -> Floats:
        """The votes on each item that are no copy of another."""
        return total(study.item, self.place != UNCOUNTED, study.n_items)

    @property
    def tie(self) -> Bools:
        """Another label is just as likely."""
        tie: Bools = np.any([part.tie for part in self.parts], axis=0)
        return tie
