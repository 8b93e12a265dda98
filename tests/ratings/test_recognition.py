"""Which questions are ratings, which are choices, and which only the user can tell."""

import numpy as np
import pytest

import howsure
from howsure.readers import File

AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def table(labels, column="label", ordered=True, lenient=0):
    rng, k = np.random.default_rng(0), len(labels)
    truth = rng.integers(k, size=(150, 1))
    near = (truth + rng.normal(0, 0.5, (150, 3)).round() + [0, 0, lenient]).clip(0, k - 1)
    anywhere = np.where(rng.random((150, 3)) < 0.7, truth, rng.integers(k, size=(150, 3)))
    said = (near if ordered else anywhere).astype(int)
    rows = "".join(f"i{i},w{j},{labels[x]}\n" for (i, j), x in np.ndenumerate(said))
    return File("t.csv", f"item,annotator,{column}\n{rows}".encode())


@pytest.mark.parametrize(
    ("file", "is_rating"),
    [
        (table("12345", "rating"), True),
        (table(["0.5", "1.5", "2.5"]), True),
        (table(AGREE), True),
        (table(["never", "rarely", "sometimes", "often", "always"]), True),
        (table(["low", "medium", "high"]), True),
        (table(["none", "mild", "moderate", "severe"]), True),
        (table(["negative", "neutral", "positive"]), False),
        (table(["cat", "dog", "fox"], "rating"), False),
        (table("01", "score"), False),
        (table("12345", ordered=False), False),
    ],
)
def test_plain_cases_are_not_asked_about(file, is_rating):
    study = howsure.read(file).study()
    assert (study.level != "nominal", study.undecided) == (is_rating, False)


@pytest.mark.parametrize("scale", [AGREE, ["Low", "Medium", "High"], ["easy", "medium", "hard"]])
def test_a_worded_scale_is_put_in_order(scale):
    assert list(howsure.read(table(scale)).study().labels) == scale


@pytest.mark.parametrize(("column", "undecided"), [("relevance", True), ("topic", False)])
def test_a_degree_that_is_hardly_disputed_is_not_taken_for_names(column, undecided):
    slips = {(0, 0): 1, (1, 1): 0, (2, 2): 0}
    rows = [
        {"item": f"i{i}", "annotator": f"w{j}", column: slips.get((i, j), i % 3)}
        for i, j in np.ndindex(30, 3)
    ]
    assert howsure.read(rows).study().undecided == undecided


def test_whole_numbers_that_could_be_either_get_both_alphas_and_no_verdict():
    file = table("12345", lenient=1)
    analysis = howsure.analyze(file)
    alpha, told = (
        analysis.summary.alpha,
        {level: howsure.analyze(file, level=level) for level in ("nominal", "interval")},
    )
    assert alpha.verdict == "undecided"
    assert alpha.value == told["nominal"].summary.alpha.value
    assert alpha.as_rating.value == told["interval"].summary.alpha.value
    assert all(
        f"{x:.3f}" in howsure.methods(analysis) for x in (alpha.value, alpha.as_rating.value)
    )
    assert told["interval"].annotators["verdict"][2] == "reliable"
    assert told["nominal"].annotators["verdict"][2] not in ("reliable", "too_little_data")
    assert analysis.annotators["verdict_name"][2] == "Depends on the scale"


def test_classes_that_look_ordered_are_not_taken_for_ratings(shared):
    study = howsure.read(shared / "crowd/full/dog/labels.csv").study()
    assert (study.level, study.undecided) == ("nominal", True)


@pytest.mark.parametrize(("points", "noise"), [(80, 0.9), (6, 2.0)])
def test_a_few_numbers_that_seldom_match_are_not_taken_for_names(points, noise):
    rng = np.random.default_rng(1)
    seen = rng.normal(size=(8, 1)) + rng.normal(0, noise, (8, 4))
    said = np.interp(seen, (seen.min(), seen.max()), (1, points)).round().astype(int)
    rows = [(f"i{i}", f"w{j}", x) for (i, j), x in np.ndenumerate(said)]
    assert howsure.analyze(rows).summary.alpha.verdict == "undecided"


def test_a_harsh_rater_does_not_hide_the_order():
    rng = np.random.default_rng(0)
    said = rng.integers(5, 8, (60, 1)) + rng.normal(0, 0.4, (60, 4)).round() - [0, 0, 0, 4]
    rows = "".join(f"i{i},w{j},{x:.0f}\n" for (i, j), x in np.ndenumerate(said))
    found = howsure.analyze(File("t.csv", f"item,annotator,label\n{rows}".encode()))
    assert found.study.undecided
    assert found.annotators["verdict_name"][3] == "Depends on the scale"


