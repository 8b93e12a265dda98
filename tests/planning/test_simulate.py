import numpy as np
import pytest
from scipy import stats

from howsure.planning.simulate import cast_votes, even_confusion, random_panels, simulate


def test_votes_follow_each_annotators_confusion():
    confusion = np.random.default_rng(1).dirichlet(np.ones(3), size=(4, 3))
    made = simulate(30_000, confusion, shares=[0.5, 0.3, 0.2])
    study, counts = made.study, np.zeros((4, 3, 3))
    np.add.at(counts, (study.annotator, made.truth[study.item], study.label), 1)
    assert counts / counts.sum(axis=2, keepdims=True) == pytest.approx(confusion, abs=0.025)
    assert np.bincount(made.truth) / 30_000 == pytest.approx([0.5, 0.3, 0.2], abs=0.01)


def test_dependence_makes_the_right_answers_beta_binomial():
    truth, annotator = np.ones(40_000, dtype=np.intp), np.zeros((5, 40_000), dtype=np.intp)
    vote = cast_votes(even_confusion(0.7, 3), truth, annotator, 0.2, np.random.default_rng(0))
    expected = stats.betabinom(5, 0.7 * 4, 0.3 * 4).pmf(range(6))
    assert np.bincount((vote == 1).sum(axis=0)) / 40_000 == pytest.approx(expected, abs=0.007)


def test_panels_hold_different_people_and_favour_nobody_in_any_seat():
    panels = random_panels(6, 4, 12_000, np.random.default_rng(0))
    assert (np.diff(np.sort(panels, axis=0), axis=0) > 0).all()
    for seat in panels:
        assert np.bincount(seat) == pytest.approx(2000, abs=150)


def test_the_seed_decides_the_study():
    confusion = even_confusion([0.9, 0.7, 0.6], 2)
    first, again, other = (simulate(50, confusion, seed=seed).study.label for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()
