"""One question in two codings, and someone who only settles the others' disputes."""

import random

import pytest

from tests.readers.helpers import (
    PEOPLE,
    WORDS,
    checked_read,
    items_of,
    long_rows,
    long_table,
    offered,
    offers,
    one,
    own_rows,
    synthetic,
    table,
    wide_rows,
)

TEAM = (*PEOPLE, "dan")
ANSWERS = synthetic(n_items=60, people=TEAM)
CODINGS = [("1", "2", "3"), ("schlecht", "mittel", "gut"), ("neg", "neu", "pos")]
LAYOUTS = [
    lambda answers, people: table(long_rows(answers)),
    lambda answers, people: table(wide_rows(answers, people)),
    lambda answers, people: [table(own_rows(answers, who), f"{who}.csv") for who in people],
]


def recoded(coding, where):
    return {key: coding[WORDS.index(own)] if where(*key) else own for key, own in ANSWERS.items()}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("coding", CODINGS)
def test_half_of_a_team_may_have_words_of_their_own(coding, layout):
    source = layout(recoded(coding, lambda _, who: who in TEAM[2:]), TEAM)
    assert offered(source)[0] == {"label": ANSWERS}


@pytest.mark.parametrize("coding", CODINGS[:2])
def test_items_in_another_coding_are_not_pooled_unasked(coding):
    answers = recoded(coding, lambda item, _: item > "s35")
    found = [own["label"] for own in offered(table(long_rows(answers)), "never both")]
    assert {key: own for key, own in ANSWERS.items() if key[0] <= "s35"} in found
    assert found.index(answers) == (2 if coding[0].isdigit() else 0)
    merge = dict(zip(coding, WORDS, strict=True))
    assert one(table(long_rows(answers)), merge=merge) == ANSWERS


def test_abbreviations_are_offered_for_merging():
    answers = recoded(CODINGS[2], lambda item, _: item > "s35")
    assert offered(table(long_rows(answers)), "other ways to write")[0] == {"label": ANSWERS}


@pytest.mark.parametrize(
    "labels",
    [("no", "noise", "speech"), ("N", "Noise", "A", "AFIB"), ("I", "II", "III", "VII", "VIII")],
)
def test_a_label_may_begin_like_another(labels):
    answers = synthetic(labels, 60)
    assert one(table(long_rows(answers)), level="nominal") == answers


def with_third(is_theirs):
    return {
        (item, who): own
        for (item, who), own in ANSWERS.items()
        if who in PEOPLE[:2] or (who == "cho" and is_theirs(item))
    }


@pytest.mark.parametrize("layout", LAYOUTS[1:])
def test_someone_who_judged_only_the_disputes_is_asked_about(layout):
    answers = with_third(lambda item: ANSWERS[item, "ana"] != ANSWERS[item, "ben"])
    source = layout(answers, PEOPLE)
    studies = [checked_read(source, **own).study() for own in offers(source, "others differ")]
    assert [own.annotators for own in studies] == [PEOPLE[:2], PEOPLE]


def test_the_picture_shows_whose_column_is_left_out():
    dataset = checked_read(table(wide_rows(ANSWERS, TEAM)), exclude=["cho"])
    assert dataset.previews[0].left_out == ("cho",)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_someone_who_judged_a_sample_is_one_of_the_team(layout):
    answers = with_third(lambda item: item < "s21")
    assert one(layout(answers, PEOPLE)) == answers


def test_a_part_time_rater_is_no_adjudicator_where_nearly_every_item_is_disputed():
    rng, people = random.Random(0), (*TEAM, "eli")
    answers = {
        (f"s{i}", who): str(min(max(round(own + rng.gauss(0, 1)), 1), 7))
        for i, own in enumerate(rng.gauss(4, 1) for _ in range(400))
        for who in people[: 5 if i < 150 else 4]
    }
    assert one(table(wide_rows(answers, people))) == answers


def test_labels_that_fall_into_families_are_one_coding():
    families = ("joy", "love"), ("anger", "fear")
    each = [synthetic(own, 120, seed=seed) for seed, own in enumerate(families)]
    answers = {key: each[int(key[0][1:]) % 2][key] for key in each[0]}
    assert one(table(long_rows(answers))) == answers


@pytest.mark.parametrize("mark", ["N/A", "NA", "-", "Not applicable"])
def test_a_mark_wherever_another_answer_is_no_may_mean_not_asked(mark):
    gate, target = synthetic(("yes", "no"), 80), synthetic(("race", "sex", "faith"), 80, seed=1)
    asked = {key: own for key, own in target.items() if gate[key] == "yes"}
    file = long_table({"hateful": gate, "target": dict.fromkeys(target, mark) | asked})
    assert offered(file)[0]["target"] == asked


@pytest.mark.parametrize("header", [[("id", "label")], []])
def test_a_file_of_folds_is_not_one_more_person(header):
    answers = synthetic(("1", "2", "3"), 90, PEOPLE[:2])
    folds = [(item, n % 3 + 1) for n, item in enumerate(items_of(answers))]
    files = [table(own_rows(answers, who), f"{who}.csv") for who in PEOPLE[:2]]
    assert {"label": answers} in offered([*files, table([*header, *folds], "folds.csv")])


def test_someone_who_judged_only_the_common_items_is_no_adjudicator():
    people = tuple(f"rater {n}" for n in range(12))
    answers = synthetic(WORDS, 300, people)
    answers = {
        (i, who): own for (i, who), own in answers.items() if i[3:] == "" or who in people[:2]
    }
    assert one(table(wide_rows(answers, people))) == answers
