from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from howsure import InputError, analyze, next_batch
from howsure.labels.models.confusions import confusions
from howsure.planning.batch.gain import freshness, information_gain
from howsure.planning.simulate import even_confusion, simulate
from howsure.readers import File

TEAM = even_confusion([0.95, 0.9, 0.85, 0.8, 0.75, 0.34], 3)
NEW_ITEMS = [f"new-{n}" for n in range(60)]


@pytest.fixture(scope="module")
def analysis():
    return analyze(simulate(400, TEAM, per_item=3).study)


def pairs(batch):
    return list(zip(batch.rows["item"], batch.rows["annotator"], strict=True))


def judgments(study):
    codes = zip(study.item, study.annotator, study.label, strict=True)
    return [(study.items[i], study.annotators[j], study.labels[k]) for i, j, k in codes]


def with_status(analysis, status):
    return {row["item"] for row in analysis.items.rows() if row["status"] == status}


def groups(given):
    """How many sets of annotators share no item with one another."""
    items, people = (np.unique(names, return_inverse=True)[1] for names in zip(*given, strict=True))
    has = coo_array((np.ones(len(items)), (people, items)))
    return connected_components(has @ has.T)[0]


def test_the_best_of_all_pairs_comes_first(analysis):
    study, fit = analysis.study, analysis.fit
    gains = np.array([information_gain(fit.p, one) for one in confusions(study, fit.p, range(6))])
    gains[study.annotator, study.item] = 0
    gains *= freshness(study.per_item)
    batch = next_batch(analysis, judgments=30)
    person, item = (
        study.annotators.index(batch.rows["annotator"][0]),
        study.items.index(batch.rows["item"][0]),
    )
    assert gains[person, item] == gains.max() == pytest.approx(batch.rows["gain"][0], abs=1e-6)
    assert batch.rows["gain"] == sorted(batch.rows["gain"], reverse=True)
    assert "5" not in batch.rows["annotator"]  # the guesser


@pytest.mark.parametrize("size", [1, 40, 5000])
def test_nobody_gets_an_item_twice_and_only_open_items_are_served(analysis, size):
    given = pairs(next_batch(analysis, judgments=size))
    assert len(set(given)) == len(given) > 0
    assert set(given).isdisjoint(row[:2] for row in judgments(analysis.study))
    assert {item for item, _ in given} <= with_status(analysis, "open")


def test_capacity_and_availability(analysis):
    batch = next_batch(analysis, judgments=50, available=["1", "3"], capacity=7)
    assert Counter(batch.rows["annotator"]) == {"1": 7, "3": 7}
    assert "14 of the 50" in batch.notes[0]
    assert "capacity" in batch.notes[0]


def test_a_batch_piles_on_no_item_and_no_person(analysis):
    batch = next_batch(analysis, judgments=60)
    assert batch.rows.height == 60
    assert max(Counter(batch.rows["item"]).values()) <= 2
    assert max(Counter(batch.rows["annotator"]).values()) <= 15


def test_one_person_takes_more_when_the_others_have_seen_everything():
    study = simulate(300, TEAM[2:5], per_item=3).study
    study = study.keep((study.annotator > 0) | (study.item < 60))
    batch = next_batch(study, judgments=30, threshold=0.99)
    assert Counter(batch.rows["annotator"]) == {"0": 30}


def test_an_items_only_list_repeats_an_item_only_when_it_must(analysis):
    open_items = with_status(analysis, "open")
    rows = next_batch(analysis, judgments=len(open_items) + 5, items_only=True).rows
    assert list(rows) == ["item", "gain", "text"]
    assert set(rows["item"][:-5]) == open_items
    assert rows["gain"][:-5] == sorted(rows["gain"][:-5], reverse=True)


def test_an_item_on_which_people_truly_differ_stops_leading_the_list():
    made = simulate(300, even_confusion([0.8] * 60, 2), per_item=2)
    rows = judgments(made.study) + [("torn", str(j), str(j % 2)) for j in range(60)]
    assert "torn" not in next_batch(rows, judgments=50, items_only=True).rows["item"]


def test_settling_rules_decide_what_is_served(analysis):
    usual = next_batch(analysis, judgments=1).status
    assert next_batch(analysis, judgments=1, threshold=0.7).status["open"] < usual["open"]
    assert next_batch(analysis, judgments=1, settle_after=4).status["open"] == 400


def test_escalation_hands_items_to_an_expert_and_is_never_overshot(analysis):
    handed = next_batch(analysis, judgments=50, escalate_after=3)
    assert handed.rows.height == 0
    assert set(handed.expert["item"]) == with_status(analysis, "open")
    one_more = next_batch(analysis, judgments=5000, escalate_after=4)
    assert set(Counter(one_more.rows["item"]).values()) == {1}


def test_gold_items_are_not_served(analysis):
    gold = dict.fromkeys(sorted(with_status(analysis, "open"))[:10], "0")
    batch = next_batch(replace(analysis.study, gold=gold), judgments=5000)
    assert batch.status["gold"] == 10
    assert gold.keys().isdisjoint(batch.rows["item"])


def test_expected_wrong_and_savings(analysis):
    batch = next_batch(analysis, judgments=10, cost=0.1, redundancy=5)
    settled = [row["p"] for row in analysis.items.rows() if row["status"] == "settled"]
    assert batch.expected_wrong == pytest.approx(len(settled) - sum(settled), abs=0.01)
    assert batch.savings.judgments == 2 * len(settled) > 0
    assert batch.savings.money == pytest.approx(0.2 * len(settled))


