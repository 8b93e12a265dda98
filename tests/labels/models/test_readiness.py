from dataclasses import replace

import numpy as np
import pytest

import howsure
from howsure.data.study import Study
from howsure.labels import models
from tests.labels.models.simulated import from_glad

FULL = from_glad(0, items=60, annotators=6, per_item=6, labels=2, skill=(0.8, 0.92)).study
ITEM, WHO = FULL.item, FULL.annotator

UNSUPPORTED = {
    "only one annotator": FULL.keep(WHO == 0),
    "no overlap": FULL.keep(WHO == ITEM % 6),
    "same label": replace(FULL, labels=("yes",), label=0 * ITEM),
    "unanimous": replace(FULL, label=ITEM % 2),
    "too few judgments": FULL.keep(ITEM < 4),
    "does not say who": replace(FULL, annotators=(), annotator=0 * WHO - 1),
    "With two annotators, the data cannot tell who is right": FULL.keep(WHO < 2),
    "only in pairs": FULL.keep(WHO // 2 == ITEM % 3),
    "Too few annotators": Study.from_codes(ITEM, np.arange(len(ITEM)), FULL.label, 2),
}


def in_camps(sizes, items=120, labels=3):
    """Everyone is right 9 times in 10, but the second camp aims one label higher."""
    rng = np.random.default_rng(0)
    item, who = np.divmod(np.arange(items * sum(sizes)), sum(sizes))
    said = item + (who >= sizes[0]) + (rng.random(len(item)) < 0.1) * rng.integers(1, labels)
    return Study.from_codes(item, who, said % labels, labels)


@pytest.mark.parametrize("model", models.MODELS)
def test_no_model_takes_sides_between_two_equal_camps(model):
    fit = models.fit(in_camps((2, 2)), model)
    assert "two camps" in fit.warm_up.explanation
    assert (fit.model, fit.skills) == ("majority", None)
    assert np.median(fit.confidence) < 0.5


def test_a_majority_or_gold_decides_between_camps():
    truth = np.arange(120) % 3
    assert (models.fit(in_camps((3, 2))).label == truth).mean() > 0.95
    gold = {str(i): str((truth[i] + 1) % 3) for i in range(12)}
    fit = models.fit(replace(in_camps((2, 2)), gold=gold, audited=frozenset(gold)))
    assert (fit.label == (truth + 1) % 3).mean() > 0.9


@pytest.mark.parametrize("habit", ["guess", "one answer"])
def test_the_careless_are_no_camp(habit):
    study = in_camps((4, 0))
    careless = np.random.default_rng(0).integers(3, size=study.n_judgments) * (habit == "guess")
    fit = models.fit(replace(study, label=np.where(study.annotator < 2, study.label, careless)))
    assert fit.warm_up.ready


@pytest.mark.parametrize("cause", UNSUPPORTED)
def test_a_study_without_a_model_says_why_and_keeps_to_its_votes(cause):
    study = UNSUPPORTED[cause]
    warm_up, fit = models.warm_up(study), models.fit(study)
    assert cause in warm_up.explanation
    assert not warm_up.ready and warm_up.progress < 1
    assert any(need.have < need.need for need in warm_up.needs)
    assert (fit.model, fit.skills) == ("majority", None)
    assert (study.votes[fit.label, np.arange(study.n_items)] == study.votes.max(axis=0)).all()
    assert (fit.p_low < 1).all()


def test_a_lone_vote_is_not_sure():
    fit = models.fit(UNSUPPORTED["only one annotator"])
    assert fit.p.max() < 0.85 and fit.p_low.max() < 0.5


def test_two_who_disagree_are_nearly_a_coin_toss_won_by_the_commoner_label():
    study = FULL.keep(WHO < 2)
    p = models.fit(study).p[np.bincount(study.label).argmax(), study.votes[0] == 1]
    assert 0.5 < p.min() == p.max() < 0.6


def test_the_meter_rises_until_ready():
    meters = [models.warm_up(FULL.keep(n > ITEM)) for n in (2, 7, 10)]
    assert meters[0].progress < meters[1].progress < meters[2].progress == 1
    assert meters[2].ready and not meters[2].caveats


@pytest.mark.parametrize(
    ("kept", "caveat"),
    [
        (WHO // 3 == ITEM % 2, "2 groups"),
        ((ITEM >= 7) | (WHO == 0), "7 of the 60 items"),
        ((ITEM < 7) == (WHO == 0), "1 of the 6 annotators"),
    ],
)
def test_caveats(kept, caveat):
    warm_up = models.warm_up(FULL.keep(kept))
    assert warm_up.ready and caveat in warm_up.caveats[0]


def test_a_long_chain_of_annotators_is_one_group():
    item = np.repeat(np.arange(3000), 2)
    who = np.random.default_rng(0).permutation(1001)[item // 3 + np.arange(6000) % 2]
    warm_up = models.warm_up(Study.from_codes(item, who, (item + (who % 9 == 0)) % 2, 2))
    assert warm_up.ready and not warm_up.caveats


def test_a_known_answer_is_no_second_judgment():
    rows = [
        (i, who, "ab"[(i + (i % 7 == j)) % 2]) for i in range(60) for j, who in enumerate("xyz")
    ]
    rows += [(i, "x", "a") for i in range(60, 70)]
    caveats = howsure.analyze(rows, gold={60: "a"}).summary.caveats
    assert any("10 of the 70 items had only one judgment" in own for own in caveats)
