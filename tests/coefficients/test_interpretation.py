import pytest

import howsure
from howsure.coefficients import summarise
from howsure.coefficients.interpretation import read_alpha
from howsure.data.results import Estimate
from tests.coefficients.studies import study_of


@pytest.mark.parametrize(
    ("estimate", "verdict", "words"),
    [
        (Estimate(0.9, 0.8, 0.95), "reliable", "whole interval reaches 0.800"),
        (Estimate(0.85, 0.7, 0.95), "tentative", "may or may not reach 0.800"),
        (Estimate(0.73, 0.7, 0.76), "tentative", "falls short of 0.800"),
        (Estimate(0.85, 0.6, 0.95), "inconclusive", "too wide to judge"),
        (Estimate(0.6, 0.5, 0.7), "inconclusive", "whether it reaches 0.667"),
        (Estimate(0.5, 0.4, 0.6), "unreliable", "whole interval is below 0.667"),
        (Estimate(0.0), "inconclusive", "one item"),
    ],
)
def test_the_verdict_respects_the_interval(estimate, verdict, words):
    found, reading = read_alpha(estimate, "ordinal")
    assert found == verdict
    assert words in reading and "(ordinal)" in reading


@pytest.mark.parametrize(
    ("ratings", "words"),
    [
        (["ab" * 20, "ba" * 19 + "ab"], "wrong way round"),
        (["ab", "ab"], "Nobody disagreed"),
        (["abab", "aab."], "leaves out 1 item with only one judgment"),
        (["123", "122"], "read as names"),
        (["a.", ".b"], "second annotator"),
        (["a" * 5_000 + "b", "a" * 5_001], "agree 99.98% of the time"),
    ],
)
def test_explanations(ratings, words):
    assert words in " ".join(summarise(study_of(ratings)).notes)


def test_ratings_crowded_on_part_of_a_scale_are_explained():
    found = summarise(study_of(["4545" * 5, "4455" * 5], "ordinal", labels="12345"))
    assert '100% are "4" or "5"' in " ".join(found.notes)


def test_an_ordinary_study_gets_no_warning():
    (note,) = summarise(study_of(["aaabb" * 10, "aabbb" * 10])).notes
    assert "agree 80% of the time, and chance alone would give 49%" in note


def test_single_judgments_that_move_fleiss_kappa_are_named():
    pairs = [(i, who, "ab"[(i + (i < 10 and who == "y")) % 2]) for i in range(100) for who in "xy"]
    (part,) = howsure.agreement([*pairs, *((i, "x", "a") for i in range(100, 900))]).questions
    without = howsure.agreement(pairs).questions[0].fleiss_kappa.value
    assert f"Without those, Fleiss' kappa is {without:.3f}" in " ".join(part.notes)
