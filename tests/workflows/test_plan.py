import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from howsure import InputError, analyze, plan
from howsure.data.results import plain
from howsure.planning.simulate import even_confusion, simulate

USUAL = {"items": 500, "accuracy": 0.75, "classes": 3, "cost": 0.08}
TEAM = even_confusion([0.92, 0.88, 0.8, 0.75, 0.7, 0.65, 0.6, 0.5], 3)


def curve(result, strategy, column="accuracy"):
    return np.array([row[column] for row in result.curves.rows() if row["strategy"] == strategy])


def chosen(result):
    return list(result.curves.rows())[result.choice]


def pilot(items, gold=0, audited=False, seed=0, **crowd):
    made = simulate(items, TEAM, per_item=4, seed=seed, **crowd)
    known = {made.study.items[i]: str(made.truth[i]) for i in range(gold)}
    return replace(made.study, gold=known, audited=frozenset(known if audited else ()))


@pytest.mark.parametrize("seed", range(4))
def test_known_figures_whatever_the_seed(seed):
    result = plan(**USUAL, seed=seed)
    two, three, *_ = result.rows.rows()
    assert result.recommended == 3
    assert "3 annotators an item" in result.recommendation
    assert two["alpha"] == pytest.approx(0.390, abs=0.001)
    assert (two["width"], three["width"]) == pytest.approx((0.129, 0.0955), abs=0.004)
    assert (two["majority_accuracy"], three["majority_accuracy"]) == pytest.approx(
        (0.75, 0.867), abs=0.001
    )
    assert (two["cost"], three["cost"], three["judgments"]) == (80, 120, 1500)


def test_majority_of_two_labels_is_binomial():
    rows = plan(items=100, accuracy=0.7, max_annotators=9).rows
    assert rows["majority_accuracy"][1::2] == pytest.approx(
        [stats.binom.sf(n // 2, n, 0.7) for n in (3, 5, 7, 9)]
    )


def test_when_no_row_is_precise_enough_it_says_what_would_be():
    result = plan(**USUAL | {"items": 50})
    needed = result.rows["items_needed"][-1]
    assert result.recommended is None
    assert "no number of annotators up to 8" in result.recommendation
    assert plan(**USUAL | {"items": round(needed * 1.08)}).recommended == 8


def test_double_coding_is_the_size_at_which_two_annotators_suffice():
    needed = plan(**USUAL, min_annotators=4).double_code
    assert plan(**USUAL | {"items": needed}).rows["width"][0] == pytest.approx(0.1, rel=0.03)


def test_a_handful_of_items_is_not_enough_because_everyone_agreed():
    result = plan(items=5, accuracy=0.9999)
    assert result.recommended is None
    assert result.double_code > 50


def test_a_rare_label_lowers_alpha_and_widens_its_interval():
    even, uneven = (plan(items=500, accuracy=0.9, shares=s).rows for s in ([1, 1], [95, 5]))
    used = 0.95 * 0.9 + 0.05 * 0.1
    assert uneven["alpha"][0] == pytest.approx(1 - 0.09 / (used * (1 - used)))
    assert uneven["width"][0] > 1.5 * even["width"][0]


def test_the_model_gains_from_a_spread_of_accuracy_and_from_nothing_else():
    alike, mixed = plan(**USUAL), plan(**USUAL, spread=0.15)
    assert curve(alike, "model") == pytest.approx(curve(alike, "majority"))
    assert (curve(mixed, "model") > curve(mixed, "majority") + 0.005)[1:].all()


def test_budget_and_target_answer_each_other():
    bought = plan(**USUAL, spread=0.1, budget=130)
    point = chosen(bought)
    assert point["cost"] <= 130
    assert (
        point["accuracy"]
        >= max(p["accuracy"] for p in bought.curves.rows() if p["cost"] <= 130) - 0.003
    )
    assert chosen(plan(**USUAL, spread=0.1, target_accuracy=point["accuracy"])) == point


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ({"budget": 39}, "does not buy one judgment"),
        ({"target_accuracy": 0.999}, "No plan with up to 8"),
    ],
)
def test_a_goal_out_of_reach_is_said_to_be(goal, words):
    result = plan(**USUAL, **goal)
    assert result.choice is None
    assert words in result.recommendation


