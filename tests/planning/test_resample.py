import numpy as np
import pytest

from howsure.coefficients import alpha
from howsure.planning.crowd_model import resample
from howsure.planning.precision import Patterns, count_votes, item_kinds
from howsure.planning.simulate import even_confusion, simulate


def test_real_votes_come_first():
    study = simulate(100, even_confusion([0.7] * 5, 3), per_item=4).study
    vote = resample(study, 0.3, 6, np.random.default_rng(0)).vote
    copies = sorted(count_votes(vote[:4], 3).T.tolist())
    assert copies == sorted(study.votes.T.tolist() * 100)


def test_further_votes_keep_alpha_and_the_label_shares():
    study = simulate(3000, even_confusion([0.8] * 5, 3), per_item=2, shares=[0.7, 0.2, 0.1]).study
    value = alpha(study).value
    vote = resample(study, value, 8, np.random.default_rng(0)).vote
    assert item_kinds(Patterns.sampled(vote), 1 - np.eye(3)).alpha == pytest.approx(value, abs=0.01)
    assert np.bincount(vote[7]) / vote.shape[1] == pytest.approx(
        np.bincount(study.label) / 6000, abs=0.015
    )
