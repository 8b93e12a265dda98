from types import SimpleNamespace

import numpy as np
import pytest

import howsure
from howsure.labels import models
from howsure.labels.annotators import commonest_mix_ups
from howsure.labels.informedness import Informedness, informedness
from howsure.labels.verdicts import verdicts
from howsure.planning.simulate import even_confusion, simulate
from tests.benchmarks.verdicts import trial


@pytest.mark.parametrize(
    ("accuracy", "informed", "verdict"),
    [
        ((0.80, 0.92), (0.55, 0.9), "reliable"),
        ((0.74, 0.92), (0.55, 0.9), "mixed"),
        ((0.58, 0.70), (0.15, 0.4), "mixed"),
        ((0.60, 0.99), (0.30, 1.0), "too_little_data"),
        ((0.20, 0.80), (-0.6, 0.6), "too_little_data"),
        ((0.44, 0.56), (-0.1, 0.1), "chance"),
        ((0.10, 0.30), (-0.8, -0.4), "inverted"),
        ((0.93, 0.97), (-0.1, 0.1), "chance"),  # always the common label
        ((0.03, 0.07), (-0.1, 0.1), "chance"),  # always the rare one
        ((0.93, 0.97), (-0.7, 0.7), "too_little_data"),  # met too few rare items to tell
    ],
)
def test_the_verdict_follows_from_the_intervals(accuracy, informed, verdict):
    skills = SimpleNamespace(accuracy_low=np.array(accuracy[:1]), accuracy_high=accuracy[1])
    assert verdicts(skills, Informedness(None, *np.array(informed)), 2).tolist() == [verdict]


@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.9, 0.1), (0.25,) * 4])
def test_each_kind_of_annotator_is_recognised(shares):
    *good, middling, guesser, constant, shifted = trial(shares, seed=0, items=1500)
    assert {row["verdict"] for row in good} == {"reliable"}
    assert middling["verdict"] == "mixed"
    assert (guesser["verdict"], constant["verdict"]) == ("chance", "chance")
    assert shifted["verdict"] == "inverted"
    assert constant["same_answer"] == "0"
    assert {row["same_answer"] for row in [*good, middling, guesser, shifted]} == {None}


def test_a_good_annotator_on_very_lopsided_labels_has_no_habit():
    study = simulate(2000, even_confusion([0.995] * 5, 2), 3, (0.98, 0.02)).study
    assert howsure.analyze(study).annotators["same_answer"] == [None] * 5


def test_six_judgments_earn_no_verdict():
    study = simulate(300, even_confusion([0.85] * 6, 2), 4).study
    sixth = np.flatnonzero(study.annotator == 0)[6]
    few = study.keep((study.annotator != 0) | (np.arange(study.n_judgments) < sixth))
    assert howsure.analyze(few).annotators["verdict"][0] == "too_little_data"


def test_informedness_is_a_least_squares_slope():
    study = simulate(200, even_confusion([0.9, 0.8, 0.7, 0.4], 3), 3, (0.6, 0.3, 0.1)).study
    fit = models.fit(study)
    for j, value in enumerate(informedness(study, fit, fit.skills).value):
        theirs = study.annotator == j
        y = np.eye(3)[study.label[theirs]]
        q = np.tile(fit.shares + 1 / 200, (200, 1))
        for i, other, vote in np.column_stack([study.item, study.annotator, study.label])[~theirs]:
            q[i] *= even_confusion(fit.skills.accuracy[other], 3)[0, :, vote]
        q = q[study.item[theirs]]
        q /= q.sum(axis=1, keepdims=True)
        design = np.column_stack([q.ravel(), np.tile(np.eye(3), (len(q), 1))])
        assert value == pytest.approx(min(np.linalg.lstsq(design, y.ravel())[0][0], 1))


def test_the_commonest_mix_up_is_the_largest_wrong_cell():
    confusion = even_confusion([0.9] * 5, 3)
    confusion[0, 2] = [0.0, 0.6, 0.4]
    made = simulate(300, confusion, 5)
    worst = commonest_mix_ups(made.study, np.eye(3)[made.truth].T)
    said = made.study.label[made.study.annotator == 0][made.truth == 2]
    assert (worst.truth[0], worst.vote[0]) == (2, 1)
    assert (worst.times[0], worst.out_of[0]) == ((said == 1).sum(), len(said))


def test_a_few_stray_labels_do_not_lower_the_bar():
    rng = np.random.default_rng(0)
    said = (rng.integers(2, size=(800, 1)) + (rng.random((800, 5)) > 0.74)) % 2
    rows = [(f"i{i}", f"a{j}", "xy"[k]) for (i, j), k in np.ndenumerate(said)]
    slips = [(*row[:2], slip) for row, slip in zip(rows, ("unsure", "z"), strict=False)]
    for study in rows, slips + rows[2:]:
        assert set(howsure.analyze(study).annotators["verdict"]) == {"mixed"}
