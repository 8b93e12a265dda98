import json

import pytest

import howsure
from howsure.exports.batch import batch_file
from howsure.planning.simulate import even_confusion, simulate

STUDY = simulate(200, even_confusion([0.95, *[0.7] * 11], 3), 2).study


def test_a_batch_settles_items_as_its_analysis_did():
    analysis = howsure.analyze(STUDY, threshold=0.7)
    assert howsure.next_batch(analysis, judgments=5).status == analysis.summary.status
    stricter = howsure.next_batch(analysis, judgments=5, threshold=0.99)
    assert stricter.status["settled"] < analysis.summary.status["settled"]


def test_asking_for_too_many_piles_them_on_nobody():
    batch = howsure.next_batch(STUDY, judgments=100_000)
    assert max(batch.workload["judgments"]) <= 1.5 * batch.rows.height / 12 + 1


def test_new_items_are_named_as_the_readers_would():
    batch = howsure.next_batch(STUDY, judgments=5, unlabelled=[" 1", 2.0, "new"])
    assert batch.status["unlabelled"] == 1


def test_a_first_batch_checks_its_rules_too():
    with pytest.raises(howsure.InputError, match="--threshold"):
        howsure.next_batch(judgments=1, unlabelled=["a"], items_only=True, threshold=95)


def test_half_a_surrogate_pair_reaches_label_studio():
    batch = howsure.next_batch(judgments=1, unlabelled={"a": "cut \ud83d"}, items_only=True)
    assert json.loads(batch_file(batch, "label-studio"))[0]["data"]["text"] == "cut \ud83d"
