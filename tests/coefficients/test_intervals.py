import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from howsure.coefficients import alpha, detail, summarise
from howsure.data.results import plain
from tests.coefficients.populations import Design, Population, coverage, even
from tests.coefficients.studies import study_of


@pytest.mark.parametrize(
    ("population", "design"),
    [
        (Population("guessing", even(2), 0.4), Design(30, 2)),
        (Population("unclear", even(3), 0.7), Design(30, 4, gaps=0.35)),
        (Population("noise", even(5), 0.6, "ordinal"), Design(40, 3)),
        (Population("guessing", even(5), 0.6, "interval"), Design(200, 2)),
    ],
)
def test_coverage_with_balanced_labels(population, design):
    assert 0.92 <= coverage(population, design, 2_000) <= 0.97


@pytest.mark.parametrize(
    ("population", "design"),
    [
        (Population("guessing", even(2), 0.97), Design(30, 2)),
        (Population("guessing", (0.95, 0.05), 0.7), Design(30, 2)),
        (Population("unclear", (0.9, 0.1), 0.3), Design(30, 8)),
    ],
)
def test_coverage_where_a_jackknife_alone_fails(population, design):
    assert coverage(population, design, 1_000) >= 0.9


def test_thirty_items_without_disagreement_do_not_prove_perfection():
    few, many = (alpha(study_of(["ab" * n] * 2)) for n in (15, 1_500))
    assert (few.value, few.high, many.value) == (1, 1, 1)
    assert 0.6 < few.low < 0.8 < 0.99 < many.low < 1
    assert (few.verdict, many.verdict) == ("tentative", "reliable")


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_standard_error_is_that_of_the_plain_jackknife(level):
    study = Population("noise", even(5), 0.6, level).draw(Design(200, 3), np.random.default_rng(0))
    left_out = [alpha(study.keep(study.item != i)).value for i in range(study.n_items)]
    assert alpha(study).se == pytest.approx(np.sqrt(199 * np.var(left_out)), rel=0.01)


@settings(max_examples=250)
@given(
    st.lists(st.text("012.", min_size=1, max_size=6), min_size=1, max_size=4).filter(
        lambda rows: "".join(rows).strip(".")
    ),
    st.sampled_from(["nominal", "ordinal", "interval", "ratio"]),
)
def test_any_tiny_study_gives_an_interval_with_width_or_a_reason(ratings, level):
    study = study_of(ratings, level)
    found = summarise(study)
    for coefficient in vars(found).values():
        if getattr(coefficient, "low", None) is not None:
            assert coefficient.low <= coefficient.value <= coefficient.high <= 1
            assert coefficient.high - coefficient.low > 0.01
            assert np.isfinite([coefficient.low, coefficient.se]).all()
        elif hasattr(coefficient, "reason"):
            assert coefficient.reason
    for section in vars(detail(study)).values():
        json.dumps(section.table, allow_nan=False)
    assert "nan" not in json.dumps(plain(found)).split()
