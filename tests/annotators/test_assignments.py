"""Equal annotators whose items differ. Whatever is found against one is the design's doing."""

import numpy as np
import pandas as pd
import pytest

import howsure
from howsure.coefficients.sampling_bias import SCREENED
from howsure.labels.verdicts import UNLIKE
from tests.readers.helpers import table

LABELS = ("cat", "dog", "fox")


def collected(assign, accuracy, items, seed=0, shares=(1 / 3,) * 3, ease=lambda i: 1):
    """`assign(item, ask)` calls `ask(annotator)` for each judgment, and sees the answer."""
    rng, rows, k = np.random.default_rng(seed), [], len(shares)
    for i, truth in enumerate(rng.choice(k, items, p=shares)):

        def ask(j, i=i, truth=truth):
            is_right = rng.random() < 1 / k + (accuracy[j] - 1 / k) * ease(i)
            label = LABELS[truth if is_right else (truth + rng.integers(1, k)) % k]
            rows.append({"item": i, "annotator": f"w{j}", "label": label})
            return label

        assign(i, ask)
    return pd.DataFrame(rows)


def by(who):
    return lambda i, ask: [ask(j) for j in who(i)]


def adjudicated(i, ask):
    if ask(0) != ask(1):
        ask(2)


def test_whoever_screens_the_items_is_not_called_a_guesser():
    def verified(i, ask):
        if ask(0) == "dog":
            ask(1), ask(2)

    frame = collected(verified, [0.93] * 3, 1000, shares=(0.8, 0.2))
    found = howsure.analyze(frame)
    assert found.annotators["verdict_name"] == [UNLIKE, "Reliable", "Reliable"]
    assert SCREENED in found.summary.caveats
    assert SCREENED in howsure.agreement(frame).questions[0].notes


def test_a_random_share_judged_twice_is_no_screening():
    frame = collected(by(lambda i: (0, 1, 2) if i % 5 == 0 else (0,)), [0.4, 0.9, 0.9], 1000)
    found = howsure.analyze(frame)
    assert found.annotators["verdict"][0] == "chance"
    assert SCREENED not in found.summary.caveats


@pytest.mark.parametrize(("accuracy", "excused"), [(0.92, 3), (0.5, 0), (0.34, 0)])
def test_those_who_get_the_hard_items_are_judged_by_the_items_that_they_share(accuracy, excused):
    frame = collected(
        by(lambda i: range(6) if i < 60 else (0, 1, 2) if i < 330 else (3, 4, 5)),
        [0.92] * 3 + [accuracy] * 3,
        600,
        ease=lambda i: 1 if i < 330 else 0.35,
    )
    names = howsure.analyze(frame).annotators["verdict_name"]
    assert names[:3] == ["Reliable"] * 3
    assert names.count(UNLIKE) == excused


def test_a_lead_who_is_paired_with_everyone_does_not_win_the_disputes():
    frame = collected(by(lambda i: (0, 1 + i % 4)), [0.7] + [0.95] * 4, 1000)
    found = howsure.analyze(frame)
    assert set(found.annotators["accuracy"]) == {None}
    assert any("only in pairs" in caveat for caveat in found.summary.caveats)


def test_a_ring_of_three_pairs_tells_who_is_right():
    frame = collected(by(lambda i: (i % 3, (i + 1) % 3)), [0.6, 0.95, 0.95], 1500)
    assert howsure.analyze(frame).annotators["accuracy"] == pytest.approx(
        [0.6, 0.95, 0.95], abs=0.1
    )


@pytest.mark.parametrize(
    ("assign", "accuracy", "ease"),
    [
        (adjudicated, [0.85] * 3, lambda i: 1),
        (
            by(lambda i: (2, 3) if i % 2 else (0, 1 if i < 400 else 4)),
            [0.9] * 4 + [0.5],
            lambda i: 1,
        ),
        (
            by(lambda i: (i % 3 * 2, i % 3 * 2 + 1)),
            [0.9] * 6,
            lambda i: 0.5 if i > 400 and i % 3 == 0 else 1,
        ),
    ],
    ids=["an adjudicator", "a new partner", "a hard batch for one pair"],
)
def test_steady_people_are_seldom_said_to_have_changed(assign, accuracy, ease):
    named = 0
    for seed in range(10):
        frame = collected(assign, accuracy, 800, seed, ease=ease)
        frame["time"] = (pd.Timestamp("2024-01-01") + pd.to_timedelta(frame["item"], "h")).map(str)
        named += any(howsure.analyze(frame).annotators["changed_at"])
    assert named <= 1


@pytest.mark.parametrize("seed", range(5))
def test_a_team_with_easy_items_is_not_taken_for_copies(seed):
    lots = [0] * 100 + [1] * 300 + [2] * 300
    who = by(lambda i: (range(6), (0, 1, 2), (3, 4, 5))[lots[i]])
    frame = collected(who, [0.98] * 6, 700, seed, ease=lambda i: (0.6, 1, 0.75)[lots[i]])
    assert not any(howsure.analyze(frame).annotators["copy_of"])


