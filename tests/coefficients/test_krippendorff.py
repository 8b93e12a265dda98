from dataclasses import replace
from itertools import permutations

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from howsure import InputError
from howsure.coefficients import alpha, distances, metrics
from howsure.data.tally import Tally
from tests.coefficients.studies import random_ratings, random_study, study_of

LEVELS = ("nominal", "ordinal", "interval", "ratio")
seeds = st.integers(0, 10**6)


def reference(ratings, level):
    return krippendorff.alpha(np.array(ratings, dtype=float), level_of_measurement=level)


def masi(a, b):
    if a == b:
        return 0
    monotonicity = 2 / 3 if a < b or b < a else 1 / 3
    return 1 - len(a & b) / len(a | b) * monotonicity


@pytest.mark.parametrize("level", LEVELS)
@given(seeds)
def test_matches_the_reference_library(level, seed):
    ratings = random_ratings(seed)
    assert alpha(study_of(ratings, level)).value == pytest.approx(reference(ratings, level))


@pytest.mark.parametrize("level", LEVELS[1:])
def test_continuous_ratings(level):
    rng = np.random.default_rng(0)
    ratings = np.exp(rng.normal(0, 2, 70) + rng.normal(0, 1, (3, 70)))
    ratings[:2, :4] = 0
    found = alpha(study_of(ratings.tolist(), level))
    assert found.value == pytest.approx(reference(ratings, level), abs=1e-8)


@given(seeds)
def test_masi_matches_the_definition(seed):
    study = random_study(seed, "masi")
    units = [[study.choices[k] for k in study.label[study.item == i]] for i in range(study.n_items)]
    units = [unit for unit in units if len(unit) > 1]
    values = [answer for unit in units for answer in unit]
    observed = sum(
        masi(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2)
    )
    expected = sum(masi(*pair) for pair in permutations(values, 2)) / (len(values) - 1)
    assert alpha(study).value == pytest.approx(1 - observed / expected)


def test_masi_with_more_choices_than_fit_in_a_word():
    answers = [frozenset(map(str, range(a, b))) for a, b in ((0, 100), (50, 150), (60, 70), (0, 0))]
    study = study_of([answers, answers], labels=answers)
    assert distances(study) == pytest.approx(
        np.array([[masi(a, b) for b in answers] for a in answers])
    )


@pytest.mark.parametrize(("shift", "factor"), [(1e12, 1), (0, 1e300), (0, 1e-300), (-40, -2)])
def test_interval_alpha_ignores_the_unit(shift, factor):
    study = random_study(1, "interval")
    moved = replace(study, labels=tuple(str(shift + factor * int(k)) for k in study.labels))
    before, after = alpha(study), alpha(moved)
    assert (after.value, after.low, after.high) == pytest.approx(
        (before.value, before.low, before.high)
    )


@pytest.mark.parametrize("level", LEVELS)
def test_unused_labels_and_lone_judgments_change_nothing(level):
    ratings = [[1, 1, 2, 3, 4, 4], [1, 2, 2, 4, 4, 4]]
    before = alpha(study_of(ratings, level))
    after = alpha(study_of([[*ratings[0], 9], ratings[1]], level, labels=range(10)))
    assert (after.value, after.low, after.high) == pytest.approx(
        (before.value, before.low, before.high)
    )


@pytest.mark.parametrize(("labels", "cause"), [(["-1", "2"], "negative"), (["a", "b"], "words")])
def test_ratio_needs_magnitudes(labels, cause):
    with pytest.raises(InputError, match=cause):
        alpha(study_of([labels, labels], "ratio"))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("ratings", "reason"),
    [
        (["12", ".."], "No item has two"),
        (["1.", ".2"], "No item has two"),
        (["00", "00"], "are the same"),
        (["112", "11."], "are the same"),
    ],
)
def test_undefined(level, ratings, reason):
    found = alpha(study_of(ratings, level))
    assert (found.value, found.low, found.high, found.verdict) == (None, None, None, "undefined")
    assert reason in found.reading


def test_masi_by_subsets_is_masi_pair_by_pair(monkeypatch):
    rng = np.random.default_rng(0)
    answers = list({frozenset(np.flatnonzero(rng.random(70) < 0.04).tolist()) for _ in range(300)})
    tally = Tally.of(
        rng.integers(3, size=900), rng.integers(len(answers), size=900), 3, len(answers)
    )
    found = []
    for cost in (0, np.inf):
        monkeypatch.setattr(metrics, "_SUBSET_COST", cost)
        found.append(metrics.masi(answers)(tally))
    assert found[0] == pytest.approx(found[1])
