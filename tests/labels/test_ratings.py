from statistics import median_low

import numpy as np
import pytest
from scipy import stats

import howsure
from howsure.labels.ordered import rank_correlation


def ratings(points, *people, items=120):
    """Each of `people` turns an item's place, from 0 to 1, into their own."""
    rng = np.random.default_rng(0)
    return [
        (item, f"r{j}", round((points - 1) * np.clip(rate(place, rng), 0, 1)))
        for item, place in enumerate(rng.random(items))
        for j, rate in enumerate(people)
    ]


def careful(place, rng):
    return place + rng.normal(0, 0.05)


def generous(place, rng):
    return careful(place, rng) + 0.15


def guessing(place, rng):
    return rng.random()


def upside_down(place, rng):
    return 1 - careful(place, rng)


@pytest.mark.parametrize("points", [7, 21, 101])
def test_near_misses_are_not_called_guesses(points):
    rows = ratings(points, careful, careful, careful, generous, guessing, upside_down, items=200)
    *sound, guesser, reverser = howsure.analyze(rows, level="interval").annotators["verdict"]
    assert set(sound) <= {"reliable", "mixed"}
    assert (guesser, reverser) == ("chance", "inverted")


def test_one_reversed_scale_of_three_does_not_condemn_the_others():
    rows = ratings(101, careful, careful, upside_down)
    verdicts = howsure.analyze(rows, level="interval").annotators["verdict"]
    assert verdicts == ["mixed", "mixed", "inverted"]


def test_the_interval_is_fishers():
    study = howsure.read(ratings(5, careful, generous), level="ordinal").study()
    expected = stats.pearsonr(*stats.rankdata(study.label).reshape(-1, 2).T).confidence_interval()
    assert rank_correlation(study)[:, 0] == pytest.approx(expected)


def test_each_item_has_its_median():
    rows = ratings(101, careful, generous, guessing, careful, items=30)[:-1]
    labels = howsure.analyze(rows, level="interval").labels
    expected = [median_low(x for i, _, x in rows if i == item) for item in labels["item"]]
    assert list(map(int, labels["median"])) == expected
