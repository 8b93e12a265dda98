"""Dawid and Skene (1979): each annotator has a confusion matrix.

The items of one label may come in several kinds, each with its own row in the matrices. Of these,
only the columns of the labels that an annotator has used are kept.
"""

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.labels.models.base import Leaders, Model, anchored, apportioned
from howsure.labels.models.groups import Habits
from howsure.labels.models.mace import Mace
from howsure.labels.models.votes import (
    blind_guess,
    first_guess,
    labels_in_play,
    usual_vote,
    with_gold,
)
from howsure.records import record
from howsure.stats.arrays import Floats, Ints, softmax
from howsure.stats.em import COARSE, FINE, iterate

# A row starts from one vote a cell as MACE would cast them, so that a rare label borrows from the
# annotator's other answers, and one in all as the crowd votes, so that no answer seems impossible.
MACE_VOTES_PER_CELL = 1.0
CROWD_VOTES = 1.0
# Rows of a kind owe nothing to MACE, so that the two can fail apart. They start from an annotator
# who knows the answer a little under half the time.
KIND_RIGHT_VOTES = 1.5
KIND_EVEN_VOTES = 2.0

_MOST_MULTIPLIED = 25  # votes whose chances cannot underflow. That spares the slow exp.
_NONE = np.zeros((2, 0), np.intp)


@record
class Prior:
    """The imagined votes that each row of a confusion matrix starts with."""

    right: Floats | float  # (habits,) where the habit's label is the true one
    always: Floats | float  # (habits,) whatever the true label
    in_row: float


@record
class DawidSkene(Model):
    habits: Habits
    kinds: Floats  # (labels, kinds) the share of each label's items
    cell: Floats  # (labels, kinds, habits) the votes in a habit's cell of a matrix
    row: Floats  # (labels, kinds, annotators) and in its row
    # (labels,) A label that is seldom sure has its row counted largely from other labels' items.
    dilution: Floats

    def belief(self, ruled_out: Ints = _NONE) -> Floats:
        """(labels, kinds, items): the probability of each label and kind.

        `ruled_out` (2, cells) has the labels and the items that gold forbids.
        """
        by_item, study = self.habits.by_item, self.study
        cells = ruled_out[0], slice(None), ruled_out[1]
        if self.correlation or study.per_item.max() > _MOST_MULTIPLIED:
            joint = by_item.across(np.log(self._vote()))
            joint *= self.discount
            joint[cells] = -np.inf
            joint = softmax(joint.reshape(-1, study.n_items)).reshape(joint.shape)
        else:
            joint = by_item.across(self._vote(), np.multiply)
            joint[cells] = 0
        joint *= self._prior()[:, :, None]
        joint /= joint.sum(axis=(0, 1))
        return joint

    def infer(self) -> Floats:
        p: Floats = self.belief().sum(axis=1)
        return p

    def effects(self, judgments: Ints) -> Floats:
        evidence = np.log(self._vote()[:, :, self.habits.of_judgment[judgments]])
        return apportioned(
            np.log(self._prior()), evidence * self.discount[self.study.item[judgments]]
        )

    def variance(self, top: Leaders) -> Floats:
        """For one kind of item."""
        study, habits, discount = self.study, self.habits, self.discount
        variance = np.zeros(study.n_judgments)
        for label, (cell, row) in enumerate(zip(self.cell[:, 0], self.row[:, 0], strict=True)):
            pull = top.leverage(label, top.item) * discount
            own = self.dilution[label] * (1 / cell - 1 / row[habits.annotator])
            variance += own[habits.of_judgment] * (pull**2)[study.item]
        return variance

    def _vote(self) -> Floats:
        return self.cell / self.row.take(self.habits.annotator, axis=2)

    def _prior(self) -> Floats:
        return self.shares[:, None] * self.kinds


def fit_dawid_skene(mace: Mace) -> tuple[DawidSkene, bool]:
    """One kind of item, and matrices shrunk toward those that MACE implies."""
    study, habits = mace.study, mace.habits
    as_mace = MACE_VOTES_PER_CELL * labels_in_play(study)
    prior = Prior(
        right=as_mace * mace.competence[habits.annotator],
        always=as_mace * mace.guess + CROWD_VOTES * usual_vote(study)[habits.label],
        in_row=as_mace + CROWD_VOTES,
    )
    start = with_gold(study, first_guess(study))[:, None]
    return _fit(study, habits, prior, start, "Learning each annotator's confusions", FINE)


def fit_two_kinds(mace: Mace) -> tuple[DawidSkene, bool]:
    """Clear and disputed items of each label, after the subtypes of Li et al. (2019)."""
    study, habits = mace.study, mace.habits
    prior = Prior(
        right=KIND_RIGHT_VOTES,
        always=KIND_EVEN_VOTES * blind_guess(study)[habits.label],
        in_row=KIND_RIGHT_VOTES + KIND_EVEN_VOTES,
    )
    share = first_guess(study)
    start = with_gold(study, share.copy())[:, None] * np.stack([share, 1 - share], axis=1)
    return _fit(study, habits, prior, start, "Telling clear items from disputed ones", COARSE)


def _fit(
    study: Study, habits: Habits, prior: Prior, start: Floats, stage: str, tolerance: float
) -> tuple[DawidSkene, bool]:
    """EM. The state is (labels, kinds, items): the belief that the matrices are counted from."""
    voted, gold = study.vote_shares, study.gold_label
    ruled_out = np.array(
        np.nonzero((gold != NO_GOLD) & (gold != np.arange(study.n_labels)[:, None]))
    )

    is_right = habits.label == np.arange(study.n_labels)[:, None, None]
    imagined = prior.always + prior.right * is_right

    def maximise(belief: Floats) -> DawidSkene:
        cell = habits.by_item.back(belief)
        row = np.add.reduceat(cell, habits.first, axis=2) + prior.in_row
        cell += imagined
        items = belief.sum(axis=2)
        return DawidSkene(
            study=study,
            shares=anchored(items.sum(axis=1), voted),
            habits=habits,
            kinds=(items + 0.5) / (items + 0.5).sum(axis=1, keepdims=True),
            cell=cell,
            row=row,
            dilution=(items[:, 0] + 1) / (np.einsum("ki,ki->k", belief[:, 0], belief[:, 0]) + 1),
        )

    def step(belief: Floats) -> Floats:
        return maximise(belief.clip(0, 1)).belief(ruled_out)

    belief, converged = iterate(step, start, stage, tolerance)
    return maximise(belief), converged
