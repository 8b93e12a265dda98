"""The library as a whole."""

import inspect

import numpy as np
import pandas as pd
import pytest

import howsure
from howsure.planning.batch.report import savings
from tests.project.helpers import RELEASED, filled, read_csv
from tests.readers import helpers as files

VOTES = RELEASED / "votes.csv"
FUNCTIONS = [name for name in howsure.__all__ if inspect.isfunction(getattr(howsure, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_documented(name):
    function = getattr(howsure, name)
    assert [
        own for own in inspect.signature(function).parameters if f" {own}: " not in function.__doc__
    ] == []


def test_errors_name_keywords():
    with pytest.raises(howsure.InputError, match=r"^`settle_after` must be"):
        howsure.analyze(VOTES, settle_after=0)
    with pytest.raises(howsure.InputError, match=r'no column "--odd" for `item_column`'):
        howsure.read(VOTES, item_column="--odd")


@pytest.mark.parametrize(
    ("option", "got", "expected"),
    [
        ("settle_after", 0, "a whole number from 1"),
        ("threshold", "high", "above 0 and below 1"),
        ("model", "best", "one of auto"),
        ("gold_sample", "some", "one of random, picked"),
    ],
)
def test_a_refused_setting_is_named(option, got, expected):
    with pytest.raises(howsure.InvalidOption) as refusal:
        howsure.analyze(VOTES, **{option: got})
    assert (refusal.value.option, refusal.value.got) == (option, got)
    assert refusal.value.expected.startswith(expected)


def test_tables_join_back_onto_a_frame_with_integer_ids():
    frame = pd.read_csv(VOTES)
    for column in "item", "annotator":
        frame[column] = frame[column].str.extract(r"(\d+)").astype(int)
    analysis = howsure.analyze(frame)
    tables = {
        "item": [analysis.labels, howsure.audit(frame, size=180).rows],
        "annotator": [analysis.annotators],
    }
    for key, table in ((name, own) for name in tables for own in tables[name]):
        assert len(frame.merge(pd.DataFrame(table), on=key)) == len(frame)
    assert set(howsure.next_batch(analysis, judgments=9).rows["item"]) <= set(frame["item"])
    assert howsure.item(analysis, 1).votes.height == (frame["item"] == 1).sum()
    assert analysis.probabilities.shape == (180, 3)
    assert [
        analysis.study.labels[k] for k in analysis.probabilities.argmax(axis=1)
    ] == analysis.labels["label"]


def test_each_question_has_its_own_level(cli, tmp_path):
    tone, depth = (files.synthetic(tuple("123"), seed=seed) for seed in (1, 2))
    file = files.table(
        [("item", "annotator", "tone", "depth"), *((*k, v, depth[k]) for k, v in tone.items())]
    )
    levels = howsure.agreement(file, only_for={"depth": {"level": "ordinal"}}).table["level"]
    assert levels == ["nominal", "ordinal"]
    (tmp_path / file.name).write_bytes(file.data)
    assert (
        "ordinal"
        in cli("agreement", tmp_path / file.name, "--only-for", "depth --level ordinal").stdout
    )


def test_nobody_gets_back_what_they_skipped(tmp_path):
    sheet = tmp_path / "batch.csv"
    howsure.write(howsure.next_batch(VOTES, judgments=40, available=["annotator-03"]), sheet)
    skipped = {row["item"] for row in read_csv(filled(sheet, "neutral", 3))[3:]}
    again = howsure.next_batch([VOTES, sheet], judgments=200, available=["annotator-03"])
    assert skipped
    assert skipped.isdisjoint(again.rows["item"])


def test_an_items_only_batch_leaves_the_others_their_names(tmp_path):
    sheet = tmp_path / "batch.csv"
    howsure.write(howsure.next_batch(VOTES, judgments=30, items_only=True), sheet)
    study = howsure.read([VOTES, filled(sheet, "neutral")]).study()
    assert study.n_judgments == 1_065
    assert set(howsure.read(VOTES).study().annotators) < set(study.annotators)


def test_the_baseline_of_savings_does_not_rise_with_spending():
    settled = np.arange(100) < 80
    found = [savings(np.where(settled, 2, most), settled, None, None) for most in (3, 4, 5)]
    assert [(own.redundancy, own.judgments) for own in found] == [(3, 80), (3, 60), (3, 40)]


def test_advice_keeps_to_the_fewest_annotators():
    asked = {"items": 500, "accuracy": 0.97, "cost": 1, "sims": 100, "min_annotators": 4}
    plan = howsure.plan(**asked, target_accuracy=0.9)
    assert plan.curves["per_item"][plan.choice] == 4
    assert "does not buy 4 judgments" in howsure.plan(**asked, budget=1_500).recommendation
