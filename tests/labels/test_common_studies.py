"""Studies that people commonly have, on which a model of the votes is easily sure and wrong."""

from collections import Counter

import numpy as np
import pytest

import howsure
from howsure.annotators.copies import originals
from howsure.data.study import Study
from howsure.labels import models
from tests.benchmarks.crowd import load_all

SEEDS = range(3)


def noisy(truth, accuracy, labels, rng):
    wrong = (truth + rng.integers(1, labels, len(truth))) % labels
    return np.where(rng.random(len(truth)) < accuracy, truth, wrong)


def rows(votes, names="abc"):
    return [(f"i{i:04}", who, names[k]) for who, said in votes.items() for i, k in enumerate(said)]


def right(analysis, truth, names="abc"):
    return np.array(analysis.items["label"]) == np.array(list(names))[truth]


def team(truth, accuracies, labels, rng, name="person"):
    return {f"{name} {j}": noisy(truth, own, labels, rng) for j, own in enumerate(accuracies)}


@pytest.mark.parametrize(
    ("runs", "flips", "items"), [(3, 0, 200), (5, 0, 600), (3, 0.03, 300), (5, 0.07, 1000)]
)
@pytest.mark.parametrize("seed", SEEDS)
def test_runs_of_one_judge_count_once(runs, flips, items, seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=items)
    people = team(truth, [0.85] * 3, 3, rng)
    judge = team(noisy(truth, 0.7, 3, rng), [1 - flips] * runs, 3, rng, "sheet")
    analysis = howsure.analyze(rows(people | judge))
    once = howsure.analyze(rows(people | {"sheet 0": judge["sheet 0"]}))
    assert analysis.annotators["copy_of"] == [None] * 4 + ["sheet 0"] * (runs - 1)
    assert analysis.items["p"] == pytest.approx(once.items["p"])
    assert right(analysis, truth).mean() >= 0.93
    assert min(analysis.annotators["ability"][:3]) > max(analysis.annotators["ability"][3:])
    assert "“sheet 0”, “sheet 1”" in analysis.leads.copies
    hidden = howsure.pseudonymous(analysis)
    assert "sheet 0" not in hidden.leads.copies + str(hidden.annotators["copy_of"])


@pytest.mark.parametrize(("labels", "items", "flips"), [(3, 50, 0), (2, 80, 0), (3, 1000, 0.11)])
def test_runs_are_mostly_found_in_a_pilot_or_at_a_high_temperature(labels, items, flips):
    found = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        truth = rng.integers(labels, size=items)
        judge = team(noisy(truth, 0.7, labels, rng), [1 - flips] * 3, labels, rng, "sheet")
        study = howsure.read(rows(team(truth, [0.85] * 3, labels, rng) | judge)).study()
        found += originals(study).tolist() == [0, 1, 2, 3, 3, 3]
    assert found >= 17


def test_a_sheet_added_twice_does_not_make_a_third_coder():
    rng = np.random.default_rng(0)
    coders = team(rng.integers(3, size=200), [0.85] * 2, 3, rng)
    analysis = howsure.analyze(rows(coders | {"twice": coders["person 0"]}))
    assert analysis.annotators["copy_of"] == [None, None, "person 0"]
    assert analysis.summary.model == "majority"


@pytest.mark.parametrize(("weaker", "items"), [(1, 150), (2, 60), (4, 300), (6, 2000)])
@pytest.mark.parametrize("seed", SEEDS)
def test_true_experts_keep_their_weight(weaker, items, seed):
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=items)
    votes = team(truth, [0.98] * 3, 3, rng, "expert") | team(truth, [0.65] * weaker, 3, rng)
    analysis = howsure.analyze(rows(votes))
    assert not any(analysis.annotators["copy_of"])
    assert right(analysis, truth).mean() >= 0.98


