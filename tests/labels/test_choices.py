import csv
import io

import numpy as np
import pytest

import howsure
from howsure.data.results import plain
from howsure.exports.pseudonyms import pseudonymous
from tests.exports.helpers import analysis_files

CHOICES = np.array(["anger", "fear", "joy", "pride"])


def source(ticks):
    return [
        (f"i{i:03}", f"coder{j}", CHOICES[ticks[i, j]].tolist())
        for i, j in np.ndindex(ticks.shape[:2])
    ]


@pytest.fixture(scope="module")
def made():
    rng = np.random.default_rng(0)
    truth = rng.random((200, 4)) < 0.4
    truth[:, 0] |= ~truth.any(axis=1)
    ticks = truth[:, None] ^ (rng.random((200, 5, 4)) < 0.15)
    ticks[..., 0] |= ~ticks.any(axis=2)
    return truth, howsure.analyze(source(ticks))


def test_deciding_each_choice_beats_the_commonest_whole_answer(made):
    truth, analysis = made
    sets = dict(zip(analysis.study.labels, analysis.study.choices, strict=True))
    right, majority = (
        np.mean([sets[k] == set(CHOICES[t]) for k, t in zip(labels, truth, strict=True)])
        for labels in (analysis.labels["label"], analysis.labels["majority"])
    )
    assert right > majority + 0.03
    # The choices and mistakes are independent here, so a model that assumes so must be calibrated.
    plainest = howsure.analyze(analysis, model="dawid-skene")
    assert np.mean(plainest.labels["p"]) == pytest.approx(right, abs=0.05)


def test_soft_labels_and_files_go_by_choice(made):
    truth, analysis = made
    p = np.array([analysis.labels[f"p:{choice}"] for choice in CHOICES]).T
    assert ((p > 0.5) == truth).mean() > 0.93
    file = analysis_files(pseudonymous(analysis))["choices.csv"]
    rows = list(csv.DictReader(io.StringIO(file.decode())))
    chosen = (p > 0.5) | (p == p.max(axis=1, keepdims=True))  # no answer here is empty
    assert [row["label"] == "yes" for row in rows] == chosen.ravel().tolist()


def test_the_label_can_be_a_set_that_nobody_gave():
    pairs = [[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 1, 0]]
    rows = source(np.array([pairs, [[0, 0, 0, 1]] * 3], dtype=bool))
    analysis = howsure.analyze(rows)
    assert analysis.study.choices[analysis.fit.label[0]] == {"anger", "fear", "joy"}
    assert all(analysis.summary.label_counts.values())
    again = howsure.analyze(analysis, model="majority")
    assert plain(again) == plain(howsure.analyze(rows, model="majority"))


def test_votes_scattered_over_choices_still_give_a_label():
    analysis = howsure.analyze(source(np.array([np.eye(4), [[1, 1, 0, 0]] * 4], dtype=bool)))
    row = next(analysis.items.rows())
    assert row["label"] in CHOICES
    assert row["p_low"] <= row["p"] <= min(row["p_high"], 0.5)


def test_every_table_counts_the_choices_that_the_labels_have():
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=(150, 1))
    said = np.where(rng.random((150, 2)) < 0.5, truth, rng.integers(4, size=(150, 2)))
    ticks = np.eye(4, dtype=bool)[said]
    ticks[:10, :, 0] = True
    analysis = howsure.analyze(source(ticks))
    given = np.array([[own in label for own in CHOICES] for label in analysis.labels["label"]])
    p = np.array([analysis.labels[f"p:{choice}"] for choice in CHOICES]).T
    assert (given & (p < 0.5)).any()  # some item has a choice only because it must have one
    assert analysis.summary.by_label["items"] == given.sum(axis=0).tolist()
    assert analysis.overview.balance["items"] == pytest.approx(given.sum(axis=0))
    rows = csv.DictReader(io.StringIO(analysis_files(analysis)["choices.csv"].decode()))
    assert [row["label"] == "yes" for row in rows] == given.ravel().tolist()
    assert (analysis.labels["p"] <= np.where(given, p, 1 - p).min(axis=1) + 1e-12).all()


def test_the_votes_read_back_as_choices_and_a_filter_may_keep_none(made, tmp_path):
    analysis = made[1]
    howsure.write(analysis, tmp_path)
    again = howsure.analyze(tmp_path / "votes.csv")
    assert again.study.choice_names == tuple(CHOICES)
    assert again.labels["p"] == pytest.approx(analysis.labels["p"])
    howsure.write(howsure.analyze(analysis, threshold=0.999999), tmp_path / "none", keep="settled")
    assert len((tmp_path / "none/choices.csv").read_text().splitlines()) == 1
