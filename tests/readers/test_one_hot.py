"""One answer in a column for each label."""

import pytest

from howsure import InputError
from tests.readers.helpers import PEOPLE, WORDS, by_question, offered, synthetic, table

TONE, TOPIC = synthetic(n_items=40), synthetic(("arts", "news"), n_items=40, seed=1)
LABELS = {"tone": WORDS, "topic": ("arts", "news")}


def cells(answer, labels, marks=("0", "1")):
    return [marks[label == answer] for label in labels]


@pytest.mark.parametrize("marks", [("0", "1"), ("", "x"), ("FALSE", "TRUE"), ("", "1")])
def test_it_is_asked_about_and_offered_first(marks):
    rows = [(*key, *cells(TONE[key], WORDS, marks)) for key in TONE]
    readings = offered(table([("item", "rater", *WORDS), *rows]), "labels of one question")
    assert readings[0] == {"label": TONE}
    assert list(WORDS) in map(list, readings)


def test_two_such_questions_beside_a_plain_one():
    header = [f"{question}_{label}" for question in LABELS for label in LABELS[question]]
    third = synthetic(("calm", "angry", "sad"), n_items=40, seed=2)
    rows = [
        (*key, *cells(TONE[key], WORDS), third[key], *cells(TOPIC[key], LABELS["topic"]))
        for key in TONE
    ]
    source = table([("item", "rater", *header[:3], "emotion", *header[3:]), *rows])
    assert offered(source)[0] == {"tone": TONE, "emotion": third, "topic": TOPIC}


def test_in_a_sheet_for_each_coder():
    files = [
        table(
            [
                ("id", *WORDS),
                *((i, *cells(TONE[i, j], WORDS, ("", "x"))) for i, j in TONE if j == who),
            ],
            f"{who}.csv",
        )
        for who in PEOPLE
    ]
    assert offered(files)[0] == {"label": TONE}


def test_a_sign_stays_with_its_label():
    grades = synthetic(("0", "-1", "-2"), n_items=40)
    rows = [(*key, *cells(grades[key], ("0", "-1", "-2"))) for key in grades]
    source = table([("item", "rater", "abuse.0", "abuse.-1", "abuse.-2"), *rows])
    assert offered(source)[0] == {"abuse": grades}


def test_several_ticks_are_several_choices():
    rows = [("a", "ana", 1, 1), ("a", "ben", 0, 1), ("b", "ana", 0, 0), ("b", "ben", "", "")]
    source = table([("item", "rater", "joy", "fear"), *rows])
    assert by_question(source, layout="long", label_group={"mood": ["joy", "fear"]}) == {
        "mood": {("a", "ana"): "fear + joy", ("a", "ben"): "fear", ("b", "ana"): "(none)"}
    }


def test_columns_that_hold_no_ticks_are_refused():
    source = table([("item", "rater", "a", "b"), *((*key, TONE[key], TOPIC[key]) for key in TONE)])
    with pytest.raises(InputError, match="must hold ticks"):
        by_question(source, layout="long", label_group={"both": ["a", "b"]})