@pytest.mark.parametrize("model", ["auto", "majority"])
def test_spelling_never_decides_where_label_shares_can(model):
    rng = np.random.default_rng(0)
    votes = team(1 * (np.arange(1000) < 45), [0.88] * 2, 2, rng)
    found = [howsure.analyze(rows(votes, ["none", name]), model) for name in ("hate", "offensive")]
    both = np.count_nonzero(votes["person 0"] & votes["person 1"])
    for column in ("label", "majority"):
        assert [1000 - own.items[column].count("none") for own in found] == [both, both]


def test_an_exact_tie_is_marked():
    analysis = howsure.analyze(rows({"x": [0, 1] * 20 + [0, 1], "y": [0, 1] * 20 + [1, 0]}))
    assert analysis.labels["tie"][-3:] == [False, True, True]
    assert "exactly as likely" in howsure.item(analysis, "i0041").reading


@pytest.mark.parametrize(("hits", "false_alarms"), [(0.8, 0.01), (0.95, 0.05), (0.9, 0.02)])
def test_two_good_coders_settle_their_agreed_negatives(hits, false_alarms):
    rng = np.random.default_rng(0)
    truth = 1 * (rng.random(6000) < 0.02)
    votes = {j: 1 * (rng.random(6000) < np.where(truth, hits, false_alarms)) for j in "xy"}
    analysis = howsure.analyze(rows(votes))
    label, p, status = (np.array(analysis.items[name]) for name in ("label", "p", "status"))
    assert set(status[votes["x"] + votes["y"] == 0]) == {"settled"}
    for name, within in ("a", 0.025), ("b", 0.07):
        real = right(analysis, truth)[label == name].mean()
        assert p[label == name].mean() == pytest.approx(real, abs=within)


@pytest.mark.parametrize(("labels", "items"), [(2, 150), (2, 600), (3, 300)])
@pytest.mark.parametrize("seed", SEEDS)
def test_thirty_independent_annotators_settle(labels, items, seed):
    rng = np.random.default_rng(seed)
    analysis = howsure.analyze(
        rows(team(rng.integers(labels, size=items), [0.8] * 30, labels, rng))
    )
    assert analysis.summary.status["settled"] >= 0.9 * items


def test_an_item_that_more_votes_cannot_settle_goes_to_an_expert():
    rng = np.random.default_rng(0)
    votes = team(rng.integers(2, size=300), [0.8] * 30, 2, rng)
    for j, said in enumerate(votes.values()):
        said[:4] = (j + np.arange(4)) // 2 % 2
    analysis = howsure.analyze(rows(votes))
    assert analysis.items["status"][:4] == ["expert"] * 4
    batch = howsure.next_batch(analysis, judgments=50, items_only=True)
    assert "i0000" in batch.expert["item"] and "i0000" not in batch.rows["item"]


@pytest.mark.parametrize(("people", "items", "no"), [(5, 500, 0.9), (3, 3000, 0.98), (2, 200, 0.8)])
@pytest.mark.parametrize("seed", SEEDS)
def test_guessers_settle_nothing(people, items, no, seed):
    rng = np.random.default_rng(seed)
    analysis = howsure.analyze(rows({j: 1 * (rng.random(items) > no) for j in "vwxyz"[:people]}))
    assert analysis.summary.status["settled"] == 0 and max(analysis.items["p"]) <= 0.9
    assert set(analysis.annotators["verdict"]) == {"too_little_data"}
    assert "not clearly agree more than chance" in analysis.overview.headline


def test_guessers_seldom_pass_for_annotators():
    rng, item = np.random.default_rng(0), np.repeat(np.arange(300), 5)
    who = np.arange(1500) % 5
    studies = (Study.from_codes(item, who, rng.random(1500) < 0.1, 2) for _ in range(400))
    assert sum(models.warm_up(study).beyond_chance for study in studies) <= 6


@pytest.mark.parametrize("model", ["auto", "glad"])
@pytest.mark.parametrize("seed", SEEDS)
def test_one_stray_label_hardly_moves_ability(model, seed):
    rng = np.random.default_rng(seed)
    votes = team(rng.integers(2, size=150), [0.75, 0.8, 0.85, 0.9], 2, rng)
    before = howsure.analyze(rows(votes), model).annotators["ability"]
    outvoted = np.flatnonzero(sum(said != votes["person 0"] for said in votes.values()) == 3)
    votes["person 0"][outvoted[0]] = 2
    after = howsure.analyze(rows(votes), model).annotators["ability"]
    assert after == pytest.approx(before, abs=0.1)


