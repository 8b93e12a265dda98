import numpy as np
import pytest

from howsure.labels import models
from tests.labels.models.simulated import coverage, from_dawid_skene, from_glad


@pytest.fixture(scope="module")
def glad_studies():
    return [from_glad(seed) for seed in range(50)]


@pytest.mark.parametrize("model", ["auto", "dawid-skene", "mace"])
def test_accuracy_is_covered(glad_studies, model):
    assert 0.92 <= coverage(glad_studies, model)["accuracy"] < 0.99


def test_glad_covers_its_own_truth(glad_studies):
    held = coverage(glad_studies, "glad")
    assert 0.92 <= held["accuracy"] <= 0.98
    assert 0.92 <= held["ability"] <= 0.98
    assert 0.90 <= held["p"] <= 0.99


def test_dawid_skene_covers_its_own_truth():
    held = coverage([from_dawid_skene(seed) for seed in range(50)], "dawid-skene")
    assert 0.92 <= held["accuracy"] <= 0.98
    assert 0.90 <= held["p"] <= 0.99


def test_twelve_judgments_give_a_wide_bar():
    study = from_glad(0, items=400, annotators=8).study
    theirs = study.annotator == 0
    skills = models.fit(study.keep(~theirs | (theirs.cumsum() <= 12))).skills
    width = skills.accuracy_high - skills.accuracy_low
    assert width[0] > 2 * np.median(width)
    assert skills.ability_se[0] > 2 * np.median(skills.ability_se)


@pytest.mark.parametrize("model", ["auto", "glad", "dawid-skene"])
def test_overlap_that_cannot_tell_who_is_right_stays_uncertain_however_large(model):
    """Annotators 0 to 3 meet in a chain, where every other one may be the better. 4 is alone."""
    study = from_glad(0, items=6000, annotators=5, per_item=5, labels=2, skill=(0.7, 0.9)).study
    turn = study.item % 4 + 1
    skills = models.fit(
        study.keep((study.annotator == turn) | ((study.annotator == turn - 1) & (turn < 4))), model
    ).skills
    width = skills.accuracy_high - skills.accuracy_low
    assert width[:4].min() > 0.2
    assert width[4] == pytest.approx(1)
