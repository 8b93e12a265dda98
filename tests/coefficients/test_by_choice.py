from itertools import permutations

import numpy as np
import pytest

import howsure


def test_coincidences_of_choices_against_every_pair():
    rng = np.random.default_rng(0)
    answers = [
        [set(rng.choice(list("abcd"), 2).tolist()) for _ in range(2 + i % 3)] for i in range(40)
    ]
    rows = [
        (i, f"r{j}", ";".join(own)) for i, each in enumerate(answers) for j, own in enumerate(each)
    ]
    table = howsure.agreement(rows, multi_label="yes").questions[0].detail.coincidences.table
    assert table.height == 16
    for a, b, observed in zip(table["label"], table["other"], table["observed"], strict=True):
        met = (
            (a in x & y if a == b else a in x - y and b in y - x) / (len(each) - 1)
            for each in answers
            for x, y in permutations(each, 2)
        )
        assert observed == pytest.approx(sum(met))


def test_annotators_who_agree_stand_together():
    views = np.random.default_rng(0).integers(2, size=(2, 60))
    rows = [(i, f"r{j}", "ab"[views[j % 2, i]]) for i in range(60) for j in range(6)]
    pairs = howsure.agreement(rows).questions[0].detail.pairs.table
    place = dict(
        zip(pairs["annotator"] + pairs["other"], pairs["place"] + pairs["other_place"], strict=True)
    )
    assert sorted(place, key=place.get) == ["r0", "r2", "r4", "r1", "r3", "r5"]
