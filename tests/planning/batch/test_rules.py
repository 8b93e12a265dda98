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
    with pytest.raises(howsure.InputError, match="`threshold`"):
        howsure.next_batch(judgments=1, unlabelled=["a"], items_only=True, threshold=95)


def test_half_a_surrogate_pair_reaches_label_studio():
    batch = howsure.next_batch(judgments=1, unlabelled={"a": "cut \ud83d"}, items_only=True)
    assert json.loads(batch_file(batch, "label-studio"))[0]["data"]["text"] == "cut \ud83d"


def test_items_near_escalation_leave_their_places_to_the_others():
    rows = list(zip(STUDY.item, STUDY.annotator, STUDY.label, strict=True))
    rows += [(f"nearly full {item}", name, name % 3) for item in range(5) for name in range(4)]
    options = {"items_only": True, "escalate_after": 5, "settle_after": 5}
    assert howsure.next_batch(rows, judgments=2 * 205, **options).rows.height == 2 * 205


def test_poor_judgments_are_pointed_out_by_their_gain_since_repeats_follow_them():
    study = simulate(200, even_confusion([0.95] * 12, 3), 7).study
    batch = howsure.next_batch(study, judgments=205, items_only=True, settle_after=9)
    poor = sum(gain < 0.01 for gain in batch.rows["gain"])
    assert batch.rows["gain"][-1] > 0.01
    assert any(f"the {poor} judgments with a gain below 0.01" in note for note in batch.notes)


def test_work_goes_only_to_people_and_under_the_name_that_they_have():
    rows = [
        (f"i{i}", f"coder{j}", "xyz"[k])
        for i, j, k in zip(STUDY.item, STUDY.annotator, STUDY.label, strict=True)
    ]
    rows += [(f"i{i}", "unnamed 1", "x") for i in range(5)]
    assert "unnamed 1" not in howsure.next_batch(rows, judgments=300).rows["annotator"]
    batch = howsure.next_batch(rows, judgments=30, available=["Coder1", "coder2"])
    assert set(batch.rows["annotator"]) == {"coder1", "coder2"}
