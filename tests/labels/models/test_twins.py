from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from howsure.labels import models
from howsure.labels.models.calibration import calibrate
from howsure.labels.models.confusions import confusion_counts, confusions
from howsure.labels.models.dawid_skene import fit_dawid_skene
from howsure.labels.models.glad import fit_glad
from howsure.labels.models.information import variances
from howsure.labels.models.mace import fit_mace
from howsure.labels.models.votes import with_gold
from tests.labels.models import naive
from tests.labels.models.simulated import from_glad


@pytest.fixture(scope="module", params=[2, 4])
def known(request):
    return from_glad(
        1,
        items=70,
        annotators=5,
        per_item=3,
        labels=request.param,
        lopsided=True,
        skill=(0.7, 0.92),
    )


def some_gold(known, n):
    gold = {str(i): str(label) for i, label in enumerate(known.truth[:n])}
    return replace(known.study, gold=gold, audited=frozenset(gold))


def test_mace(known):
    assert models.fit(known.study, "mace").p == pytest.approx(naive.mace(known.study)[0], abs=0.005)


def test_dawid_skene(known):
    twin, _ = naive.dawid_skene(known.study)
    assert models.fit(known.study, "dawid-skene").p == pytest.approx(twin, abs=0.005)


def test_auto(known):
    assert models.fit(known.study).p == pytest.approx(naive.auto(known.study), abs=0.01)


def test_gold_is_fixed_while_fitting(known):
    study = some_gold(known, 20)
    mace, _ = fit_mace(study)
    assert with_gold(study, mace.infer()) == pytest.approx(naive.mace(study)[0], abs=0.005)
    p = with_gold(study, fit_dawid_skene(mace)[0].infer())
    assert p == pytest.approx(naive.dawid_skene(study)[0], abs=0.005)


@pytest.mark.parametrize("labels", [2, 4])
def test_glad_finds_the_mode_and_its_curvature(labels):
    study = from_glad(2, items=300, annotators=5, per_item=4, labels=labels).study
    glad, _ = fit_glad(fit_mace(study)[0])
    p, ability, se = naive.glad(study, glad.shares, glad.precision)
    fit = models.fit(study, "glad")
    assert fit.p == pytest.approx(p, abs=0.01)
    assert glad.ability == pytest.approx(ability, abs=0.03)
    # The reported ability comes by way of informedness, and should say the same on these data.
    assert fit.skills.ability == pytest.approx(ability, abs=0.06)
    assert fit.skills.ability_se == pytest.approx(se, rel=0.15)


def test_calibration_finds_the_mode(known):
    study, p = some_gold(known, 40), known.p
    log_p = np.log(p + 1e-6)

    def cost(x):
        fit = log_softmax(x[-1] * log_p + x[:-1, None], axis=0)[known.truth[:40], np.arange(40)]
        return np.square(x[:-1] / 0.7).sum() / 2 + ((x[-1] - 1) / 0.25) ** 2 / 2 - fit.sum()

    x = minimize(cost, np.ones(len(p) + 1)).x
    twin = softmax(x[-1] * log_p + x[:-1, None], axis=0)
    assert calibrate(study, p.copy()).p[:, 40:] == pytest.approx(twin[:, 40:], abs=1e-4)


def test_variances_invert_the_whole_matrix(known):
    study = known.study
    score = np.random.default_rng(0).normal(size=study.n_judgments)
    table = np.zeros((study.n_items, study.n_annotators))
    table[study.item, study.annotator] = score
    twin = np.linalg.inv(table.T @ table + 2 * np.eye(table.shape[1])).diagonal()
    assert variances(study, score, 2) == pytest.approx(twin)


def test_confusions(known):
    study, fit = known.study, models.fit(known.study)
    twin = np.zeros((study.n_annotators, study.n_labels, study.n_labels))
    for i, j, vote in naive.judgments(study):
        twin[j, :, vote] += fit.p[:, i]
    assert confusion_counts(study, fit.p, [3, 0, 3]) == pytest.approx(twin[[3, 0, 3]])
    assert confusions(study, fit.p, [3, 0]).sum(axis=2) == pytest.approx(1)


def test_with_two_labels_a_votes_effect_is_in_proportion_to_its_log_odds():
    study = from_glad(3, items=80, annotators=5, per_item=3, labels=2).study
    model, theirs = fit_mace(study)[0], np.flatnonzero(study.item == np.argmax(study.votes[0] == 1))
    log_odds = model.weight()[theirs] * np.where(study.label[theirs], 1, -1)
    gained = model.infer()[1, study.item[theirs[0]]] - model.shares[1]
    assert model.effects(theirs)[1] == pytest.approx(gained * log_odds / log_odds.sum(), abs=1e-4)