@pytest.mark.parametrize("coders", [2, 4])
def test_corrections_given_as_gold_change_no_other_label(coders):
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=500)
    votes = rows(team(truth, [0.75] * coders, 3, rng))
    before = right(howsure.analyze(votes), truth)
    mended = np.flatnonzero(~before)[:40]
    after = howsure.analyze(votes, gold={f"i{i:04}": "abc"[truth[i]] for i in mended})
    assert (right(after, truth) == before | np.isin(np.arange(500), mended)).all()


def test_each_label_has_its_errors_and_recall_on_a_real_study(shared):
    folder = shared / "crowd" / "full"
    study, truth = load_all(folder, "product")["product"]
    analysis = howsure.analyze(folder / "product" / "labels.csv")
    label = analysis.fit.label
    for k, row in enumerate(analysis.summary.by_label.rows()):
        assert 1 / 1.5 < row["expected_wrong"] / (truth[label == k] != k).sum() < 1.5
        assert 1 / 1.5 < row["expected_missed"] / (label[truth == k] != k).sum() < 1.5
        assert row["recall"] == pytest.approx((label[truth == k] == k).mean(), abs=0.05)
        assert row["recall_low"] < (label[truth == k] == k).mean() < row["recall_high"]
    assert f"“{study.labels[1]}” is the hardest to find" in analysis.overview.weakest_label


@pytest.fixture(scope="module")
def ticked():
    rng = np.random.default_rng(0)
    truth = rng.random((1500, 28)) < np.linspace(0.02, 0.3, 28)
    names = np.array([f"topic {c:02}" for c in range(28)])
    votes = [
        (f"i{i:04}", f"person {j}", ";".join(names[said]))
        for j in range(4)
        for i, said in enumerate(rng.random(truth.shape) < np.where(truth, 0.85, 0.02))
        if said.any()
    ]
    return howsure.analyze(votes), [" + ".join(names[own]) for own in truth]


def test_many_choices_are_decided_one_by_one(ticked):
    analysis, truth = ticked
    assert analysis.study.n_labels > 4000
    labels = zip(analysis.items["item"], analysis.items["label"], strict=True)
    assert np.mean([label == truth[int(item[1:])] for item, label in labels]) > 0.8
    assert Counter(analysis.annotators["verdict"]) == {"reliable": 4}
    assert analysis.summary.by_label.height == analysis.overview.balance.height == 28
    assert howsure.annotator(analysis, "person 0").usage.height == 28
    assert howsure.next_batch(analysis, judgments=20, items_only=True).rows.height == 20


def test_many_choices_are_planned_one_by_one(ticked):
    analysis, truth = ticked
    labels = zip(analysis.items["item"], analysis.items["label"], strict=True)
    real = np.mean([label == truth[int(item[1:])] for item, label in labels])
    curves = howsure.plan(analysis, items=1000, max_annotators=4, sims=200).curves
    row = next(own for own in curves.rows() if (own["strategy"], own["per_item"]) == ("model", 4))
    assert row["accuracy_low"] < real < row["accuracy_high"]


def test_a_plan_for_a_rare_label_holds_what_two_coders_get():
    rng = np.random.default_rng(0)
    truth = 1 * (rng.random(4000) < 0.02)
    real = right(howsure.analyze(rows(team(truth, [0.8] * 2, 2, rng))), truth).mean()
    plan = howsure.plan(items=4000, accuracy=0.8, shares=[98, 2], target_accuracy=0.9)
    row = next(plan.curves.take([plan.choice]).rows())
    assert row["per_item"] == 2 and row["accuracy_low"] < row["accuracy"] < real + 0.01
    assert plan.recommendation.startswith(f"Expect {row['accuracy_low']:.1%} to ")


