import tracemalloc

import numpy as np
import pytest

from howsure.data.study import Study
from howsure.labels import models
from howsure.labels.models.votes import majority
from tests.benchmarks.crowd import load_all, score, vote_share
from tests.benchmarks.models import against_gold
from tests.benchmarks.promises import holds, promises
from tests.benchmarks.scenarios import Scenario, draw
from tests.labels.models.simulated import from_glad


def test_majority_marks_ties_and_gives_them_to_the_commoner_label():
    study = Study.from_codes([0, 0, 0, 1, 1, 2], [0, 1, 2, 0, 1, 0], [2, 2, 0, 2, 1, 0], 3)
    label, tie = majority(study)
    assert (label.tolist(), tie.tolist()) == ([2, 2, 0], [False, True, False])
    assert models.fit(study).label.tolist() == [2, 2, 0]


@pytest.mark.parametrize("labels", [2, 5, 30])
def test_ability_is_0_at_chance_and_negative_below(labels):
    accuracy = (0.1 / labels, 1 / labels, *[0.8] * 5)
    study, _, _ = draw(Scenario(1500, 5, accuracy, (1 / labels,) * labels), 0)
    skills = models.fit(study).skills
    z = skills.ability / skills.ability_se
    assert z[0] < -2 and abs(z[1]) < 2.5 and z[2:].min() > 5


def test_difficulty_is_highest_where_annotators_split():
    study = from_glad(0, per_item=5).study
    difficulty = models.fit(study).difficulty
    united = study.votes.max(axis=0)
    assert difficulty[united <= 3].mean() > 0 > difficulty[united == 5].mean()


@pytest.mark.parametrize("seed", [4, 24, 30, 36])
def test_always_giving_the_common_label_does_not_run_away_with_glad(seed):
    study, truth, _ = draw(Scenario(constant=3, shares=(0.9, 0.1)), seed)
    fit = models.fit(study, "glad")
    assert abs(fit.skills.ability[:3]).max() < 0.1 < fit.skills.ability[3:].min()
    assert fit.skills.ability.max() < 5
    assert (fit.label[truth == 1] == 1).mean() > 0.3


def test_a_rare_label_survives_annotators_with_few_votes_each():
    rng = np.random.default_rng(0)
    truth, item = rng.random(600) < 0.04, np.repeat(np.arange(600), 3)
    who = rng.random((600, 400)).argsort(axis=1)[:, :3].ravel()
    study = Study.from_codes(item, who, rng.random(1800) < np.where(truth[item], 0.7, 0.02), 2)
    assert models.fit(study).label[study.votes[1] == 3].mean() > 0.8


def test_auto_sees_through_guessers_and_the_inverted():
    study, truth, _ = draw(Scenario(400, 5, (0.15,) * 2 + (0.5,) * 4 + (0.85,) * 6, (0.5, 0.5)), 0)
    assert score(models.fit(study).p, truth)[0] > score(vote_share(study), truth)[0] + 0.1


@pytest.mark.parametrize("model", ["auto", "glad", "mace"])
def test_memory_follows_judgments_with_5000_annotators_and_100_labels(model):
    rng = np.random.default_rng(0)
    item = np.append(np.repeat(np.arange(3000), 8), np.full(1000, 3000))
    truth = rng.integers(100, size=3001)
    vote = np.where(rng.random(len(item)) < 0.7, truth[item], rng.integers(100, size=len(item)))
    study = Study.from_codes(item, np.arange(len(item)) % 5000, vote, 100)
    tracemalloc.start()
    fit = models.fit(study, model)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 30e6  # one table of items by annotators would take 120e6
    assert (fit.label == truth).mean() > 0.98


@pytest.mark.parametrize(
    ("group", "accuracy", "brier", "sure", "wrong"),
    [("full", 0.851, 0.222, 0.40, 0.04), ("small", 0.785, 0.327, 0.20, 0.07)],
)
def test_auto_on_real_studies(shared, group, accuracy, brier, sure, wrong):
    studies = load_all(shared / "crowd" / group).values()
    ours = np.array([score(models.fit(study).p, truth) for study, truth in studies])
    votes = np.array([score(vote_share(study), truth) for study, truth in studies])
    mean = ours.mean(axis=0)
    assert mean[0] >= accuracy and mean[1] <= brier and mean[3] >= sure
    assert mean[4] / mean[3] <= wrong
    assert (ours[:, 0] >= votes[:, 0] - 0.02).all()


@pytest.mark.parametrize("model", models.MODELS)
def test_busy_annotators_who_share_one_answer_are_not_the_ablest(model):
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=(1500, 1))
    lazy = rng.random((1500, 4)).argsort(axis=1)[:, :2]
    careful = 4 + rng.random((1500, 20)).argsort(axis=1)[:, :3]
    said = np.hstack([np.ones_like(lazy), truth ^ (rng.random(careful.shape) > 0.75)])
    who = np.hstack([lazy, careful])
    study = Study.from_codes(np.repeat(np.arange(1500), 5), who.ravel(), said.ravel(), 2)
    ability = models.fit(study, model).skills.ability
    assert abs(ability[:4]).max() < 0.5
    assert ability[:4].max() < np.quantile(ability[4:], 0.1)


def test_the_ranges_hold_on_real_studies(shared):
    assert holds(promises(shared / "crowd" / "full", seeds=[0])).min() >= 10


@pytest.mark.parametrize("group", ["full", "small"])
def test_accuracy_intervals_hold_on_real_studies(shared, group):
    checks = [against_gold(*case) for case in load_all(shared / "crowd" / group).values()]
    assert np.mean([check[0] for check in checks if check]) >= 0.9
