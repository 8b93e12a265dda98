"""The array helpers, against plain loops."""

from itertools import combinations

import numpy as np
import pytest

from howsure.stats import arrays


@pytest.mark.parametrize("in_browser", [False, True])
@pytest.mark.parametrize("longest", [1, 4, 60])
def test_sums_go_both_ways_as_a_matrix_does(monkeypatch, in_browser, longest):
    monkeypatch.setattr(arrays, "_IN_BROWSER", in_browser)
    monkeypatch.setattr(arrays, "_BLOCK", 90)
    rng = np.random.default_rng(longest)
    lengths = rng.integers(1, longest + 1, 70)
    members = rng.permutation(np.arange(lengths.sum()) % 11)
    matrix = np.zeros((70, 11))
    np.add.at(matrix, (np.repeat(np.arange(70), lengths), members), 1)
    sums = arrays.Sums(members, lengths)
    of_rows, of_lists = rng.random((3, 3, 11)), rng.random((3, 3, 70))
    assert sums.across(of_rows) == pytest.approx(of_rows @ matrix.T)
    assert sums.across(of_rows, np.multiply) == pytest.approx(np.exp(np.log(of_rows) @ matrix.T))
    assert sums.back(of_lists) == pytest.approx(of_lists @ matrix)


@pytest.mark.parametrize("size", [0, 1, 40])
def test_pairs_within_groups_come_once_each(monkeypatch, size):
    monkeypatch.setattr(arrays, "_PAIRS_AT_ONCE", 7)
    group = np.sort(np.random.default_rng(0).integers(9, size=size))
    found = [pair for own in arrays.pairs_within(group) for pair in zip(*own, strict=True)]
    assert found == [(a, b) for a, b in combinations(range(size), 2) if group[a] == group[b]]


@pytest.mark.parametrize("shift", [-5_000, -299, 0, 298, 5_000])
def test_softmax_is_the_same_however_large_the_logs(shift):
    assert arrays.softmax(np.log([[1.0], [3.0]]) + shift).ravel() == pytest.approx([0.25, 0.75])
