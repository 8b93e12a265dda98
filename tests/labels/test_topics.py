"""Two teams of three, all 90% accurate, on topics in which a label is not equally common."""

import numpy as np
import pytest

import howsure

LABELS = np.array(["cat", "dog"])
ITEMS = 800


def teams(shares, seed=0, spell=str, shared=10):
    """The judgments, and the truth of the first team's items. All six judge the first few."""
    rng = np.random.default_rng(seed)
    truth = (rng.random(ITEMS) < np.tile(shares, ITEMS // 2)) * 1
    said = LABELS[truth[:, None] ^ (rng.random((ITEMS, 6)) < 0.1)]
    rows = [
        (i, f"w{j}", spell(own))
        for (i, j), own in np.ndenumerate(said)
        if i < shared or j % 2 == i % 2
    ]
    return rows, LABELS[truth[::2]]


@pytest.mark.parametrize("shares", [(0.1, 0.5), (0.05, 0.95), (0, 0.5)])
def test_a_topic_is_not_taken_for_its_teams_habit(shares):
    rows, truth = teams(shares)
    found = howsure.analyze(rows)
    wrong, by_majority = (np.mean(found.labels[n][::2] != truth) for n in ("label", "majority"))
    assert wrong <= by_majority + 0.01
    assert "fitted apart" in howsure.methods(found)


def test_a_lead_who_judges_everything_does_not_hide_the_teams():
    rows, truth = teams((0.1, 0.5))
    found = howsure.analyze(
        [(i, "lead" if who in ("w0", "w1") and i >= 10 else who, own) for i, who, own in rows]
    )
    assert found.fit.by_topic
    assert np.mean(found.labels["label"][::2] != truth) < 0.04


def test_teams_with_like_items_are_fitted_together():
    assert not any(howsure.analyze(teams((0.3, 0.3), n)[0]).fit.by_topic for n in range(10))


@pytest.mark.parametrize(
    ("lazy", "chance"), [(["w2", "w4"], 1), (["w4"], 1), (["w0", "w2", "w4"], 0.6)]
)
def test_a_teams_habits_are_not_taken_for_its_topic(lazy, chance):
    rng = np.random.default_rng(0)
    rows = [
        (i, who, "cat" if who in lazy and rng.random() < chance else own)
        for i, who, own in teams((0.5, 0.5), shared=80)[0]
    ]
    assert not howsure.analyze(rows).fit.by_topic


def test_the_votes_of_an_item_still_add_up_to_its_probability():
    found = howsure.analyze(teams((0.1, 0.5))[0])
    study, (part,) = found.study, found.fit.parts
    for item in 3, 20, 21:
        effects = part.model.effects(np.flatnonzero(study.item == item))
        assert part.model.shares + effects.sum(axis=1) == pytest.approx(part.p[:, item])


def test_each_of_several_choices_has_its_topics():
    rows, truth = teams((0.1, 0.5), spell=lambda own: ["pet", *["dog"] * (own == "dog")])
    found = howsure.analyze(rows)
    assert np.mean((np.array(found.labels["p:dog"][::2]) > 0.5) != (truth == "dog")) < 0.05
