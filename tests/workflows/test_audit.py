from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

import howsure
from howsure import InputError
from howsure.exports.tables import to_bytes
from howsure.exports.writeup import methods
from howsure.labels.audit import clopper_pearson
from howsure.planning.simulate import even_confusion, simulate
from howsure.readers import File


@pytest.fixture(scope="module")
def made():
    """A study in which the whole crowd is wrong about every fourth item."""
    simulation = simulate(400, even_confusion([0.92] * 6, 2), 5)
    truth = simulation.truth ^ (np.arange(400) % 4 == 0)
    study = simulation.study
    return howsure.analyze(study), dict(zip(study.items, map(str, truth), strict=True))


def filled(analysis, truth, rows=100):
    sheet = howsure.audit(analysis).rows
    sheet["label"][:rows] = [truth[item] for item in sheet["item"][:rows]]
    return sheet, howsure.analyze(analysis, gold=File("audit.csv", to_bytes(sheet, "csv")))


def test_the_sheet_is_a_seeded_sample_without_answers(made):
    analysis, _ = made
    rows = howsure.audit(analysis).rows
    assert list(rows) == ["item", "text", "label", "sample"]
    assert (len(set(rows["item"])), set(rows["label"])) == (100, {""})
    assert rows["item"] != sorted(rows["item"], key=int)
    assert howsure.audit(analysis.study, size=30).rows["item"] == rows["item"][:30]
    assert howsure.audit(analysis, seed=1).rows != rows
    assert howsure.audit(analysis, size=10**30).size == 400


def test_gold_items_are_not_drawn_again(made):
    analysis, truth = made
    sheet, audited = filled(analysis, truth)
    second = howsure.audit(audited)
    assert second.population == 300
    assert set(second.rows["item"]).isdisjoint(sheet["item"])
    with pytest.raises(InputError, match="Every item"):
        howsure.audit(analysis, gold=truth)


def test_accuracy_is_that_of_the_fit_without_gold(made):
    analysis, truth = made
    sheet, audited = filled(analysis, truth)
    before = dict(zip(analysis.items["item"], analysis.items["label"], strict=True))
    right = sum(before[item] == truth[item] for item in sheet["item"])
    report = audited.summary.audit
    assert (report.checked, report.right, report.accuracy.value) == (100, right, right / 100)
    assert report.accuracy.low < 0.75 < report.accuracy.high < report.expected
    assert "too sure" in " ".join(report.notes)
    assert "do not take settled for safe" in report.notes[0]
    _, confirmed = filled(analysis, before)
    assert "for safe" not in " ".join(confirmed.summary.audit.notes)
    bins = report.calibration
    assert np.dot(bins["items"], bins["accuracy"]) == pytest.approx(right)
    assert np.dot(bins["items"], bins["p"]) == pytest.approx(100 * report.expected)
    assert f"right on {right} " in methods(audited)


def test_gold_that_was_not_drawn_at_random_measures_nothing(made):
    analysis, truth = made
    result = howsure.analyze(replace(analysis.study, gold=dict(list(truth.items())[:100])))
    assert result.summary.audit is None
    assert any("random sample" in caveat for caveat in result.overview.caveats)


def test_a_partly_filled_sheet_gives_the_worst_case(made):
    _, audited = filled(*made, rows=40)
    report = audited.summary.audit
    assert (report.checked, report.blank) == (40, 60)
    assert f"as few as {report.right} of all 100" in report.notes[0]
    assert "60 more were drawn" in methods(audited)


@pytest.mark.parametrize(("hits", "n"), [(0, 1), (1, 1), (0, 40), (83, 100), (100, 100)])
def test_the_interval_matches_scipy(hits, n):
    interval = clopper_pearson(np.array(hits), np.array(n))
    assert interval == pytest.approx(tuple(binomtest(hits, n).proportion_ci()))


@pytest.mark.parametrize("size", [0, -5, 2.5, float("nan")])
def test_a_bad_size(made, size):
    with pytest.raises(InputError, match="`size`"):
        howsure.audit(made[0], size=size)


def test_gold_for_every_item_measures_the_crowd_and_a_decision_against_it_is_named():
    rows = [(f"i{i}", who, "ab"[(i + (i < 4)) % 2]) for i in range(40) for who in "XYZ"]
    gold = {f"i{i}": "ab"[i % 2] for i in range(40)}
    analysis = howsure.analyze(rows, gold=gold, decisions={"i5": "a", "i6": "a"})
    assert (analysis.summary.audit.right, analysis.summary.audit.checked) == (36, 40)
    assert "On all 40 items" in howsure.methods(analysis)
    said = " ".join(analysis.summary.receipt.sentences())
    assert '1 decision differs from the known answer, and the decision stands: "i5"' in said
