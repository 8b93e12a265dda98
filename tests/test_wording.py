import pytest

from howsure.wording import count, listed, percent, probability, stated


@pytest.mark.parametrize("p", [0.995, 0.9951, 0.999999, 1.0, 0.0, 1e-9, 0.005])
def test_rounding_never_claims_certainty(p):
    assert percent(p) in ("over 99%", "under 1%")
    assert probability(p) in ("over 0.99", "under 0.01")


def test_ordinary_figures():
    assert (percent(0.9949), probability(0.942), stated(0.9995)) == ("99%", "0.94", "99.95%")
    assert (count(1, "item"), count(1200, "item")) == ("1 item", "1,200 items")
    assert [listed("abc"[:n]) for n in (1, 2, 3)] == ["a", "a and b", "a, b and c"]
