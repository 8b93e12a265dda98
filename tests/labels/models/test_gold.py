from dataclasses import replace

import numpy as np
import pytest

import howsure
from howsure.data.study import Study
from howsure.labels import models
from tests.benchmarks.crowd import given_gold, load_all, score
from tests.benchmarks.scenarios import Scenario, draw
from tests.labels.models.simulated import from_glad


@pytest.mark.parametrize("model", models.MODELS)
def test_gold_is_certain_and_moves_the_other_items(model):
    known = from_glad(0)
    study, _ = given_gold(known.study, known.truth, range(50))
    fit = models.fit(study, model)
    assert (fit.label[:50] == known.truth[:50]).all()
    assert (fit.p_low[:50] == 1).all()
    assert np.abs(fit.p - models.fit(known.study, model).p)[:, 50:].max() > 0.005


def test_with_gold_everywhere_accuracy_is_the_share_right():
    known = from_glad(0, annotators=4, per_item=4)
    study, _ = given_gold(known.study, known.truth, range(known.study.n_items))
    right = np.bincount(study.annotator, study.label == known.truth[study.item]) / study.n_items
    assert models.fit(study).skills.accuracy == pytest.approx(right, abs=0.003)


def test_gold_tells_which_of_two_annotators_is_right():
    study, truth, _ = draw(Scenario(300, 2, (0.95, 0.6), (0.5, 0.5)), 0)
    informed, others = given_gold(study, truth, range(80))
    fit = models.fit(informed)
    assert fit.skills.accuracy_low[0] > fit.skills.accuracy[1]
    assert score(fit.p, others)[0] > 0.9
    assert "rests on the gold" in models.warm_up(informed).caveats[0]


@pytest.mark.parametrize("labels", [2, 3])
def test_gold_overturns_a_majority_that_is_wrong_together(labels):
    known = from_glad(0, items=300, annotators=5, per_item=5, labels=labels, skill=(0.9, 0.9))
    study = known.study
    study = replace(study, label=(study.label + (study.annotator < 3)) % labels)
    assert score(models.fit(study).p, known.truth)[0] < 0.1
    informed, others = given_gold(study, known.truth, range(30))
    assert score(models.fit(informed).p, others)[0] > 0.9


def test_random_gold_corrects_a_bias_that_everyone_shares():
    rng = np.random.default_rng(0)
    strength, item = rng.normal(size=1000), np.repeat(np.arange(1000), 5)
    vote = strength[item] + rng.normal(0, 0.7, 5000) > 0
    study, truth = Study.from_codes(item, np.arange(5000) % 10, vote, 2), 1 * (strength > 0.7)
    informed, others = given_gold(study, truth, range(100))
    assert score(models.fit(informed).p, others)[1] < 0.7 * score(models.fit(study).p, others)[1]


@pytest.mark.parametrize("how", ["hardest", "easiest", "one label", "corrections"])
def test_gold_that_is_not_known_to_be_random_leaves_the_other_labels_alone(how):
    known = from_glad(0, items=400, skill=(0.55, 0.85))
    blind, truth = models.fit(known.study), known.truth
    by_doubt = blind.p.max(axis=0).argsort()
    picked = {
        "hardest": by_doubt,
        "easiest": by_doubt[::-1],
        "one label": np.flatnonzero(truth == 0),
        "corrections": np.flatnonzero(blind.label != truth),
    }[how]
    informed, others = given_gold(known.study, truth, picked[:40], random=False)
    assert (models.fit(informed).p == blind.p)[:, others >= 0].all()
    assert "not known to be a random sample" in " ".join(howsure.analyze(informed).summary.caveats)


def test_100_random_gold_items_on_real_studies(shared):
    scores = []
    for study, truth in load_all(shared / "crowd" / "full").values():
        if len(known := np.flatnonzero(truth >= 0)) >= 300:
            for seed in range(2):
                items = np.random.default_rng(seed).permutation(known)[:100]
                informed, others = given_gold(study, truth, items)
                scores.append(score(models.fit(informed).p, others))
    _, brier, ece, sure, wrong = np.mean(scores, axis=0)
    assert brier <= 0.208 and ece <= 0.05 and wrong / sure <= 0.03
