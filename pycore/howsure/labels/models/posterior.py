"""What one model believes about the labels, and the arithmetic that models share."""

from dataclasses import dataclass

import numpy as np

from howsure.data.study import Study
from howsure.labels.models.votes import likeliest
from howsure.stats.arrays import Floats, Ints, total

# How alike two annotators' mistakes on one item are taken to be. No study can measure it without
# gold: a mistake that most annotators share looks like the truth.
SHARED_ERROR = 0.2
# Label shares are held near the vote shares with the weight of this many items. Left free in a
# small study, they can run off to one label and crown whoever always gives it.
ANCHOR_ITEMS = 100


@dataclass(frozen=True, eq=False)
class Posterior:
    p: Floats  # (labels, items) from the votes: gold shapes the parameters but is not filled in
    weight: Floats  # (judgments,) how far each vote moved the log odds of the label it chose
    # (judgments,) the variance that each vote would add to the log odds of its item's top label,
    # had its annotator been scored against true labels.
    doubt: Floats
    # (items,) each, where `p` is an average: what its models, then its vote, give the top label.
    members: tuple[Floats, ...] = ()


class Leaders:
    """Each item's top label and its probability, (items,) both."""

    def __init__(self, p: Floats) -> None:
        self._all = p
        self.item = np.arange(p.shape[1])
        self.label = likeliest(p)
        self.p: Floats = p[self.label, self.item]

    def leverage(self, label: Ints | int, item: Ints) -> Floats:
        """How the log odds of each item's top label move with the log score of `label`."""
        p = self._all[label, item]
        rival = p / np.maximum(1 - self.p[item], p + 1e-12)
        return np.where(label == self.label[item], 1.0, -rival)


def softmax(log_p: Floats) -> Floats:
    """Along the first axis, in place."""
    log_p -= log_p.max(axis=0)
    p = np.exp(log_p, out=log_p)
    p /= p.sum(axis=0)
    return p


def vote_shares(study: Study) -> Floats:
    """(labels,): the mean over items of the share of votes for each label."""
    return total(study.label, 1 / study.per_item[study.item], study.n_labels) / study.n_items


def usual_vote(study: Study) -> Floats:
    """(labels,): what a newcomer's guess is expected to be, as the crowd votes.

    Were it even, someone with few votes would be thought to give a rare label so often by accident
    that no agreement on that label could be believed.
    """
    return (study.n_items * vote_shares(study) + 1) / (study.n_items + study.n_labels)


def anchored(items_per_label: Floats, voted: Floats) -> Floats:
    """(labels,): the shares of the true labels, from their expected counts and the vote shares."""
    counts = items_per_label + ANCHOR_ITEMS * voted + 1
    return counts / float(counts.sum())


def discount(study: Study) -> Floats:
    """(items,): the worth of each of an item's votes, given that their mistakes are alike.

    One over the design effect of a cluster sample (Kish 1965).
    """
    return 1 / (1 + (study.per_item - 1) * SHARED_ERROR)
