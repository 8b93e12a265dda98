"""Consistent raters whose partners, or whose place on the scale, could make them look poor."""

import numpy as np
import pytest

import howsure


def raters(consistency, whose, seed, items=400, cuts=(-1.3, -0.45, 0.45, 1.3), leniency=0):
    rng, rho = np.random.default_rng(seed), np.array(consistency)
    seen = (
        rng.normal(size=(items, 1)) * rho + rng.normal(size=(items, len(rho))) * (1 - rho**2) ** 0.5
    )
    rating = 1 + np.searchsorted(cuts, seen + leniency)
    rows = [(i, f"r{j}", int(rating[i, j])) for i in range(items) for j in whose(i)]
    return list(howsure.analyze(rows, level="interval").annotators.rows())


@pytest.mark.parametrize("lead", [0.5, -0.9])
@pytest.mark.parametrize("seed", range(3))
def test_those_who_meet_only_a_poor_lead_are_not_blamed(lead, seed):
    for row in raters([lead] + [0.9] * 5, lambda i: (0, 1 + i % 5), seed)[1:]:
        assert row["consistency_low"] < 0.9 < row["consistency_high"]
        assert row["verdict"] == "too_little_data"


def test_a_guesser_shows_between_partners_who_agree_with_someone_else():
    rows = raters([0, 0.9, 0.9, 0.9], lambda i: (i % 4, (i + 1) % 4), 0, items=600)
    assert [row["verdict"] == "chance" for row in rows] == [True, False, False, False]


def test_a_lenient_rater_at_the_top_of_the_scale_still_follows_the_items():
    ceiling = {"cuts": (-2.3, -1.8, -1.3, -0.7), "leniency": np.array([1.1, 0, 0, 0])}
    lenient = [raters([0.85] * 4, lambda i: range(4), seed, **ceiling)[0] for seed in range(8)]
    assert sum(row["same_answer"] == "5" for row in lenient) >= 4
    assert "chance" not in {row["verdict"] for row in lenient}


def test_two_raters_who_nearly_always_agree_are_not_called_partly_consistent():
    verdicts = set()
    for seed in range(10):
        rng = np.random.default_rng(seed)
        said = (rng.normal(3, 1, (60, 1)) + rng.normal(0, 0.35, (60, 2))).round().clip(1, 5)
        given = [(i, f"r{j}", int(own)) for (i, j), own in np.ndenumerate(said)]
        verdicts |= {*howsure.analyze(given, level="interval").annotators["verdict"]}
    assert verdicts == {"reliable", "too_little_data"}
