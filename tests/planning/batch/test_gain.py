import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from howsure.planning.batch.allocation import Allocation
from howsure.planning.batch.by_gain import Beliefs, Roster, pair_items
from howsure.planning.batch.gain import information_gain


def bits(p):
    return -sum(share * math.log2(share) for share in p if share)


def enumerated(p, confusion):
    """The doubt now, less the doubt after each possible vote, weighted by that vote's chance."""
    after = 0
    for vote in range(len(p)):
        joint = [p[truth] * confusion[truth][vote] for truth in range(len(p))]
        after += sum(joint) * bits([cell / sum(joint) for cell in joint])
    return bits(p) - after


@given(st.integers(2, 6), st.integers(0, 1000))
def test_gain_matches_enumeration(labels, seed):
    rng = np.random.default_rng(seed)
    p, confusion = rng.dirichlet(np.ones(labels), 5), rng.dirichlet(np.ones(labels), labels)
    expected = [enumerated(one, confusion) for one in p]
    assert information_gain(p.T, confusion) == pytest.approx(expected, abs=1e-9)


def test_a_guesser_tells_nothing_and_someone_always_wrong_tells_all():
    p = np.array([[0.5, 1.0], [0.5, 0.0]])
    assert information_gain(p, np.full((2, 2), 0.5)).tolist() == [0, 0]
    assert information_gain(p, 1 - np.eye(2)).tolist() == [1, 0]


@given(st.integers(0, 1000))
def test_the_batch_is_what_trying_every_pair_at_every_step_gives(seed):
    rng = np.random.default_rng(seed)
    p, confusion = rng.dirichlet(np.ones(3), 12).T, rng.dirichlet(np.ones(3), (4, 3))
    judged = np.sort(rng.choice(48, 12, replace=False))
    allocation = Allocation(10, np.full(12, 2), np.full(4, 3), judged)
    beliefs = Beliefs(
        lambda i: p[None, :, i],
        confusion.mean(axis=0)[None],
        lambda j: confusion[j, None],
        np.ones(12),
        np.arange(12),
    )
    pair_items(
        allocation,
        beliefs,
        Roster(np.arange(4), np.arange(0), np.arange(0), 0),
        np.ones(12, dtype=bool),
    )

    chosen, left = [], np.ones(12)
    for _ in range(10):
        gain, item, person = max(
            (enumerated(p[:, i], confusion[j]) * left[i], i, j)
            for i in range(12)
            for j in range(4)
            if i * 4 + j not in judged
            and (i, j) not in [row[:2] for row in chosen]
            and sum(row[0] == i for row in chosen) < 2
            and sum(row[1] == j for row in chosen) < 3
        )
        chosen.append((item, person, gain))
        left[item] -= gain / bits(p[:, item])
    assert np.array(allocation.rows) == pytest.approx(np.array(chosen), abs=1e-8)