@pytest.mark.parametrize(
    "spelling",
    [
        "{0} - {1}",
        "{0}: {1}",
        "{0}-{1}",
        "{0}. {1}",
        "{1} ({0})",
        "{0} stars",
        "{0}/5",
        "Grade {0}",
    ],
)
def test_grades_are_scored_by_their_own_numbers(spelling):
    points = {2: "thin", 3: "so so", 5: "rich"}
    plain = howsure.analyze(table(list(points), "rating"))
    file = table([spelling.format(*own) for own in points.items()], "rating")
    assert howsure.analyze(file).labels["score"] == pytest.approx(plain.labels["score"])
    assert howsure.analyze(file, level="interval").summary.alpha.value == plain.summary.alpha.value


def test_a_far_grade_may_be_no_answer():
    with pytest.raises(howsure.AmbiguousReading, match="stands apart"):
        howsure.read(table(["1 - thin", "2 - fair", "3 - rich", "9 - cannot tell"], "rating"))


@pytest.mark.parametrize("used", [slice(1, 5), slice(2, 5), slice(0, 3), slice(0, 4)])
def test_an_end_of_the_scale_that_nobody_chose_shifts_no_mean(used):
    worded = howsure.analyze(table(AGREE[used]))
    assert list(worded.study.labels) == AGREE
    assert worded.labels["mean"] == howsure.analyze(table("12345"[used], "rating")).labels["mean"]
    assert "Nobody chose" in " ".join(worded.summary.receipt.sentences())


@pytest.mark.parametrize(
    "scale",
    [
        ["Slightly satisfied", "Moderately satisfied", "Very satisfied"],
        ["Disagree", "Somewhat agree", "Agree", "Strongly agree"],
    ],
)
def test_a_scale_with_unequal_sides_gains_no_points(scale):
    assert list(howsure.read(table(scale)).study().labels) == scale


@pytest.mark.parametrize(
    "scale", [AGREE, ["bad", "fair", "good"], ["negative", "neutral", "positive"]]
)
def test_known_words_need_no_order_once_said_to_be_ordinal(scale):
    assert list(howsure.read(table(scale), level="ordinal").study().labels) == scale


def first_offer(file):
    with pytest.raises(howsure.AmbiguousReading) as question:
        howsure.read(file)
    return howsure.read(file, **question.value.readings[0].keywords).study()


@pytest.mark.parametrize(
    ("scale", "odd"),
    [
        (AGREE, "Don't know"),
        (AGREE, "Weiß nicht"),
        ([f"{n} - {word}" for n, word in enumerate(AGREE, 1)], "6 - Don't know"),
        (["1 - poor", "2 - fair", "3 - good"], "0 - Not applicable"),
        ([*"12345"], "8"),
        ([str(n) for n in range(0, 101, 10)], "-1"),
    ],
)
def test_an_answer_that_is_no_point_of_the_scale_is_asked_about(scale, odd):
    study = first_offer(table([*scale, odd], "rating"))
    assert (list(study.labels), study.level != "nominal") == (scale, True)


@pytest.mark.parametrize(
    "scale",
    [
        [*"123456789"],
        ["1 - no", "2 - not sure", "3 - yes"],
        ["1 - cannot understand", "2 - very unsure", "3 - sure"],
        ["0%", "25%", "50%", "100%"],
        ["0", "1", "2", "3+"],
        ["★", "★★", "★★★"],
    ],
)
def test_these_are_whole_scales(scale):
    study = howsure.read(table(scale, "rating")).study()
    assert (list(study.labels), study.level != "nominal") == (scale, True)


def test_an_inner_point_that_nobody_chose_leaves_the_middle_in_place():
    scale = [*AGREE[:2], "Somewhat disagree", "Neutral", "Somewhat agree", *AGREE[3:]]
    assert list(howsure.read(table(scale[:2] + scale[3:])).study().labels) == scale


def test_someone_who_rates_on_another_scale_is_asked_about():
    rows = [
        {"item": i, "annotator": who, "rating": (i % 5 + 1) * (20 if who == "ben" else 1)}
        for i in range(40)
        for who in ("ana", "ben", "cho")
    ]
    assert first_offer(rows).annotators == ("ana", "cho")


def test_two_names_for_the_middle_are_one_point():
    study = first_offer(table([*AGREE, "Neither agree nor disagree"]))
    assert (study.level, study.n_labels, study.n_judgments) == ("ordinal", 5, 450)


@pytest.mark.parametrize("order", [["0", "1/2", "1"], ["3", "3+", "4"], ["1:00", "1:30", "2:00"]])
def test_labels_in_a_given_order_never_share_a_value(order):
    ranks = howsure.analyze(table("123", "rating")).labels["mean"]
    assert howsure.analyze(table(order), order=order).labels["mean"] == ranks
