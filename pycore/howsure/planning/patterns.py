"""The ways in which the votes on one item can fall, and how likely each is."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from howsure.arrays import Floats, Ints

_MOST_CELLS_LISTED = 100_000  # patterns times labels


@dataclass(frozen=True, eq=False)
class Patterns:
    vote: Ints  # (votes, patterns)
    chance: Floats  # (patterns,), summing to 1

    @classmethod
    def sampled(cls, vote: Ints) -> "Patterns":
        return cls(vote, np.full(vote.shape[1], 1 / vote.shape[1]))


def can_list(n_labels: int, votes: int) -> bool:
    return math.comb(n_labels + votes - 1, votes) * n_labels <= _MOST_CELLS_LISTED


def list_patterns(shares: Floats, confusion: Floats, votes: int) -> tuple[Patterns, float]:
    """Every pattern of independent votes from one (labels, labels) `confusion`, with its
    multinomial probability, and the exact accuracy of a majority vote."""
    n_labels = len(shares)
    vote = np.array(list(combinations_with_replacement(range(n_labels), votes)), dtype=np.intp).T
    counts = count_votes(vote, n_labels)
    factorial = np.array([math.factorial(count) for count in range(votes + 1)], dtype=np.float64)
    orders = factorial[votes] / factorial[counts].prod(axis=0)
    joint = shares[:, None] * orders * confusion[:, vote].prod(axis=1)  # (truth, patterns)
    winner = counts == counts.max(axis=0)
    accuracy = (joint * winner / winner.sum(axis=0)).sum()
    return Patterns(vote, joint.sum(axis=0) / joint.sum()), min(float(accuracy), 1.0)


def count_votes(vote: Ints, n_labels: int) -> Ints:
    """(labels, patterns) from (votes, patterns)."""
    n_patterns = vote.shape[1]
    cells = vote * n_patterns + np.arange(n_patterns)
    return np.bincount(cells.ravel(), minlength=n_labels * n_patterns).reshape(n_labels, -1)