@pytest.mark.parametrize("seed", range(5))
def test_adjudicators_are_no_opposed_group(seed):
    def escalated(i, ask):
        if ask(0) != ask(1):
            ask(2), ask(3)

    frame = collected(escalated, [0.85] * 4, 700, seed)
    frame["group"] = np.where(frame["annotator"] < "w2", "junior", "senior")
    assert not howsure.analyze(frame).groups.differ


def rated(who, mean, noise, seed):
    rng = np.random.default_rng(seed)
    quality = rng.normal(size=600) + [mean(i) for i in range(600)]
    rows = [
        {"item": i, "annotator": f"w{j}", "label": round(3 + own + rng.normal(0, noise))}
        for i, own in enumerate(quality)
        for j in who(i)
    ]
    frame = pd.DataFrame(rows)
    return frame.assign(label=frame["label"].clip(1, 5)), quality


@pytest.mark.parametrize("seed", range(5))
def test_raters_with_topics_of_their_own_seem_no_more_consistent_for_it(seed):
    frame, quality = rated(
        lambda i: range(3) if i < 30 else [i % 3],
        lambda i: (i >= 30) * (i % 3 - 1) * 0.8,
        1.3,
        seed,
    )
    found = howsure.analyze(frame, level="interval").annotators
    truth = quality.std() / np.hypot(quality.std(), 1.3)
    assert max(found["consistency_low"]) < truth < min(found["consistency_high"])


def test_a_second_look_at_low_ratings_makes_nobody_lenient():
    frame, _ = rated(lambda i: range(3), lambda i: 0, 0.6, 0)
    first = frame.groupby("item")["label"].transform("first")
    found = howsure.analyze(frame[(frame["annotator"] == "w0") | (first <= 2)], level="interval")
    assert "than average" not in found.leads.annotators
    assert SCREENED in found.summary.caveats


@pytest.mark.parametrize("seed", range(3))
def test_the_only_partner_of_a_guesser_may_be_as_good_as_they_are(seed):
    who = by(lambda i: (0, 1) if i % 2 else (2 + i % 3, 5) if i % 4 else (2, 3, 4))
    found = howsure.analyze(collected(who, [1 / 3] + [0.93] * 5, 450, seed))
    _, partner, *others = found.annotators.rows()
    assert partner["accuracy_low"] < 0.93 < partner["accuracy_high"]
    assert "a third person" in partner["reason"]
    assert all(own["verdict"] == "reliable" for own in others)


def test_the_written_votes_keep_a_change_from_one_file_to_the_next(tmp_path):
    rng, files = np.random.default_rng(0), []
    for week in range(8):
        rows = [
            (f"{week}-{i}", who, "xyz"[rng.integers(3) if guesses else truth])
            for i, truth in enumerate(rng.integers(3, size=60))
            for who in ("ana", "ben", "cho", "dan")
            for guesses in [rng.random() < (1 if who == "ben" and week > 5 else 0.15)]
        ]
        files.append(table([("item", "annotator", "label"), *rows], f"week{week}.csv"))
    analysis = howsure.analyze(files)
    howsure.write(analysis, tmp_path)
    again = howsure.analyze(tmp_path / "votes.csv")
    assert again.annotators["changed_at"] == [None, "file 7", None, None]
    assert again.items["p"] == pytest.approx(analysis.items["p"])


def in_two_weeks(vote):
    """Five people judge 300 items a week."""
    weeks = ([(f"{w}-{i}", *own) for i in range(300) for own in enumerate(vote(w))] for w in (0, 1))
    header = "item", "annotator", "label"
    return [table([header, *rows], f"week{n}.csv") for n, rows in enumerate(weeks)]


def test_each_period_has_the_alpha_of_its_own_labels():
    rng = np.random.default_rng(0)

    def vote(week):
        is_toxic = rng.random() < (0.12, 0.5)[week]
        return np.where(is_toxic ^ (rng.random(5) < 0.06), "toxic", "ok")

    files = in_two_weeks(vote)
    alone = [howsure.analyze(own).summary.alpha.value for own in files]
    assert howsure.analyze(files).timeline.periods["alpha"] == pytest.approx(alone, abs=0.005)


@pytest.mark.parametrize("others", [0.8, 0.95])
def test_a_change_that_came_with_harder_items_is_said_to(others):
    rng = np.random.default_rng(0)

    def vote(week):
        right = [0.5, *[others] * 4] if week else 0.95
        label = rng.integers(3) + (rng.random(5) > right) * rng.integers(1, 3, 5)
        return np.array([*"xyz"])[label % 3]

    change = howsure.analyze(in_two_weeks(vote)).annotators["change"][0]
    assert ("may only find these harder" in change) == (others < 0.9)


def test_a_period_of_nearly_one_label_has_no_alpha():
    rng = np.random.default_rng(0)
    files = in_two_weeks(lambda week: np.where(week ^ (rng.random(5) < 0.05), "toxic", "ok"))
    assert howsure.analyze(files).timeline.periods["alpha"] == [None, None]
