"""Real studies in plain tables need no question."""

import csv

import pytest

import howsure


@pytest.mark.parametrize("folder", ["crowd", "ratings", "judges"])
def test_every_row_is_a_judgment(shared, folder):
    names = "labels.csv", "humans.csv", "machines.csv"
    paths = [path for path in (shared / folder).rglob("*.csv") if path.name in names]
    assert paths
    for path in paths:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        studies = howsure.read(path).studies
        assert {study.n_judgments for study in studies} == {len(rows)}, path
        people = set().union(*(study.annotators for study in studies))
        assert people == {row["annotator"] for row in rows}, path
