"""Pilots that were not collected as a plan would have them."""

from math import comb

import numpy as np
import pytest

import howsure
from howsure.coefficients import krippendorff
from howsure.labels import models
from howsure.planning.simulate import even_confusion, simulate

ACCURACY = 0.8
OF_SEVEN = sum(comb(7, k) * ACCURACY**k * (1 - ACCURACY) ** (7 - k) for k in range(4, 8))


def pilot(stops_if_agreed, n_items=1_000):
    """Independent people, three an item, with each item's truth."""
    rng, rows, gold = np.random.default_rng(0), [], {}
    for item in map(str, range(n_items)):
        truth = rng.integers(2)
        said = ["ab"[truth ^ (rng.random() > ACCURACY)] for _ in range(3)]
        said = said[:2] if stops_if_agreed and said[0] == said[1] else said
        rows += [(item, f"p{j}", own) for j, own in zip(rng.permutation(8), said, strict=False)]
        gold[item] = "ab"[truth]
    return rows, gold


def majority_range(plan, votes):
    rows = (row for row in plan.curves.rows() if row["strategy"] == "majority")
    row = next(row for row in rows if row["per_item"] == votes)
    return row["accuracy_low"], row["accuracy_high"]


@pytest.mark.parametrize("has_gold", [False, True])
@pytest.mark.parametrize("has_tie_breaker", [False, True])
def test_the_range_holds_independent_annotators(has_tie_breaker, has_gold):
    rows, gold = pilot(has_tie_breaker)
    plan = howsure.plan(rows, items=4_000, sims=200, gold=gold if has_gold else None)
    for votes, real in (1, ACCURACY), (7, OF_SEVEN):
        low, high = majority_range(plan, votes)
        assert low < real < high
    assert plan.rows["alpha"][0] == pytest.approx((2 * ACCURACY - 1) ** 2, abs=0.05)


def test_gold_for_the_disputes_alone_does_not_stand_for_the_study():
    rows, gold = pilot(stops_if_agreed=False)
    given = {(item, label) for item, _, label in rows}
    disputed = {i: own for i, own in gold.items() if {(i, "a"), (i, "b")} <= given or int(i) < 200}
    assert len(disputed) > len(gold) / 2
    plan = howsure.plan(rows, items=4_000, sims=200, gold=disputed)
    assert "not just the disputes" in plan.accuracy_means
    assert majority_range(plan, 7)[1] > OF_SEVEN


def test_a_target_of_reliability_needs_ratings():
    rng = np.random.default_rng(0)
    said = (rng.normal(3, 1, (200, 1)) + rng.normal(0, 0.6, (200, 3))).round().clip(1, 5)
    rows = [(i, f"p{j}", int(own)) for (i, j), own in np.ndenumerate(said)]
    with pytest.raises(howsure.InputError, match="for ratings"):
        howsure.plan(rows, items=500, target_reliability=0.9)


def test_a_hard_batch_with_more_votes_is_not_taken_for_tie_breakers():
    rng, rows = np.random.default_rng(0), []
    for item in range(600):
        votes, accuracy = (7, 0.75) if item % 2 else (2, 0.93)
        said = rng.integers(2) ^ (rng.random(votes) > accuracy)
        rows += [(item, f"p{j}", "ab"[k]) for j, k in zip(rng.permutation(8), said, strict=False)]
    alpha = np.mean([(2 * accuracy - 1) ** 2 for accuracy in (0.75, 0.93)])
    plan = howsure.plan(rows, items=1_000, sims=100)
    assert plan.rows["alpha"][0] == pytest.approx(alpha, abs=0.07)


@pytest.mark.parametrize(("shares", "accuracy"), [((0.9, 0.1), 0.85), ((0.95, 0.05), 0.9)])
def test_the_range_holds_independent_annotators_with_a_rare_label(shares, accuracy):
    crowd = even_confusion([accuracy] * 6, 2)
    whole = simulate(5_000, crowd, 3, shares, seed=9)
    real = np.mean(models.fit(whole.study).label == whole.truth)
    for seed in range(4):
        pilot = simulate(200, crowd, 3, shares, seed=seed).study
        rows = howsure.plan(pilot, items=5_000, sims=100, max_annotators=3).curves.rows()
        (row,) = (own for own in rows if (own["strategy"], own["per_item"]) == ("model", 3))
        assert row["accuracy_low"] < real < row["accuracy_high"]


def test_the_width_is_in_more_doubt_past_the_votes_that_a_pilot_has():
    crowd, shares = even_confusion([0.85] * 8, 2), (0.9, 0.1)
    alpha = krippendorff.alpha(simulate(1_000, crowd, 5, shares, seed=9).study)
    rows = howsure.plan(simulate(300, crowd, 3, shares).study, items=1_000, max_annotators=5).rows
    assert rows["width_low"][-1] < alpha.high - alpha.low < rows["width_high"][-1]


@pytest.mark.parametrize("has_gold", [False, True])
def test_lone_answers_with_several_choices_do_not_pass_for_right(has_gold):
    rng, choices = np.random.default_rng(0), np.array(["cost", "fear", "time", "trust"])
    truth = rng.random((600, 4)) < 0.4

    def answer(ticks):
        return [*choices[ticks].tolist(), "any"]

    rows = [
        (item, f"coder {j}", answer(own ^ (rng.random(4) < 0.05)))
        for item, own in enumerate(truth)
        for j in ((0, 1) if item % 5 == 0 else [item % 2])
    ]
    gold = {item: answer(own) for item, own in enumerate(truth)} if has_gold else None
    curves = howsure.plan(rows, items=1000, sims=100, gold=gold).curves.rows()
    one = next(row for row in curves if row["per_item"] == 1)
    assert one["accuracy_low"] < 0.95**4 < one["accuracy_high"]
    assert one["accuracy"] == pytest.approx(0.95**4, abs=0.03 if has_gold else 0.06)
