"""Each shortcut is compared with working the figure out afresh."""

from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from howsure.coefficients import alpha, annotators, detail, details, disagreements, summarise
from howsure.data.study import Study
from howsure.stats import arrays
from tests.coefficients.studies import random_study, study_of

seeds = st.integers(0, 10**6)
few = settings(max_examples=12)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio", "masi"])
@few
@given(seeds)
def test_alpha_without_each_annotator(level, seed):
    study = random_study(seed, level)
    table = detail(study).without.table
    assert table.height == (study.n_annotators if study.n_annotators > 2 else 0)
    for row in table.rows():
        rest = study.keep(study.annotator != study.annotators.index(row["annotator"]))
        assert row["alpha"] == pytest.approx(alpha(rest).value, abs=1e-9)


def test_alpha_is_undefined_without_the_only_one_who_differs():
    table = detail(study_of(["aaa", "aaa", "aab"])).without.table
    assert dict(zip(table["annotator"], table["alpha"], strict=True)) == {"0": 0, "1": 0, "2": None}


def test_alpha_without_someone_who_typed_a_wild_number():
    ratings = [[1, 2, 3, 4], [1, 2, 4, 4], [1, 2, 3, 10**10]]
    row = next(detail(study_of(ratings, "interval")).without.table.rows())
    assert row["alpha"] == pytest.approx(alpha(study_of(ratings[:2], "interval")).value)


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
@few
@given(seeds)
def test_merges(level, seed):
    study = random_study(seed, level)
    merges = detail(study).merges
    assert "exploratory" in merges.title and merges.table.height >= 2
    assert merges.table["alpha"] == sorted(merges.table["alpha"], reverse=True)
    for row in merges.table.rows():
        a, b = study.labels.index(row["label"]), study.labels.index(row["other"])
        merged = replace(study, label=np.where(study.label == b, a, study.label))
        assert row["alpha"] == pytest.approx(alpha(merged).value, abs=1e-9)


@few
@given(seeds)
def test_coincidences(seed):
    study = random_study(seed, "nominal")
    expected = np.zeros((study.n_labels, study.n_labels))
    for i in range(study.n_items):
        for a, b in permutations(study.label[study.item == i], 2):
            expected[a, b] += 1 / (study.per_item[i] - 1)
    table = detail(study).coincidences.table
    assert table["observed"] == pytest.approx(expected.ravel())
    apart = np.not_equal(table["label"], table["other"])
    ratio = np.dot(apart, table["observed"]) / np.dot(apart, table["expected"])
    assert 1 - ratio == pytest.approx(alpha(study).value)


@few
@given(seeds)
def test_pairs_are_two_annotator_studies(seed):
    study = random_study(seed, "ordinal")
    rows = {(row["annotator"], row["other"]): row for row in detail(study).pairs.table.rows()}
    for a, b in combinations(range(study.n_annotators), 2):
        pair = summarise(study.keep(np.isin(study.annotator, (a, b))))
        row = rows.pop((study.annotators[a], study.annotators[b]), None)
        assert (row["items"] if row else 0) == pair.compared_items
        if row:
            assert row["agreement"] == pytest.approx(pair.percent_agreement.value)
            assert row["kappa"] == pair.cohen_kappa.value
            assert row["kappa_linear"] == pair.cohen_kappa_linear.value
    assert not rows


@few
@given(seeds)
def test_each_choice_is_a_yes_or_no_question(seed):
    study = random_study(seed, "masi")
    rows = {row["label"]: row for row in detail(study).labels.table.rows()}
    for choice, binary in zip(study.choice_names, study.parts(), strict=True):
        row, expected = rows[choice], alpha(binary)
        found = row["alpha"], row["alpha_low"], row["alpha_high"]
        assert found == pytest.approx((expected.value, expected.low, expected.high))


def test_each_label():
    table = detail(study_of(["aaabc", "aabb.", "aab.."], labels="abcd")).labels.table
    assert table["judgments"] == [7, 4, 1, 0]
    assert table["agreement"] == pytest.approx([6 / 7, 3 / 4, None, None])
    assert table["unanimous_items"] == [2, 1, 0, 0]
    assert table["unanimity"] == pytest.approx([2 / 3, 1 / 2, None, None])


def test_disagreements_say_who_said_what():
    study = replace(study_of(["1153", "1211", "12.."], "interval"), annotators=("A", "B", "C"))
    table = disagreements(replace(study, texts={"1": "a text"}))
    assert table["item"] == ["2", "3", "1"]
    assert [table[name][-1] for name in ("text", "votes", "who")] == [
        "a text",
        "2 (2), 1 (1)",
        "B, C said 2; A said 1",
    ]


def test_a_large_study_is_capped_and_says_so():
    rng = np.random.default_rng(0)
    item = np.repeat(np.arange(2_000), 3)
    annotator = (rng.integers(1_500, size=(2_000, 1)) + np.arange(3)).ravel()
    study = Study.from_codes(item, annotator, rng.integers(130, size=6_000), 130)
    found = detail(study)
    assert found.labels.table["label"][-1] == "(the other 30)"
    assert sum(found.labels.table["judgments"]) == 6_000
    assert found.without.table.height == annotators.MAX_LEFT_OUT
    assert "move alpha the most" in found.without.note
    assert f"the {annotators.MAX_PAIRED} with the most" in found.pairs.note
    assert (
        found.disagreements.table.height == details.MAX_DISAGREEMENTS < disagreements(study).height
    )
    best = next(found.merges.table.rows())
    merged = np.where(study.label == int(best["other"]), int(best["label"]), study.label)
    assert best["alpha"] == pytest.approx(alpha(replace(study, label=merged)).value, abs=1e-10)


def test_a_fine_scale_is_shown_in_ranges():
    table = detail(study_of([range(100), range(100)], "interval")).labels.table
    assert table["label"][:2] == ["0 to 9", "10 to 19"]
    assert table["judgments"] == [20] * 10


def test_small_batches_of_pairs_change_nothing(monkeypatch):
    study = random_study(3, "ratio")
    whole = alpha(study).value, *detail(study).coincidences.table["observed"]
    monkeypatch.setattr(arrays, "_PAIRS_AT_ONCE", 2)
    assert (alpha(study).value, *detail(study).coincidences.table["observed"]) == pytest.approx(
        whole
    )
