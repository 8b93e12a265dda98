"""What the votes and the gold say without a model."""

from dataclasses import replace

import numpy as np

from howsure.data.study import NO_GOLD, Study
from howsure.stats.arrays import Bools, Floats, Ints, total

ROUNDING = 1e-9

# A label is fully in play from this many votes, and this share of the second commonest's.
_FEWEST_VOTES, _LEAST_SHARE = 10, 0.05


def majority(study: Study) -> tuple[Ints, Bools]:
    """Each item's most chosen label, the commoner in a tie, and whether it tied: (items,) both."""
    votes = study.tally
    leads = np.flatnonzero(votes.count == study.most_votes[votes.group])
    by_use = np.argsort(-votes.per_label(1.0), kind="stable")
    tied = np.bincount(votes.group[leads])
    rank = np.minimum.reduceat(np.argsort(by_use)[votes.label[leads]], tied.cumsum() - tied)
    return by_use[rank], tied > 1


def likeliest(p: Floats) -> Ints:
    """The top label of each column. Rounding, which differs by machine, never breaks a tie."""
    top: Ints = (p >= p.max(axis=0) - ROUNDING).argmax(axis=0)
    return top


def usual_vote(study: Study) -> Floats:
    """(labels,): what a newcomer's guess is expected to be, as the crowd votes.

    Were it even, someone with few votes would be thought to give a rare label so often by accident
    that no agreement on that label could be believed.
    """
    return (study.n_items * study.vote_shares + 1) / (study.n_items + study.n_labels)


def blind_guess(study: Study) -> Floats:
    """(labels,): even over the labels in play. A slip of the keys is no choice of a guesser's."""
    counts = study.tally.per_label(1.0)
    second = np.sort(counts)[-2:][0]
    enough = min(max(_FEWEST_VOTES, _LEAST_SHARE * second), max(second, 1))
    weight = np.maximum(counts / enough, 0.01).clip(max=1) ** 2
    guess: Floats = weight / weight.sum()
    return guess


def labels_in_play(study: Study) -> float:
    """How many labels a guesser chooses from: one over their chance of a match."""
    return float(max(2, 1 / blind_guess(study).max(), 1 / np.square(study.vote_shares).sum()))


def with_random_gold(study: Study) -> Study:
    """The study with only the gold that a model may learn from: a random sample, or every item's.

    Gold that was picked may be a list of corrections, on which every annotator looks inverted.
    """
    if not study.gold or (study.gold_label != NO_GOLD).all():
        return study
    return replace(study, gold={item: study.gold[item] for item in study.fair_sample})


def with_gold(study: Study, p: Floats) -> Floats:
    """`p` (labels, items), with each gold item made certain of its label, in place."""
    known = np.flatnonzero(study.gold_label != NO_GOLD)
    p[:, known] = 0
    p[study.gold_label[known], known] = 1
    return p


def trusted(study: Study) -> Bools:
    """(judgments,): all but those of people who do worse than chance on the gold.

    EM keeps to the side that it starts on, so this is how gold can overturn a majority.
    """
    gold, chance = study.gold_label[study.item], 1 / labels_in_play(study)
    tested = total(study.annotator, gold != NO_GOLD, study.n_annotators)
    right = total(study.annotator, gold == study.label, study.n_annotators)
    sound: Bools = right >= chance * tested - np.sqrt(tested * chance * (1 - chance))
    return sound[study.annotator]


def first_guess(study: Study) -> Floats:
    """(labels, items): the shares of the trusted votes."""
    if not study.gold:
        return study.votes / study.per_item
    votes = study.votes_among(trusted(study))
    votes += ~votes.any(axis=0)
    shares: Floats = votes / votes.sum(axis=0)
    return shares