def test_unlabelled_items_come_with_their_text(analysis):
    listed = File("todo.csv", b"id,text\nnew-1,Oh good\nnew-2,Thanks\n7,Judged already\n")
    batch = next_batch(analysis, judgments=20, unlabelled=listed)
    texts = dict(zip(batch.rows["item"], batch.rows["text"], strict=True))
    assert batch.status["unlabelled"] == 2
    assert (texts["new-1"], texts["new-2"]) == ("Oh good", "Thanks")


@pytest.mark.parametrize("threshold", [0.95, 0.501])
def test_a_newcomer_overlaps_with_the_team(threshold):
    study = simulate(200, even_confusion([0.97] * 4, 2), per_item=3).study
    team = [*study.annotators, "new"]
    batch = next_batch(
        study, judgments=50, available=team, unlabelled=NEW_ITEMS, threshold=threshold
    )
    seen_by_team = {*study.items, *(item for item, name in pairs(batch) if name != "new")}
    assert sum(name == "new" and item in seen_by_team for item, name in pairs(batch)) >= 5
    assert batch.workload["newcomer"] == [name == "new" for name in batch.workload["annotator"]]
    assert any("check the spelling" in note for note in batch.notes)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("people", "size"), [(3, 30), (12, 18), (12, 120)])
def test_a_first_batch_is_random_even_and_links_everyone(people, size, seed):
    names = [f"person {n}" for n in range(people)]
    batch = next_batch(judgments=size, available=names, unlabelled=NEW_ITEMS, seed=seed)
    loads = Counter(batch.rows["annotator"])
    assert len(set(pairs(batch))) == size
    assert set(Counter(batch.rows["item"]).values()) == {3}
    assert len(loads) == people
    assert max(loads.values()) - min(loads.values()) <= 1
    assert groups(pairs(batch)) == 1
    assert set(batch.rows["gain"]) == {None}
    assert not batch.warm_up.ready


def test_warm_up_links_people_who_worked_alone_and_ends_with_the_answers():
    rng = np.random.default_rng(0)
    alone = [(f"item {i}", f"person {i % 5}", rng.choice(["a", "b"])) for i in range(100)]
    batch = next_batch(alone, judgments=100)
    assert set(pairs(batch)).isdisjoint(row[:2] for row in alone)
    assert groups(pairs(batch) + [row[:2] for row in alone]) == 1
    assert pairs(batch) != pairs(next_batch(alone, judgments=100, seed=1))
    first = {item: label for item, _, label in alone}
    answers = [(i, who, first[i] if rng.random() < 0.8 else "a") for i, who in pairs(batch)]
    assert next_batch(alone + answers, judgments=10).warm_up is None


def test_it_says_when_a_batch_cannot_link_everyone():
    batch = next_batch(judgments=6, available=list("abcdef"), capacity=1, unlabelled=NEW_ITEMS)
    assert any("2 groups" in note for note in batch.notes)


def test_warnings_come_only_where_they_matter(analysis):
    small, large = (" ".join(next_batch(analysis, judgments=n).notes) for n in (10, 300))
    assert "dilutes" in large
    assert "dilutes" not in small
    assert "biased" in small


def test_the_order_of_rows_changes_nothing(analysis):
    rows = judgments(analysis.study)
    forward = next_batch(rows, judgments=80, unlabelled=NEW_ITEMS)
    assert forward == next_batch(rows[::-1], judgments=80, unlabelled=NEW_ITEMS[::-1])


def test_a_large_crowd_gets_a_full_batch_by_the_same_rules():
    accuracies = np.random.default_rng(0).uniform(0.5, 0.9, 300)
    study = simulate(3000, even_confusion(accuracies, 3), per_item=2).study
    given = pairs(next_batch(study, judgments=1000, capacity=4))
    assert len(set(given) - {row[:2] for row in judgments(study)}) == 1000
    assert max(Counter(name for _, name in given).values()) == 4


def test_one_stranger_does_not_hand_the_batch_to_passers_by(analysis):
    rows = judgments(analysis.study) + [(str(n), f"passer-by {n}", "0") for n in range(100)]
    everyone = {name for _, name, _ in rows} | {"new"}
    names = next_batch(rows, judgments=40, available=everyone).rows["annotator"]
    assert "new" in names
    assert sum(name in analysis.study.annotators for name in names) >= 20


def test_a_file_without_names_gets_a_list_of_its_split_items(analysis):
    study = analysis.study
    nameless = replace(study, annotators=(), annotator=np.full_like(study.annotator, -1))
    rows = next_batch(nameless, judgments=20).rows
    assert "annotator" not in rows
    with pytest.raises(InputError, match="who judged what"):
        next_batch(nameless, judgments=20, available=["someone"])
    assert all(study.votes[:, study.items.index(item)].max() < 3 for item in rows["item"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"judgments": 0}, "`judgments`"),
        ({"judgments": 10**9}, "`judgments`"),
        ({"capacity": -1}, "`capacity`"),
        ({"cost": float("inf")}, "`cost`"),
        ({"available": []}, "names nobody"),
        ({"threshold": 95}, "`threshold`"),
        ({"items_only": True, "capacity": 5}, "items-only"),
        ({"source": None}, "`unlabelled`"),
        ({"source": None, "unlabelled": ["a"]}, "`available`"),
    ],
)
def test_bad_options_are_named(analysis, options, words):
    with pytest.raises(InputError, match=words):
        next_batch(**{"source": analysis, "judgments": 10} | options)
