"""Dawid and Skene (1979): each annotator has a confusion matrix.

The items of one label may come in several kinds, each with its own row in the matrices. Of these,
only the columns of the labels that an annotator has used are kept.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.labels.models.gold import first_guess, with_gold
from howsure.labels.models.groups import Habits
from howsure.labels.models.mace import Mace
from howsure.labels.models.posterior import (
    Leaders,
    Posterior,
    anchored,
    softmax,
    usual_vote,
    vote_shares,
)
from howsure.stats.arrays import Floats, regroup
from howsure.stats.em import COARSE, FINE, Convergence, iterate

# A row starts from two votes a cell as MACE would cast them, so that a rare label borrows from the
# annotator's other answers, and one in all as the crowd votes, so that no answer seems impossible.
MACE_VOTES_PER_CELL = 2.0
CROWD_VOTES = 1.0
# Rows of a kind owe nothing to MACE, so that the two can fail apart. They start from an annotator
# who knows the answer a little under half the time.
KIND_RIGHT_VOTES = 1.5
KIND_EVEN_VOTES = 2.0


@dataclass(frozen=True, eq=False)
class Prior:
    """The imagined votes that each row of a confusion matrix starts with."""

    right: Floats | float  # (habits,) where the habit's label is the true one
    always: Floats | float  # (habits,) whatever the true label
    in_row: float


@dataclass(frozen=True, eq=False)
class DawidSkene:
    study: Study
    habits: Habits
    prior: Prior
    voted: Floats  # (labels,) the vote shares
    belief: Floats  # (labels, kinds, items): what the matrices are counted from

    @cached_property
    def shares(self) -> Floats:
        """(labels,)"""
        return anchored(self.belief.sum(axis=(1, 2)), self.voted)

    def counts(self) -> tuple[Floats, Floats]:
        """(labels, kinds, habits) each: the votes in a habit's cell of a matrix, and in its row."""
        study, habits, prior = self.study, self.habits, self.prior
        cell = regroup(self.belief, study.item, habits.of_judgment, len(habits.count))
        row = np.add.reduceat(cell, habits.first, axis=2) + prior.in_row
        cell += prior.always
        cell[habits.label, :, np.arange(len(habits.count))] += np.reshape(prior.right, (-1, 1))
        return cell, row[:, :, habits.annotator]

    @cached_property
    def log_evidence(self) -> Floats:
        """(labels, kinds, items): log P(kind, the item's votes | label)."""
        study, kinds = self.study, self.belief.sum(axis=2, keepdims=True) + 0.5
        log_vote = np.log(np.divide(*self.counts()))
        evidence = regroup(log_vote, self.habits.of_judgment, study.item, study.n_items)
        evidence += np.log(kinds / kinds.sum(axis=1, keepdims=True))
        return evidence

    def infer(self, discount: Floats | float = 1.0) -> Floats:
        """(labels, items), with the evidence on each item discounted."""
        log_p = np.logaddexp.reduce(self.log_evidence, axis=1)
        log_p *= discount
        log_p += np.log(self.shares)[:, None]
        return softmax(log_p)

    def right(self) -> Floats:
        """(judgments,): the probability that each vote is the true label."""
        return self.infer()[self.study.label, self.study.item]

    def posterior(self, discount: Floats | None = None) -> Posterior:
        """For one kind of item."""
        study, habits, shares = self.study, self.habits, self.shares
        worth = np.ones(study.n_items) if discount is None else discount
        p = self.infer(worth)
        cell, row = (counts[:, 0] for counts in self.counts())
        leaders, doubt = Leaders(p), np.zeros(study.n_judgments)
        for label in range(study.n_labels):
            pull = leaders.leverage(label, leaders.item) * worth
            # A label that is seldom sure has its row counted largely from other labels' items.
            belief = self.belief[label, 0]
            dilution = (belief.sum() + 1) / (belief @ belief + 1)
            variance = dilution * (1 / cell[label] - 1 / row[label])
            doubt += variance[habits.of_judgment] * (pull**2)[study.item]
        chance, share = cell / row, shares[habits.label]
        hit = chance[habits.label, np.arange(len(habits.count))]
        weight = np.log(hit * (1 - share) / (shares @ chance - share * hit))
        return Posterior(p, weight[habits.of_judgment] * worth[study.item], doubt)


def fit_dawid_skene(study: Study, mace: Mace) -> tuple[DawidSkene, Convergence]:
    """One kind of item, and matrices shrunk toward those that MACE implies."""
    as_mace = MACE_VOTES_PER_CELL * study.n_labels
    prior = Prior(
        right=as_mace * mace.competence[mace.habits.annotator],
        always=as_mace * mace.guess + CROWD_VOTES * usual_vote(study)[mace.habits.label],
        in_row=as_mace + CROWD_VOTES,
    )
    start = with_gold(study, first_guess(study))[:, None]
    return _fit(study, mace.habits, prior, start, "Learning each annotator's confusions", FINE)


def fit_two_kinds(study: Study, habits: Habits) -> tuple[DawidSkene, Convergence]:
    """Clear and disputed items of each label, after the subtypes of Li et al. (2019)."""
    prior = Prior(
        right=KIND_RIGHT_VOTES,
        always=KIND_EVEN_VOTES / study.n_labels,
        in_row=KIND_RIGHT_VOTES + KIND_EVEN_VOTES,
    )
    share = first_guess(study)
    start = with_gold(study, share.copy())[:, None] * np.stack([share, 1 - share], axis=1)
    return _fit(study, habits, prior, start, "Telling clear items from disputed ones", COARSE)


def _fit(
    study: Study, habits: Habits, prior: Prior, start: Floats, stage: str, tolerance: float
) -> tuple[DawidSkene, Convergence]:
    voted, gold = vote_shares(study), study.gold_label
    label, item = np.nonzero((gold != NO_GOLD) & (gold != np.arange(study.n_labels)[:, None]))

    def step(belief: Floats) -> Floats:
        model = DawidSkene(study, habits, prior, voted, belief.clip(0, 1))
        log_joint = model.log_evidence
        log_joint += np.log(model.shares)[:, None, None]
        log_joint[label, :, item] = -np.inf
        return softmax(log_joint.reshape(-1, study.n_items)).reshape(belief.shape)

    belief, convergence = iterate(step, start, stage, tolerance)
    return DawidSkene(study, habits, prior, voted, belief), convergence
