"""How far gold may be trusted to speak for other items, which depends on how it was chosen.

An audit is random by design. Of other gold nothing is known, so it is judged by its looks.
"""

from dataclasses import replace

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.stats.arrays import Bools, Floats, total

_UNLIKELY = 0.01
_OUTVOTED = 0.8  # votes for the gold over votes for its best rival: 1 for rulings on coin tosses
_FACTION = 0.15  # of the votes: among hundreds of annotators, a few look right by luck
# A random sample seldom looks odder than this. At twice this, gold keeps 1/256 of its say.
_ORDINARY_Z = 2.5
_FADE = 8


def with_gold(study: Study, p: Floats) -> Floats:
    """`p` (labels, items), with each gold item made certain of its label, in place."""
    known = np.flatnonzero(study.gold_label != NO_GOLD)
    p[:, known] = 0
    p[study.gold_label[known], known] = 1
    return p


def teaching(study: Study) -> Study:
    """The study with only the gold that a model may learn from.

    Gold picked by its votes, such as the hardest items, leaves the likelihood true. Gold picked by
    its answer does not: a list of corrections would make every annotator look inverted.
    """
    sample = _unaudited(study)
    if not sample.any() or not (_one_label(study, sample) or _corrections(study, sample)):
        return study
    return replace(study, gold={item: study.gold[item] for item in study.audited & {*study.gold}})


def say(study: Study) -> Floats:
    """(items,): the weight, 0 to 1, of each item's gold in recalibration.

    Rulings on the hardest items, or easy control tasks, say little of how sure to be elsewhere.
    """
    weight: Floats = (study.gold_label != NO_GOLD).astype(np.float64)
    if (sample := _unaudited(study)).any():
        weight[sample] = (_ORDINARY_Z / max(_oddness(study, sample), _ORDINARY_Z)) ** _FADE
    return weight


def first_guess(study: Study) -> Floats:
    """(labels, items): vote shares, without those who do worse than chance on the gold.

    EM keeps to the side that it starts on, so this is how gold can overturn a majority.
    """
    if not study.gold:
        return study.votes / study.per_item
    trusted = _z_against(study, 1 / study.n_labels) > -1
    votes = study.votes_among(trusted[study.annotator])
    votes += ~votes.any(axis=0)
    shares: Floats = votes / votes.sum(axis=0)
    return shares


def _unaudited(study: Study) -> Bools:
    """(items,)"""
    sample: Bools = study.gold_label != NO_GOLD
    if study.audited:
        sample &= np.array([item not in study.audited for item in study.items])
    return sample


def _one_label(study: Study, sample: Bools) -> bool:
    """Whether the sample holds a single label, which a random one of its size would not."""
    gold = study.gold_label[sample]
    share = np.mean(study.votes[gold[0]] == study.most_votes)
    return bool((gold == gold[0]).all() and len(gold) > 2 and share ** len(gold) < _UNLIKELY)


def _corrections(study: Study, sample: Bools) -> bool:
    """Whether it mostly overrules the votes, unless it looks random and sides with a faction."""
    share = study.votes[:, sample] / study.per_item[sample]
    is_gold = np.arange(study.n_labels)[:, None] == study.gold_label[sample]
    if (share * is_gold).sum() >= _OUTVOTED * (share * ~is_gold).max(axis=0).sum():
        return False
    if study.anonymous or _oddness(study, sample) > _ORDINARY_Z:
        return True
    vindicated = (_z_against(study, 0.5) > _ORDINARY_Z)[study.annotator[sample[study.item]]]
    return bool(vindicated.mean() < _FACTION)


def _z_against(study: Study, accuracy: float) -> Floats:
    """(annotators,): how far above this accuracy each one's record on the gold is."""
    gold = study.gold_label[study.item]
    tested = total(study.annotator, gold != NO_GOLD, study.n_annotators)
    right = total(study.annotator, gold == study.label, study.n_annotators)
    z: Floats = (right - accuracy * tested) / np.sqrt(tested.clip(1) * accuracy * (1 - accuracy))
    return z


def _oddness(study: Study, sample: Bools) -> float:
    """The sample's largest z score, in how united the votes are and in each label's share."""
    traits = (votes / study.per_item for votes in (study.most_votes, *study.votes))
    gap = max(abs(x[sample].mean() - x.mean()) / (x.std() + 1e-9) for x in traits)
    return float(gap * np.sqrt(np.count_nonzero(sample)))
