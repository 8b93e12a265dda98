from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from howsure import InputError, progress
from howsure.data.study import Study
from howsure.labels import models
from howsure.labels.models import fitting, groups
from howsure.stats import em
from tests.labels.models.simulated import from_glad


def odd_study(seed, rename=False):
    """Any size, with experts, guessers and people who always say the same; and its item order."""
    rng = np.random.default_rng(seed)
    items, people, k = (
        rng.choice([1, 12, 60]),
        rng.choice([1, 2, 3, 5, 30]),
        rng.choice([1, 2, 3, 14]),
    )
    judged = rng.random((items, people)) < rng.choice([0.3, 1])
    judged[:, 0] |= ~judged.any(axis=1)
    judged[0] |= ~judged.any(axis=0)
    item, who = np.nonzero(judged)
    truth, skill = rng.integers(k, size=items), rng.choice([0, 0.5, 0.9, 1], people)
    guess = np.where(who % 3, rng.integers(k, size=len(who)), 0)
    vote = np.where(rng.random(len(who)) < skill[who], truth[item], guess)
    checked = np.flatnonzero(rng.random(items) < rng.choice([0, 0, 0.3, 1]))
    i, j, c = (rng.permutation(n) if rename else np.arange(n) for n in (items, people, k))
    gold = {str(i[x]): str(c[truth[x]]) for x in checked}
    return replace(
        Study.from_codes(i[item], j[who], c[vote], k), gold=gold, audited=frozenset(gold)
    ), (i, j, c)


@pytest.mark.parametrize("model", models.MODELS)
@settings(max_examples=30)
@given(seed=st.integers(0, 10**6))
def test_any_study_gives_sound_figures_whatever_its_names(model, seed):
    (study, _), (renamed, (i, j, c)) = odd_study(seed), odd_study(seed, rename=True)
    fit, other = models.fit(study, model), models.fit(renamed, model)
    top = fit.p[fit.label, np.arange(study.n_items)]
    assert fit.converged
    assert fit.p.min() >= 0
    assert fit.p.sum(axis=0) == pytest.approx(1)
    assert (np.diff([0 * top, fit.p_low, top, fit.p_high, 1 + 0 * top], axis=0) >= 0).all()
    assert np.isfinite(fit.right).all()
    assert other.p[c][:, i] == pytest.approx(fit.p, abs=1e-7)
    assert other.p_low[i] == pytest.approx(fit.p_low, abs=1e-6)
    assert (fit.skills is not None) == fit.warm_up.ready
    if skills := fit.skills:
        assert (
            np.diff([skills.accuracy_low, skills.accuracy, skills.accuracy_high], axis=0) >= 0
        ).all()
        assert fit.difficulty.mean() == pytest.approx(0)
        for name in ("ability", "ability_se", "accuracy", "accuracy_low", "accuracy_high"):
            assert getattr(other.skills, name)[j] == pytest.approx(getattr(skills, name), abs=1e-6)


def test_a_label_is_contested_where_a_member_of_auto_prefers_another():
    fit = models.fit(from_glad(0, items=600, per_item=3).study)
    labels = [member.infer().argmax(axis=0) for member in fit.parts[0].model.members]
    assert fit.changes_with_model.any()
    assert (fit.changes_with_model == (labels != fit.label).any(axis=0)).all()


def test_a_fit_that_runs_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr(em, "MOST_STEPS", 3)
    assert not models.fit(from_glad(0).study).converged


def test_progress_is_reported_between_0_and_1():
    heard = []
    with progress.listening(lambda _, done: heard.append(done)):
        models.fit(from_glad(0).study)
    assert 0 <= min(heard) < max(heard) <= 1


def test_an_unknown_model_is_refused():
    with pytest.raises(InputError, match="dawid-skene"):
        models.fit(from_glad(0).study, "best")


def test_too_many_labels_and_items_are_refused():
    n = int(fitting.MOST_PROBABILITIES**0.5) + 1
    with pytest.raises(InputError, match="label column"):
        models.fit(Study.from_codes(np.arange(n), np.zeros(n), np.arange(n), n))


@pytest.mark.parametrize("model", ["auto", "glad", "mace"])
@pytest.mark.parametrize("seed", range(12))
def test_both_ways_of_listing_candidates_give_one_fit(monkeypatch, model, seed):
    study, figures = odd_study(seed)[0], []
    for way in groups.Candidates.__subclasses__():
        monkeypatch.setattr(groups.Candidates, "of", way)
        fit = models.fit(study, model)
        figures.append(
            np.hstack([fit.p.ravel(), fit.p_low, fit.skills.ability if fit.skills else 0])
        )
    every_label, voted_labels = figures
    assert every_label == pytest.approx(voted_labels, abs=1e-6)
