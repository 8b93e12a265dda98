import re
from dataclasses import replace
from statistics import median_low

import numpy as np
import pandas as pd
import pytest

import howsure
from tests.benchmarks.crowd import load_all
from tests.benchmarks.ratings import DESIGNS, KEPT, against_the_mean, coverage


def ratings(points, *people, items=120):
    """Each of `people` turns an item's place, from 0 to 1, into their own."""
    rng = np.random.default_rng(0)
    return [
        (item, f"r{j}", round((points - 1) * np.clip(rate(place, rng), 0, 1)))
        for item, place in enumerate(rng.random(items))
        for j, rate in enumerate(people)
    ]


def careful(place, rng):
    return place + rng.normal(0, 0.05)


def generous(place, rng):
    return careful(place, rng) + 0.15


def guessing(place, rng):
    return rng.random()


def upside_down(place, rng):
    return 1 - careful(place, rng)


@pytest.mark.parametrize("points", [7, 21, 101])
def test_near_misses_are_not_called_guesses(points):
    rows = ratings(points, careful, careful, careful, generous, guessing, upside_down, items=200)
    *sound, guesser, reverser = howsure.analyze(rows, level="interval").annotators["verdict"]
    assert set(sound) <= {"reliable", "mixed"}
    assert (guesser, reverser) == ("chance", "inverted")


def test_one_reversed_scale_of_three_does_not_condemn_the_others():
    rows = ratings(101, careful, careful, upside_down)
    verdicts = howsure.analyze(rows, level="interval").annotators["verdict"]
    assert verdicts == ["reliable", "reliable", "inverted"]


def test_a_lenient_rater_is_called_that_in_the_scales_units():
    rows = ratings(11, careful, careful, careful, lambda place, rng: careful(place, rng) + 0.2)
    row = list(howsure.analyze(rows, level="interval").annotators.rows())[-1]
    by_rater = np.array([x for *_, x in rows]).reshape(-1, 4).mean(axis=0)
    assert row["severity_low"] < by_rater.mean() - by_rater[-1] < row["severity_high"] < -1
    assert row["verdict_name"].endswith("more lenient than average, and consistent")


def test_raters_who_share_no_items_have_wide_severities():
    rows = ratings(7, careful, careful, careful, careful, items=400)
    apart = [(i, who, x) for i, who, x in rows if (who < "r2") == (i % 2 == 0)]
    linked = [(i, who, x) for i, who, x in rows if (int(who[1]) - i) % 4 < 2]
    wide, narrow = (howsure.analyze(own, level="interval") for own in (apart, linked))
    widths = [
        own.annotators["severity_high"][0] - own.annotators["severity_low"][0]
        for own in (wide, narrow)
    ]
    assert widths[0] > 3 * widths[1]
    assert "share no items" in " ".join(wide.summary.caveats)


@pytest.mark.parametrize("name", ["5 points", "Skewed, with a ceiling", "A slider"])
def test_intervals_cover(name):
    score, severity, _ = coverage(DESIGNS[name], range(12))
    assert 0.92 <= score <= 0.98
    assert severity >= 0.9


def test_scores_beat_the_plain_mean_on_real_studies(shared):
    found = np.array([against_the_mean(shared / name, n, [0]) for name, n in KEPT.items()])
    ratio, gain = found[:, 2] / found[:, 0], found[:, 3] - found[:, 1]
    assert ratio.max() < 1
    assert gain.min() > 0
    assert ratio[:4].mean() <= 0.88
    assert gain[:4].mean() >= 0.03


def test_the_likeliest_grade_uses_the_order(shared):
    study, truth = load_all(shared / "crowd/full", "web")["web"]
    label = howsure.analyze(replace(study, level="ordinal", undecided=False)).fit.label
    assert (label == truth)[truth >= 0].mean() >= 0.87


def test_the_plan_follows_spearman_and_brown():
    rows = ratings(5, *[lambda place, rng: place + rng.normal(0, 0.3)] * 3, items=300)
    single = howsure.agreement(rows, level="interval").questions[0].icc["ICC(2,1)"].value
    plan = howsure.plan(rows, level="interval", items=100, target_reliability=0.8)
    assert plan.raters == np.ceil(4 * (1 - single) / single)


@pytest.mark.parametrize("points", [5, 101])
def test_a_batch_and_every_file_can_be_made(points, tmp_path):
    rows = ratings(points, careful, careful, generous, careful)
    analysis = howsure.analyze([own for n, own in enumerate(rows) if n % 3], level="interval")
    asked = {
        (row["item"], row["annotator"])
        for row in howsure.next_batch(analysis, judgments=20).rows.rows()
    }
    assert len(asked) == 20
    howsure.write(analysis, tmp_path, pseudonyms=True)
    assert "Samejima" in (tmp_path / "methods.txt").read_text("utf-8")


def test_each_item_has_its_median():
    rows = ratings(101, careful, generous, guessing, careful, items=30)[:-1]
    labels = howsure.analyze(rows, level="interval").labels
    expected = [median_low(x for i, _, x in rows if i == item) for item in labels["item"]]
    assert list(map(int, labels["median"])) == expected


def test_precise_measurements_keep_their_precision_out_in_the_tail():
    rng = np.random.default_rng(0)
    truth, lenience = np.append(rng.uniform(0, 20, 195), [60, 70, 80, 90, 100]), [0, 1, -1]
    said = truth[:, None] + lenience + rng.normal(0, 0.5, (200, 3))
    rows = [(f"i{i:03}", f"r{j}", round(x, 2)) for (i, j), x in np.ndenumerate(said)]
    found = howsure.analyze(rows, level="interval")
    items, raters = (pd.DataFrame(own) for own in (found.labels, found.annotators))
    items = items.sort_values("item")
    assert items["score"][-5:].tolist() == pytest.approx(truth[-5:], abs=1)
    assert (items["score_high"] - items["score_low"]).max() < 3
    assert ((items["score_low"] <= truth) & (truth <= items["score_high"])).mean() > 0.92
    assert raters.sort_values("annotator")["severity"].tolist() == pytest.approx(
        [0, -1, 1], abs=0.1
    )


def test_the_gap_between_teams_that_share_no_item_may_be_their_severity():
    rng = np.random.default_rng(0)
    rows = [
        (i, f"r{i % 2}{j}", round(np.clip(quality + i % 2 - 0.5 + rng.normal(0, 0.6), 1, 7)))
        for i, quality in enumerate(rng.normal(4, 1, 200))
        for j in range(3)
    ]
    for row in howsure.analyze(rows, level="interval").annotators.rows():
        assert row["severity_low"] < 0.5 - int(row["annotator"][1]) < row["severity_high"]


def test_scores_are_set_beside_known_ratings():
    rows = ratings(101, careful, careful, careful)
    scores = np.array(howsure.analyze(rows, level="interval").labels["score"])
    gold = {item: round(score) - 7 for item, score in enumerate(scores[:30])}
    said = howsure.analyze(rows, level="interval", gold=gold).overview.expected_wrong
    (miss,) = re.findall(r"On the 30 items with a known rating, .* miss it by ([\d.]+)", said)
    assert float(miss) == pytest.approx(7, abs=0.2) and said.endswith("high.")
