"""Experts agree with each other, and are no copies."""

import numpy as np

import howsure

LABELS = "cat", "dog", "fox"


def team(seen_by_novices):
    """Three experts and three novices, each with slips of their own; and the truth."""
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=600)

    def vote(seen, accuracy):
        return LABELS[seen if rng.random() < accuracy else (seen + rng.integers(1, 3)) % 3]

    rows = []
    for item, own in enumerate(truth):
        rows += [(item, f"expert{j}", vote(own, 0.96)) for j in range(3)]
        rows += [
            (item, f"novice{j}", vote(seen_by_novices(item, own, rng), 0.85)) for j in range(3)
        ]
    return rows, {str(item): LABELS[own] for item, own in enumerate(truth)}


def test_novices_who_confuse_two_labels_do_not_make_copies_of_the_experts():
    rows, _ = team(lambda item, truth, rng: min(truth, 1) if rng.random() < 0.85 else truth)
    assert not any(howsure.analyze(rows).annotators["copy_of"])


def test_two_nearly_flawless_experts_are_no_copies_but_a_touched_up_sheet_is():
    rng = np.random.default_rng(1)
    truth = rng.integers(3, size=2000)

    def votes(seen, accuracy):
        slip = rng.integers(1, 3, len(seen)) * (rng.random(len(seen)) > accuracy)
        return (seen + slip) % 3

    def copies(*pair):
        sheets = [*pair, *(votes(truth, 0.85) for _ in range(3))]
        rows = [(i, f"r{j}", LABELS[k]) for j, own in enumerate(sheets) for i, k in enumerate(own)]
        return sum(map(bool, howsure.analyze(rows).annotators["copy_of"]))

    assert copies(votes(truth, 0.998), votes(truth, 0.998)) == 0
    sheet = votes(truth, 0.85)
    assert copies(sheet, votes(sheet, 0.996)) == 1


def test_a_good_sheet_with_one_cell_changed_is_a_copy_however_weak_the_others():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        slips = rng.integers(1, 3, (3, 300)) * (rng.random((3, 300)) > [[0.9], [0.7], [0.7]])
        sheets = ((rng.integers(3, size=300) + slips) % 3)[[0, 1, 2, 0]]
        sheets[3, 0] = (sheets[3, 0] + 1) % 3
        rows = [(i, f"r{j}", LABELS[k]) for (j, i), k in np.ndenumerate(sheets)]
        assert any(howsure.analyze(rows).annotators["copy_of"])


def test_gold_clears_experts_where_some_items_mislead_all_the_novices():
    rows, truth = team(lambda item, truth, rng: (truth + (item % 6 == 0)) % 3)
    assert any(howsure.analyze(rows).annotators["copy_of"])
    assert "nearly repeat" in " ".join(howsure.agreement(rows).questions[0].notes)
    sample = dict(list(truth.items())[:100])
    assert not any(howsure.analyze(rows, gold=sample).annotators["copy_of"])


def test_annotators_who_are_known_to_be_independent_all_count(tmp_path):
    rows, truth = team(lambda item, truth, rng: (truth + (item % 6 == 0)) % 3)

    def right(analysis):
        pairs = zip(analysis.items["item"], analysis.items["label"], strict=True)
        return np.mean([truth[str(item)] == label for item, label in pairs])

    told = howsure.analyze(rows, independent="yes")
    assert not any(told.annotators["copy_of"])
    assert right(told) > right(howsure.analyze(rows)) + 0.05
    notes = howsure.agreement(rows, independent="yes").questions[0].notes
    assert "nearly repeat" not in " ".join(notes)

    howsure.save(rows, independent="yes", out=tmp_path / "study.howsure")
    assert not any(howsure.analyze(tmp_path / "study.howsure").annotators["copy_of"])
    again = howsure.analyze(tmp_path / "study.howsure", independent="no")
    assert any(again.annotators["copy_of"])


def test_random_gold_shows_an_expert_whom_the_novices_hide():
    held = 0
    for seed in range(10):
        rng = np.random.default_rng(seed)
        truth, is_hard = rng.integers(2, size=400), rng.random(400) < 0.3
        right = rng.random((4, 400)) < [[0.96] * 400, *[np.where(is_hard, 0.5, 0.95)] * 3]
        votes = [(i, f"a{j}", "xy"[truth[i] ^ (not own)]) for (j, i), own in np.ndenumerate(right)]
        gold = {i: "xy"[truth[i]] for i in range(100)}
        expert = next(howsure.analyze(votes, gold=gold, gold_sample="random").annotators.rows())
        held += expert["accuracy_low"] <= right[0].mean() <= expert["accuracy_high"]
    assert held >= 7
