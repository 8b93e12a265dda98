"""How accurate the labels get under each way of spending judgments, on simulated items."""

import numpy as np

from howsure.planning.crowds import without_matrices
from howsure.planning.simulate import Crowd, Sample
from howsure.records import record
from howsure.stats.arrays import Floats, Ints

THRESHOLDS = (0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.925, 0.95, 0.97, 0.98, 0.99, 0.999)
FIRST_ROUND = 2  # judgments that adaptive stopping gives every item


@record
class Scores:
    majority: Floats  # (votes,) accuracy with 1, 2, ... judgments an item
    model: Floats  # (votes,)
    adaptive: Floats  # (thresholds,) accuracy when an item stops at each of THRESHOLDS
    adaptive_votes: Floats  # (thresholds,) and the judgments that it has by then, on average

    def given(self, majority: Floats) -> "Scores":
        """Less the sample's luck, which shows where the `majority`'s accuracy is known exactly."""
        luck = self.majority - majority
        alike = np.abs(self.adaptive[:, None] - self.model).argmin(axis=1)
        model, adaptive = self.model - luck, self.adaptive - luck[alike]
        return Scores(majority, model.clip(0, 1), adaptive.clip(0, 1), self.adaptive_votes)


def score(sample: Sample, belief: Crowd) -> Scores:
    """Label the sample by majority, and by a model that takes the crowd to be `belief`."""
    return _scores(*_outcomes(sample, belief))


def score_and_discount(sample: Sample, belief: Crowd) -> tuple[Scores, Scores]:
    """As `score`, and then for a model that learns only part of the `belief` from two votes."""
    model, majority, votes = _outcomes(sample, belief)
    informed = _scores(model, majority, votes)
    model[1] = _from_two_votes(model[1], sample, belief)
    return informed, _scores(model, majority, votes)


def _outcomes(sample: Sample, belief: Crowd) -> tuple[Floats, Floats, Ints]:
    """Where the model is right, the majority's accuracy, and the votes at which each item stops."""
    model, confidence = _model_labels(sample, belief)
    # An item stays open for as long as it has never been sure enough.
    surest = np.maximum.accumulate(confidence[FIRST_ROUND - 1 : -1], axis=0)
    votes = np.array([FIRST_ROUND + (surest < limit).sum(axis=0) for limit in THRESHOLDS])
    return model, _majority_accuracy(sample, len(belief.shares)), votes


def _scores(model: Floats, majority: Floats, votes: Ints) -> Scores:
    item = np.arange(model.shape[1])
    return Scores(
        majority=majority,
        model=np.append(majority[0], model[1:].mean(axis=1)),  # lone votes support no model
        adaptive=model[votes - 1, item].mean(axis=1),
        adaptive_votes=votes.mean(axis=1),
    )


def _majority_accuracy(sample: Sample, n_labels: int) -> Floats:
    item = np.arange(len(sample.truth))
    counts = np.zeros((n_labels, len(item)))
    accuracy = []
    for vote in sample.vote:
        counts[vote, item] += 1
        accuracy.append(_credit(counts, sample.truth).mean())
    return np.array(accuracy)


def _model_labels(sample: Sample, belief: Crowd) -> tuple[Floats, Floats]:
    """Whether the likeliest label is right, and its probability: each (votes so far, items).

    This is Dawid and Skene's (1979) posterior, with n votes that share their mistakes counted
    as n / (1 + (n - 1) dependence) independent ones.
    """
    n_labels = len(belief.shares)
    evidence = np.zeros((n_labels, len(sample.truth)))
    right, confidence = np.empty(sample.vote.shape), np.empty(sample.vote.shape)
    for earlier, cell in enumerate(sample.annotator * n_labels + sample.vote):
        evidence += belief.log_confusion.take(cell, axis=1, mode="wrap")
        log_p = belief.log_shares[:, None] + evidence / (1 + earlier * belief.dependence)
        right[earlier] = _credit(log_p, sample.truth)
        confidence[earlier] = 1 / np.exp(log_p - log_p.max(axis=0)).sum(axis=0)
    return right, confidence


def _from_two_votes(informed: Floats, sample: Sample, belief: Crowd) -> Floats:
    """A split cannot show who erred: the more even the shares, the less they are used on it."""
    even = 1 / len(belief.shares)
    blind = without_matrices(belief, items=0)  # which leaves the shares even
    two = Sample(sample.truth, sample.annotator[:2], sample.vote[:2])
    learnt = (belief.shares.max() - even) / (1 - even)
    right: Floats = learnt * informed + (1 - learnt) * _model_labels(two, blind)[0][1]
    return right


def _credit(support: Floats, truth: Ints) -> Floats:
    """(items,): 1 where the truth has the most `support` (labels, items), 1/n in a tie of n."""
    top = support >= support.max(axis=0) - 1e-9
    credit: Floats = top[truth, np.arange(len(truth))] / top.sum(axis=0)
    return credit
