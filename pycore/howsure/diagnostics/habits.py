"""Annotators' habits: one answer to everything, and labels that they mix up."""

from dataclasses import dataclass

import numpy as np

from howsure.arrays import Floats, Ints
from howsure.study import NO_GOLD, Study

NO_HABIT = -1

_NEARLY_ALWAYS = 0.95
# Someone who answered like the rest would miss ten chances to give another label very rarely.
_MISSED_CHANCES = 10
_RARER = 5  # times less often than the rest


@dataclass(frozen=True)
class MixUps:
    """Each annotator's commonest mistake; (annotators,) each."""

    truth: Ints
    vote: Ints
    times: Floats  # expected
    out_of: Floats  # their judgments of items with that true label


def same_answer(study: Study) -> Ints:
    """(annotators,): the label that one nearly always gives where others do not, or NO_HABIT."""
    usage = _label_usage(study)
    favourite, other_answers = usage.argmax(axis=1), study.per_annotator - usage.max(axis=1)

    theirs = favourite[study.annotator]
    peers = study.per_item[study.item] - 1
    peers_agree = study.votes[theirs, study.item] - (study.label == theirs)
    gold = study.gold_label[study.item]
    differs = np.where(gold == NO_GOLD, (peers - peers_agree) / peers.clip(1), gold != theirs)
    chances = np.bincount(study.annotator, differs, study.n_annotators)

    stuck = (
        (usage.max(axis=1) >= _NEARLY_ALWAYS * study.per_annotator)
        & (chances >= _MISSED_CHANCES)
        & (other_answers * _RARER <= chances)
    )
    return np.where(stuck, favourite, NO_HABIT)


def _label_usage(study: Study) -> Ints:
    """(annotators, labels): how often each gave each label."""
    cells = study.annotator * study.n_labels + study.label
    counts = np.bincount(cells, minlength=study.n_annotators * study.n_labels)
    return counts.reshape(-1, study.n_labels)


def commonest_mix_ups(study: Study, p: Floats) -> MixUps:
    """From the labels' probabilities `p` (labels, items), one true label at a time."""
    n, k = study.n_annotators, study.n_labels
    cells = study.annotator * k + study.label
    worst = MixUps(np.zeros(n, np.intp), np.zeros(n, np.intp), np.zeros(n), np.zeros(n))
    for truth in range(k):
        counts = np.bincount(cells, p[truth, study.item], n * k).reshape(n, k)
        out_of = counts.sum(axis=1)
        counts[:, truth] = 0
        worse = counts.max(axis=1) > worst.times
        worst.truth[worse] = truth
        worst.vote[worse] = counts.argmax(axis=1)[worse]
        worst.times[worse] = counts.max(axis=1)[worse]
        worst.out_of[worse] = out_of[worse]
    return worst