@pytest.mark.parametrize("model", models.MODELS)
@pytest.mark.parametrize("audited", [0, 30])
def test_an_items_breakdown_adds_up(model, audited):
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=80)
    votes = team(truth, [0.5, 0.6, 0.8, 0.9], 3, rng)
    gold = {"gold": {f"i{i:04}": "abc"[truth[i]] for i in range(audited)}, "gold_sample": "random"}
    analysis = howsure.analyze(rows(votes), model, **gold if audited else {})
    for row in list(analysis.items.rows())[30::5]:
        detail = howsure.item(analysis, row["item"])
        table = detail.probabilities
        assert table["p"] == pytest.approx(sorted(table["p"], reverse=True))
        assert (table["label"][0], table["p"][0]) == (row["label"], row["p"])
        assert np.sum(detail.votes["effects"], axis=0) == pytest.approx(table["from_votes"])
        assert (np.abs(table["from_gold"]).max() > 1e-6) == bool(audited)


def test_nobody_who_is_mixed_ranks_above_someone_reliable(shared):
    for name in ("dog", "music", "product", "zc_us"):
        table = howsure.analyze(shared / "crowd" / "full" / name / "labels.csv").annotators
        ability, verdict = np.array(table["ability"]), np.array(table["verdict"])
        assert ability[verdict == "mixed"].max() <= ability[verdict == "reliable"].min()


def test_the_range_of_a_rare_labels_recall_reaches_that_of_independent_annotators():
    rng = np.random.default_rng(0)
    truth = 1 * (rng.random(6000) < 0.03)
    analysis = howsure.analyze(rows(team(truth, [0.92] * 3, 2, rng)))
    _, rare = analysis.summary.by_label.rows()
    found = right(analysis, truth)[truth == 1].mean()
    assert rare["recall"] < found - 0.1
    assert found < rare["recall_high"]
    assert "could be anything from" in analysis.overview.weakest_label


def test_the_range_of_the_hardest_labels_recall_holds():
    held = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        truth = rng.choice(3, 600, p=[0.65, 0.25, 0.1])
        analysis = howsure.analyze(rows(team(truth, rng.uniform(0.7, 0.95, 3), 3, rng)))
        *_, rare = analysis.summary.by_label.rows()
        held += (
            rare["recall_low"] <= right(analysis, truth)[truth == 2].mean() <= rare["recall_high"]
        )
    assert held >= 18


@pytest.mark.parametrize("seed", SEEDS)
def test_a_rare_label_makes_nobody_good_partly_reliable(seed):
    rng = np.random.default_rng(seed)
    votes = rows(team(1 * (rng.random(2000) < 0.05), [0.925] * 5, 2, rng))
    two_each = [row for row in votes if (int(row[0][1:]) - int(row[1][-1])) % 5 < 2]
    analysis = howsure.analyze(two_each)
    assert "mixed" not in analysis.annotators["verdict"]
    assert analysis.fit.skills.informedness_high.mean() > 0.85


def test_a_rare_label_is_named_as_the_reason_for_no_verdict():
    rng = np.random.default_rng(0)
    rows = [
        (f"i{i}", f"r{j}", "toxic" if rng.random() < (0.7 if i % 33 == 0 else 0.02) else "ok")
        for i in range(1300)
        for j in rng.permutation(5)[:3]
    ]
    assert "96% of the answers are “ok”" in howsure.analyze(rows).leads.annotators


def test_two_coders_and_one_who_breaks_their_ties_are_no_camps():
    for seed in range(12):
        rng, rows = np.random.default_rng(seed), []
        for item, truth in enumerate(rng.choice(3, 400, p=[0.5, 0.3, 0.2])):
            errs = rng.random(3) > [0.85, 0.85, 0.97]
            said = (truth + errs * rng.integers(1, 3, 3)) % 3
            asked = range(2 + (said[0] != said[1]))
            rows += [(item, f"coder {j}", "abc"[said[j]]) for j in asked]
        assert not howsure.analyze(rows).summary.warm_up.camps
