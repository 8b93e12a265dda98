from itertools import product

import krippendorff
import numpy as np
import pytest

from howsure.planning.precision import (
    Patterns,
    alpha_interval,
    item_kinds,
    items_for_width,
    list_patterns,
    simulate_alphas,
)
from howsure.planning.simulate import even_confusion


def test_listed_patterns_match_going_through_every_sequence_of_votes():
    shares, confusion = np.array([0.6, 0.3, 0.1]), np.random.default_rng(0).dirichlet([1] * 3, 3)
    chances, right = {}, 0
    for truth, *votes in product(range(3), repeat=5):
        chance = shares[truth] * confusion[truth, votes].prod()
        chances[tuple(sorted(votes))] = chances.get(tuple(sorted(votes)), 0) + chance
        winners = [k for k in range(3) if votes.count(k) == max(map(votes.count, votes))]
        right += chance * (truth in winners) / len(winners)
    patterns, accuracy = list_patterns(shares, confusion, 4)
    assert dict(zip(map(tuple, patterns.vote.T), patterns.chance, strict=True)) == pytest.approx(
        chances
    )
    assert accuracy == pytest.approx(right)


@pytest.mark.parametrize("level", ["nominal", "interval"])
def test_a_simulated_alpha_is_the_reference_librarys(level):
    patterns, _ = list_patterns(np.array([0.5, 0.3, 0.2]), even_confusion(0.7, 3)[0], 3)
    gap = np.subtract.outer(np.arange(3.0), np.arange(3.0))
    kinds = item_kinds(patterns, gap**2 if level == "interval" else (gap != 0) * 1.0)
    alphas = simulate_alphas(kinds, 25, 5, np.random.default_rng(3))
    studies = np.random.default_rng(3).multinomial(25, kinds.chance, size=5)
    votes = [np.repeat(patterns.vote, counts, axis=1) for counts in studies]
    assert alphas == pytest.approx(
        [krippendorff.alpha(v, level_of_measurement=level) for v in votes]
    )


@pytest.mark.parametrize("items", [20, 300])
def test_merging_patterns_leaves_the_interval_of_studies_simulated_vote_by_vote(items):
    rng, shares = np.random.default_rng(0), np.array([0.6, 0.2, 0.1, 0.05, 0.05])
    truth = rng.choice(5, (4000, items, 1), p=shares)
    shape = (4000, items, 4)
    vote = np.where(rng.random(shape) < 0.8, truth, (truth + rng.integers(1, 5, shape)) % 5)
    counts = np.stack([(vote == k).sum(axis=2) for k in range(5)], axis=2)
    observed = (16 - (counts**2).sum(axis=2)).sum(axis=1) / 3
    expected = ((4 * items) ** 2 - (counts.sum(axis=1) ** 2).sum(axis=1)) / (4 * items - 1)
    naive = np.quantile(1 - observed / expected, [0.025, 0.975])
    listed, _ = list_patterns(shares, even_confusion(0.8, 5)[0], 4)
    exact = item_kinds(listed, 1 - np.eye(5)).alpha
    for patterns in (listed, Patterns.sampled(vote.reshape(-1, 4)[:80_000].T)):
        kinds = item_kinds(patterns, 1 - np.eye(5))
        interval = alpha_interval(kinds, items, 10_000, rng) + exact - kinds.alpha
        assert interval == pytest.approx(naive, abs=0.04 * np.ptp(naive))


@pytest.mark.parametrize(("shares", "accuracy"), [([0.5, 0.5], 0.8), ([0.95, 0.05], 0.97)])
def test_the_items_asked_for_give_the_width(shares, accuracy):
    patterns, _ = list_patterns(np.array(shares), even_confusion(accuracy, 2)[0], 2)
    kinds = item_kinds(patterns, 1 - np.eye(2))
    items = items_for_width(kinds, 0.15)
    width = np.ptp(alpha_interval(kinds, items, 20_000, np.random.default_rng(0)))
    assert width == pytest.approx(0.15, rel=0.03)
