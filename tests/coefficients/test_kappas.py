import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats import inter_rater
from statsmodels.stats.proportion import proportion_confint

import howsure
from howsure.coefficients import summarise
from tests.coefficients.studies import random_ratings, study_of

IRRCAC = json.loads(Path(__file__).with_name("irrcac_answers.json").read_text())
seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("case", IRRCAC)
def test_matches_irrcac(case):
    found = summarise(study_of(case["ratings"], "ordinal"))
    for name, expected in case["expect"].items():
        coefficient = getattr(found, name)
        assert coefficient.value == pytest.approx(expected["value"], abs=1e-8), name
        # irrCAC's function for raw ratings divides by n - 1 where Cohen's variance divides by n.
        factor = np.sqrt(1 - 1 / found.items) if name.startswith("cohen") else 1
        assert coefficient.se == pytest.approx(expected["se"] * factor, abs=1e-8), name


@given(seeds)
def test_cohen_matches_statsmodels_on_the_shared_items(seed):
    ratings = random_ratings(seed)[:2]
    table = np.zeros((30, 30))  # a row for every point of the scale, chosen or not
    for first, second in zip(*ratings, strict=True):
        if None not in (first, second):
            table[first, second] += 1
    found = summarise(study_of(ratings, "ordinal"))
    plain = inter_rater.cohens_kappa(table)
    assert (found.cohen_kappa.value, found.cohen_kappa.se) == pytest.approx(
        (plain.kappa, plain.std_kappa)
    )
    for kind in ("linear", "quadratic"):
        expected = inter_rater.cohens_kappa(table, wt=kind).kappa
        assert getattr(found, f"cohen_kappa_{kind}").value == pytest.approx(expected)
    assert found.percent_agreement.value == pytest.approx(table.trace() / table.sum())
    wilson = proportion_confint(table.trace(), table.sum(), method="wilson")
    assert (found.unanimous.low, found.unanimous.high) == pytest.approx(wilson)


@given(seeds)
def test_fleiss_matches_statsmodels_without_gaps(seed):
    ratings = np.random.default_rng(seed).integers(4, size=(4, 15))
    expected = inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ratings.T)[0])
    assert summarise(study_of(ratings.tolist())).fleiss_kappa.value == pytest.approx(expected)


def test_a_scale_can_run_downwards():
    ratings = ["11235531", "12255513"]
    usual, turned = (summarise(study_of(ratings, "ordinal", order)) for order in ("1235", "5321"))
    for name in ("alpha", "cohen_kappa_linear", "cohen_kappa_quadratic", "gwet_ac2"):
        assert getattr(turned, name).value == pytest.approx(getattr(usual, name).value)


def test_ordinal_codes_with_their_own_order_are_equal_steps():
    words = summarise(study_of(["aabbcc", "abbccc"], "ordinal"))
    codes = summarise(study_of(["119922", "199222"], "ordinal", "192"))
    assert codes.cohen_kappa_linear == words.cohen_kappa_linear


def test_a_third_annotator_who_shares_no_item_leaves_cohens_kappa():
    two, three = ["aabb.", "abbb."], ["aabb.", "abbb.", "....a"]
    assert summarise(study_of(three)).cohen_kappa == summarise(study_of(two)).cohen_kappa


def test_ac2_on_a_slider_needs_the_values_on_offer():
    rng = np.random.default_rng(0)
    ratings = (50 + 15 * rng.normal(size=(50, 1)) + rng.normal(0, 7, (50, 3))).clip(0, 100).round()
    rows = [(i, f"r{j}", x) for (i, j), x in np.ndenumerate(ratings)]
    seen, listed = (
        howsure.agreement(rows, level="interval", **own).questions[0].gwet_ac2
        for own in ({}, {"order": [str(n) for n in range(101)]})
    )
    assert seen.value is None
    assert listed.low < 1 - 2 * 7**2 / (2 * 850) < listed.high
