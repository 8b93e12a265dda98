from types import SimpleNamespace

import numpy as np
import pytest

import howsure
from howsure.labels import models
from howsure.labels.annotators import commonest_mix_ups
from howsure.labels.verdicts import verdicts
from howsure.planning.simulate import even_confusion, simulate
from tests.benchmarks.crowd import given_gold
from tests.benchmarks.verdicts import trial


def test_the_verdict_follows_from_the_interval():
    expected = {
        (0.55, 0.9): "reliable",
        (0.42, 0.78): "mixed",
        (0.48, 0.84): "too_little_data",  # may well be good
        (0.15, 0.4): "mixed",
        (0.49, 0.98): "too_little_data",  # seems better than the one who is reliable
        (0.1, 0.8): "too_little_data",
        (-0.6, 0.6): "too_little_data",
        (-0.1, 0.1): "chance",
        (-0.8, -0.4): "inverted",
    }
    low, high = np.transpose(list(expected))
    skills = SimpleNamespace(
        informedness=(low + high) / 2, informedness_low=low, informedness_high=high
    )
    assert verdicts(skills).tolist() == list(expected.values())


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


def test_with_two_known_labels_informedness_is_youdens_j():
    confusion = [[[0.98, 0.02], [0.4, 0.6]], [[0.7, 0.3], [0.1, 0.9]], [[0.9, 0.1], [0.9, 0.1]]]
    made = simulate(3000, np.array(confusion), 3, (0.85, 0.15))
    said = made.study.label.reshape(-1, 3)
    skills = models.fit(given_gold(made.study, made.truth, range(3000))[0]).skills
    youden = said[made.truth == 1].mean(axis=0) - said[made.truth == 0].mean(axis=0)
    se = np.sqrt(sum(own.var(axis=0) / len(own) for k in (0, 1) for own in [said[made.truth == k]]))
    assert skills.informedness == pytest.approx(youden, abs=0.002)
    assert skills.informedness_high - skills.informedness_low == pytest.approx(3.92 * se, rel=0.1)


def test_the_commonest_mix_up_is_the_largest_wrong_cell():
    confusion = even_confusion([0.9] * 5, 3)
    confusion[0, 2] = [0.0, 0.6, 0.4]
    made = simulate(300, confusion, 5)
    worst = commonest_mix_ups(made.study, made.truth, np.ones(len(made.truth)))
    said = made.study.label[made.study.annotator == 0][made.truth == 2]
    assert (worst.truth[0], worst.vote[0]) == (2, 1)
    assert (worst.times[0], worst.out_of[0]) == ((said == 1).sum(), len(said))


def test_a_flawless_annotator_is_not_accused_of_missing_a_rare_label():
    made = simulate(2000, even_confusion([1.0, 0.85, 0.85, 0.85, 0.85], 2), 5, (0.9, 0.1))
    people = howsure.analyze(made.study).annotators.rows()
    assert {own["annotator"] for own in people if own["confusion"]} == set("1234")


def test_the_items_of_a_mix_up_are_counted_whole():
    made = simulate(300, even_confusion([0.7] * 3, 3), 3)
    sure, unsure = (commonest_mix_ups(made.study, made.truth, np.full(300, p)) for p in (1, 0.6))
    assert np.array_equal([unsure.times, unsure.out_of], [sure.times, sure.out_of])


def test_a_team_of_five_with_few_items_is_not_told_to_add_a_third_person():
    crowd = even_confusion([0.95] * 5, 3)
    studies = (simulate(20, crowd, 5, seed=seed).study for seed in range(10))
    people = [own for study in studies for own in howsure.analyze(study).annotators.rows()]
    assert any(own["accuracy_high"] == 1 for own in people)
    assert not any("third person" in own["reason"] for own in people)


def test_a_few_stray_labels_do_not_lower_the_bar():
    rng = np.random.default_rng(0)
    said = (rng.integers(2, size=(800, 1)) + (rng.random((800, 5)) > 0.74)) % 2
    rows = [(f"i{i}", f"a{j}", "xy"[k]) for (i, j), k in np.ndenumerate(said)]
    slips = [(*row[:2], slip) for row, slip in zip(rows, ("unsure", "z"), strict=False)]
    for study in rows, slips + rows[2:]:
        assert set(howsure.analyze(study).annotators["verdict"]) == {"mixed"}
