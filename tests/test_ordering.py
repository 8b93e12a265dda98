import pytest

from howsure.ordering import natural


@pytest.mark.parametrize(
    "names",
    [["round 2", "round 10"], ["-2", "-1", "0.25", "0.5", "3", "final"], ["step-9", "step-10"]],
)
def test_numbers_sort_by_value(names):
    assert sorted(names, key=natural, reverse=True) == names[::-1]
