"""Plans that would promise what howsure cannot deliver."""

from dataclasses import replace

import numpy as np
import pytest

import howsure
from howsure.coefficients.krippendorff import alpha
from howsure.labels import models
from howsure.planning.simulate import even_confusion, simulate

QUICK = {"items": 500, "sims": 100, "max_annotators": 3}


def point(plan, strategy, per_item):
    rows = plan.curves.rows()
    return next(row for row in rows if (row["strategy"], row["per_item"]) == (strategy, per_item))


def test_a_small_pilot_with_many_labels_does_not_flatter_the_model():
    crowd = even_confusion([0.5] * 8, 100)
    plan = howsure.plan(simulate(100, crowd, 3, seed=1).study, **QUICK)
    for per_item in (2, 3):
        real = simulate(2000, crowd, per_item, seed=2)
        accuracy = (models.fit(real.study, "majority").label == real.truth).mean()
        assert point(plan, "model", per_item)["accuracy_low"] < accuracy


def test_lone_votes_cannot_be_weighed():
    plan = howsure.plan(accuracy=0.8, shares=[99, 1], target_accuracy=0.95, **QUICK)
    assert abs(point(plan, "model", 1)["accuracy"] - 0.8) < 1e-9
    assert "would already score 99%" in " ".join(plan.notes)


def test_no_accuracy_is_promised_from_people_who_are_mostly_wrong():
    plan = howsure.plan(accuracy=0.3, budget=500, cost=0.1, **QUICK)
    assert plan.choice is None
    assert "no better than guessing" in plan.recommendation


def test_no_accuracy_is_promised_for_continuous_ratings():
    rng = np.random.default_rng(0)
    rows = [(item, who, round(item + rng.random(), 2)) for item in range(20) for who in "abc"]
    plan = howsure.plan(rows, level="interval", **QUICK)
    assert (plan.choice, plan.recommended) == (None, 2)


def test_no_interval_reaches_below_the_least_that_alpha_can_be():
    for seed in range(3):
        study = simulate(35, even_confusion([0.97] * 3, 2), shares=[0.9, 0.1], seed=seed).study
        assert min(howsure.plan(study, items=2, sims=100, seed=seed).rows["alpha_low"]) >= -1


def test_near_chance_the_range_holds_what_two_coders_get_on_a_rare_label():
    rng = np.random.default_rng(0)
    truth = rng.random(2000) < 0.1
    said = truth[:, None] ^ (rng.random((2000, 2)) < 0.4)
    labels = howsure.analyze([(i, f"r{j}", int(x)) for (i, j), x in np.ndenumerate(said)]).labels
    curves = howsure.plan(items=2000, accuracy=0.6, shares=[90, 10], target_accuracy=0.9).curves
    (row,) = (own for own in curves.rows() if (own["strategy"], own["per_item"]) == ("model", 2))
    got = np.mean((np.array(labels["label"]) == "1") == truth[labels["item"]])
    assert row["accuracy_low"] < got < row["accuracy_high"]


@pytest.mark.parametrize("source", ["assumed", "pilot of three votes, with gold"])
def test_two_votes_are_not_credited_with_shares_that_they_cannot_teach(source):
    crowd, shares = even_confusion([0.8] * 6, 2), [0.75, 0.25]
    if source == "assumed":
        plan = howsure.plan(accuracy=0.8, shares=shares, **QUICK)
    else:
        pilot = simulate(1500, crowd, 3, shares, seed=9)
        names = np.array(pilot.study.labels)[pilot.truth].tolist()
        gold = dict(zip(pilot.study.items, names, strict=True))
        plan = howsure.plan(replace(pilot.study, gold=gold), **QUICK)
    studies = [simulate(2000, crowd, 2, shares, seed=seed) for seed in range(5)]
    real = np.mean([models.fit(one.study).label == one.truth for one in studies])
    assert point(plan, "model", 2)["accuracy"] == pytest.approx(real, abs=0.015)


@pytest.mark.parametrize(("shares", "accuracy"), [((0.5, 0.5), 0.99), ((0.9, 0.1), 0.95)])
def test_the_planned_width_is_the_one_that_studies_report(shares, accuracy):
    def reported(items):
        crowd = even_confusion([accuracy] * 2, 2)
        found = (alpha(simulate(items, crowd, 2, shares, seed=n).study) for n in range(200))
        return np.mean([own.high - own.low for own in found])

    rows = howsure.plan(items=100, accuracy=accuracy, shares=shares, max_annotators=2).rows
    assert rows["width"][0] == pytest.approx(reported(100), rel=0.06)
    assert reported(rows["items_needed"][0]) == pytest.approx(0.1, rel=0.04)


def test_a_small_plan_asks_for_the_items_that_its_table_gives():
    plan = howsure.plan(items=20, accuracy=0.95, classes=5)
    assert f"or {plan.rows['items_needed'][-1]} items with 8" in plan.precision
