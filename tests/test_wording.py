import pytest

from howsure.wording import (
    between,
    count,
    figure,
    listed,
    percent,
    precise_percent,
    probability,
    stated,
)


@pytest.mark.parametrize("p", [0.995, 0.9951, 0.999999, 1.0, 0.0, 1e-9, 0.005])
def test_rounding_never_claims_certainty(p):
    assert percent(p) in ("over 99%", "under 1%")
    assert probability(p) in ("over 0.99", "under 0.01")


def test_ordinary_figures():
    assert (percent(0.9949), probability(0.942), stated(0.9995)) == ("99%", "0.94", "99.95%")
    assert (count(1, "item"), count(1200, "item")) == ("1 item", "1,200 items")
    assert [listed("abc"[:n]) for n in (1, 2, 3)] == ["a", "a and b", "a, b and c"]


def test_a_figure_short_of_one_never_reads_as_one():
    assert [figure(x) for x in (1, 0.99996, 0.9994, -1e-9)] == [
        "1.000",
        "0.99996",
        "0.999",
        "0.000",
    ]
    assert [precise_percent(x) for x in (1, 0.9996, 0.5)] == ["100.0%", "99.96%", "50.0%"]


def test_an_interval_may_reach_the_ends_but_not_lie_there():
    assert between(0, 1) == "between 0% and 100%"
    assert between(0.999, 1) == "between over 99% and 100%"