@pytest.mark.parametrize(
    "options",
    [
        {"accuracy": 1},
        {"accuracy": 1, "target_accuracy": 1},
        {"accuracy": 0.001, "budget": 1e9},
        {"items": 2},
        {"items": 10**9},
        {"classes": 200, "spread": 0.3},
        {"classes": 2, "shares": [1e9, 1e-6], "accuracy": 1},
        {"max_annotators": 2, "budget": 100},
        {"max_annotators": 30},
    ],
)
def test_extremes_give_finite_figures(options):
    result = plan(**USUAL | options, sims=200)
    for name in ("alpha", "alpha_low", "alpha_high", "width", "majority_accuracy"):
        assert np.isfinite(result.rows[name]).all()
    assert all(0 <= accuracy <= 1 for accuracy in result.curves["accuracy"])
    json.dumps(plain(result), allow_nan=False)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"accuracy": 75}, "give 0.75"),
        ({"accuracy": float("nan")}, "`accuracy`"),
        ({"accuracy": None}, "`accuracy`"),
        ({"items": 0}, "`items`"),
        ({"items": 2.5}, "`items`"),
        ({"items": None}, "`items`"),
        ({"classes": 1}, "`classes`"),
        ({"shares": [1, 1]}, "each of 3 labels"),
        ({"shares": [1, 1, -1]}, "`shares`"),
        ({"spread": 0.45}, "at most 0.38"),
        ({"cost": -1}, "`cost`"),
        ({"cost": None, "budget": 10}, "`cost`"),
        ({"budget": 10, "target_accuracy": 0.9}, "not both"),
        ({"target_ci": 0}, "`target_ci`"),
        ({"min_annotators": 5, "max_annotators": 4}, "`max_annotators`"),
        ({"sims": 10**9}, "`sims`"),
        ({"seed": -1}, "`seed`"),
        ({"question": "tone"}, "`question`"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(InputError, match=words):
        plan(**USUAL | options)


@pytest.mark.parametrize("dependence", [0, 0.25])
def test_a_checked_pilot_foretells_a_large_study_by_the_same_crowd(dependence):
    result = plan(pilot(1500, gold=1500, dependence=dependence), items=500)
    for votes in (3, 7):
        large = simulate(20_000, TEAM, per_item=votes, dependence=dependence, seed=1)
        top = large.study.votes == large.study.votes.max(axis=0)
        real = (top[large.truth, np.arange(20_000)] / top.sum(axis=0)).mean()
        assert curve(result, "majority")[votes - 1] == pytest.approx(real, abs=0.02)
    assert (curve(result, "model") >= curve(result, "majority"))[1:].all()
    assert "1,500 items" in result.accuracy_means


def test_the_band_holds_the_estimate_and_narrows_as_the_pilot_grows():
    small, large = (plan(pilot(n, gold=n), items=500) for n in (60, 1500))
    widths = []
    for result in (small, large):
        low, mid, high = (curve(result, "model", f"accuracy{end}") for end in ("_low", "", "_high"))
        assert ((low < mid) & (mid < high)).all()
        widths.append((high - low)[2])
        row = next(result.rows.rows())
        assert row["width_low"] < row["width"] < row["width_high"]
    assert widths[0] > 3 * widths[1]


def test_without_gold_the_sentence_leads_with_a_range_and_promises_nothing():
    result = plan(pilot(200), items=1000, target_accuracy=0.85)
    row = next(result.curves.take([result.choice]).rows())
    ends = f"{row['accuracy_low']:.1%} to {row['accuracy_high']:.1%}"
    assert result.recommendation.startswith(f"Expect {ends} accuracy")
    assert result.recommendation.endswith("could reach 85%.")
    assert "agreement with what this crowd would settle on" in result.accuracy_means


def test_an_audit_shows_mistakes_that_the_crowd_shares_and_chosen_gold_is_not_one():
    audited = pilot(600, gold=150, audited=True)
    overruled = {item: str((int(k) + 1) % 3) for item, k in list(audited.gold.items())[:40]}
    audited = replace(audited, gold=audited.gold | overruled)
    result = plan(audited, items=500, target_accuracy=0.9)
    assert max(result.curves["accuracy"]) < 0.8
    assert result.choice is None
    assert (
        "would settle on" in plan(replace(audited, audited=frozenset()), items=500).accuracy_means
    )


def test_two_coders_are_a_pilot_too():
    study = simulate(2000, even_confusion([0.9, 0.9], 2), per_item=2).study
    result, assumed = plan(study, items=500), plan(items=500, accuracy=0.9)
    # Two votes cannot show whether some items are harder, so the plan errs on the safe side.
    ratio = np.divide(result.rows["width"], assumed.rows["width"])
    assert ratio[0] == pytest.approx(1, abs=0.05)
    assert ((ratio[1:] > 0.98) & (ratio[1:] < 1.3)).all()
    shortfall = np.subtract(assumed.rows["majority_accuracy"], result.rows["majority_accuracy"])
    assert ((shortfall > 0) & (shortfall < 0.04)).all()
    assert any("more people like them" in note for note in result.notes)


def test_the_table_is_at_the_pilots_level():
    rng = np.random.default_rng(0)
    ratings = np.clip(rng.integers(1, 8, (400, 1)) + rng.integers(-1, 2, (400, 3)), 1, 7)
    rows = [(i, f"rater {j}", rating) for (i, j), rating in np.ndenumerate(ratings)]
    analysis = analyze(rows, level="interval")
    alpha, (_, three, *_) = analysis.summary.alpha, plan(analysis, items=400).rows.rows()
    assert three["alpha"] == alpha.value
    assert three["width"] == pytest.approx(alpha.high - alpha.low, rel=0.25)


def test_an_analysis_gives_the_same_plan_as_its_study():
    study = pilot(80)
    assert plan(analyze(study), items=300) == plan(study, items=300)


def test_a_pilot_that_shows_nothing_is_refused():
    with pytest.raises(InputError, match="judged more than once"):
        plan([(i, i % 3, i % 2) for i in range(50)], items=100)
    with pytest.raises(InputError, match="same label"):
        plan([(i, j, "yes") for i in range(50) for j in range(3)], items=100)
    with pytest.raises(InputError, match="`accuracy` is measured"):
        plan(pilot(50), items=100, accuracy=0.8)


def test_a_pilot_without_a_disagreement_promises_no_perfection():
    result = plan([(i, j, i % 2) for i in range(20) for j in range(3)], items=100)
    assert curve(result, "majority", "accuracy_low")[0] < 0.98
    assert result.rows["width"][0] > 0.05


def test_annotators_who_answer_at_random_get_no_recommendation():
    result = plan(
        simulate(80, even_confusion([1 / 3] * 4, 3)).study, items=500, target_accuracy=0.5
    )
    assert result.choice is None
    assert "more than chance" in result.recommendation
