from dataclasses import replace

import numpy as np
import pytest

import howsure
from howsure.coefficients.icc import intraclass
from howsure.data.study import Study

SHROUT_FLEISS = [
    [9, 2, 5, 8],
    [6, 1, 3, 2],
    [8, 4, 6, 8],
    [7, 1, 2, 6],
    [10, 5, 6, 9],
    [6, 2, 4, 7],
]
PUBLISHED = {
    "ICC(1,1)": (0.165742, -0.13, 0.72),
    "ICC(2,1)": (0.289764, 0.02, 0.76),
    "ICC(3,1)": (0.714841, 0.34, 0.95),
    "ICC(1,k)": (0.442797, -0.88, 0.91),
    "ICC(2,k)": (0.620051, 0.07, 0.93),
    "ICC(3,k)": (0.909316, 0.68, 0.99),
}


def of(matrix):
    rows = [(i, f"r{j}", x) for (i, j), x in np.ndenumerate(matrix) if not np.isnan(x)]
    return intraclass(howsure.read(rows, level="interval").study())


@pytest.mark.parametrize("form", PUBLISHED)
def test_shrout_and_fleiss(form):
    found, (value, *ends) = of(SHROUT_FLEISS).forms[form], PUBLISHED[form]
    assert found.value == pytest.approx(value, abs=1e-6)
    assert [found.low, found.high] == pytest.approx(ends, abs=0.005)


def test_gaps_leave_the_variance_components_as_they_are():
    rng = np.random.default_rng(0)
    severity = rng.normal(size=40)
    severity *= 0.5 / severity.std(ddof=1)
    matrix = (rng.normal(size=(4000, 1)) + severity + rng.normal(0, 0.7, (4000, 40))).round(1)
    assert of(matrix[:300]).fitting == 2
    matrix[rng.random(matrix.shape).argsort(axis=1) >= 3] = np.nan
    found = of(matrix)
    assert (found.fitting, found.k) == (1, pytest.approx(3))
    assert found.forms["ICC(2,1)"].value == pytest.approx(1 / 1.74, abs=0.02)
    assert found.forms["ICC(3,1)"].value == pytest.approx(1 / 1.49, abs=0.02)


def test_equal_ratings_have_a_reason_in_place_of_a_figure():
    assert all(own.value is None and own.reason for own in of(np.ones((5, 3))).forms.values())


def test_summeval(shared):
    found = howsure.agreement(
        shared / "judges/summeval/humans.csv", question="coherence", level="interval"
    )
    (question,) = found.questions
    expected = [0.559230, 0.572720, 0.630618, 0.791939, 0.800843, 0.836646]
    assert [own.value for own in question.icc.values()] == pytest.approx(expected, abs=1e-6)
    assert question.alpha.value == pytest.approx(0.559, abs=5e-4)


def with_a_ceiling(items, rng):
    return (
        (5.8 + rng.normal(0, 1.2, (items, 1)) + rng.normal(0, 0.7, (items, 3))).round().clip(1, 5)
    )


@pytest.mark.parametrize("gaps", [0, 0.2])
def test_intervals_cover_on_a_scale_with_a_ceiling(gaps):
    rng, held = np.random.default_rng(0), []
    truth = np.corrcoef(with_a_ceiling(400_000, rng).T)[0, 1:].mean()
    for _ in range(200):
        matrix = with_a_ceiling(200, rng)
        item, rater = np.nonzero(rng.random(matrix.shape) >= gaps)
        study = Study.from_codes(item, rater, matrix[item, rater] - 1, 5)
        forms = list(intraclass(replace(study, level="interval")).forms.values())
        held.append([own.low <= truth <= own.high for own in forms[:3]])
    assert np.mean(held, axis=0) == pytest.approx([0.94] * 3, abs=0.045)


def test_the_means_reliability_counts_the_items_with_one_rating():
    rng = np.random.default_rng(0)
    truth = rng.normal(0, 1, 3_000)
    rows = [
        (i, j, round(own + rng.normal(0, 1), 2))
        for i, own in enumerate(truth)
        for j in (range(5) if i % 5 == 0 else [i % 5])
    ]
    means = np.bincount([row[0] for row in rows], [row[2] for row in rows]) / np.tile(
        [5, 1, 1, 1, 1], 600
    )
    found = intraclass(howsure.read(rows).study()).mean
    assert found.low < np.corrcoef(truth, means)[0, 1] ** 2 < found.high


def test_the_interval_allows_for_the_severity_of_a_few_fixed_pairs():
    held = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        score, severity = rng.normal(0, 1, 200), rng.normal(0, 0.6, 8)
        rows = [
            (i, f"r{j}", round(own + severity[j] + rng.normal(0, 0.7), 2))
            for i, own in enumerate(score)
            for j in (i % 4, i % 4 + 4)
        ]
        found = howsure.agreement(rows, level="interval", detail=False).questions[0]
        icc = found.icc[found.icc_form]
        held += icc.low <= 1 / (1 + (0.36 + 0.49) / 2) <= icc.high
    assert held >= 33


def test_raters_who_never_differ_on_a_few_items_leave_some_doubt():
    rows = [(i, who, i % 5 + 1) for i in range(15) for who in "ab"]
    icc = howsure.agreement(rows, level="interval").questions[0].icc["ICC(2,1)"]
    assert icc.low < 0.96 < icc.value
