"""Ratings that are written as words or codes."""

import numpy as np
import pytest

import howsure
from howsure.errors import AmbiguousReading
from tests.readers.helpers import PEOPLE, checked_read, long_rows, offers, synthetic, table

FINNISH = ("surkea", "heikko", "kohtalainen", "hyvä", "loistava")


def sheet(said, labels):
    rows = ([f"s{n}", *(labels[k] for k in own)] for n, own in enumerate(said))
    return table([["id", *PEOPLE], *rows])


def rated(labels, n_items=60, seed=0):
    rng, top = np.random.default_rng(seed), len(labels) - 1
    seen = rng.uniform(-0.5, top + 0.5, (n_items, 1)) + rng.normal(0, 0.6, (n_items, 3))
    return np.rint(seen).clip(0, top).astype(int)


@pytest.mark.parametrize(
    "scale",
    [
        ("D", "C-", "C", "C+", "B-", "B", "B+", "A-", "A"),
        ("Reject", "Weak Reject", "Borderline", "Weak Accept", "Accept"),
        ("Strong No Hire", "No Hire", "Lean Hire", "Hire", "Strong Hire"),
        ("Unrelated", "Unlikely", "Possible", "Probable", "Definite"),
        ("Fail", "Borderline", "Pass", "Good", "Excellent"),
        ("No", "Probably no", "Probably yes", "Yes"),
        ("Insuffisant", "Passable", "Bien", "Très bien"),
    ],
)
def test_a_usual_scale_is_known(scale):
    study = checked_read(sheet(rated(scale), scale)).study()
    assert (study.level, study.labels) == ("ordinal", scale)


@pytest.mark.parametrize(
    "scale", [FINNISH, ("A1", "A2", "B1", "B2", "C1", "C2"), ("2", "3", "4A", "4B", "4C", "5")]
)
def test_an_unknown_scale_is_offered_both_ways_up_and_as_names(scale):
    file = sheet(rated(scale), scale)
    readings = offers(file, "may be ratings")
    one_way, named, other_way = (checked_read(file, **own).study() for own in readings)
    ordered = one_way, other_way
    assert {(own.level, own.labels) for own in ordered} == {
        ("ordinal", scale),
        ("ordinal", scale[::-1]),
    }
    assert named.level == "nominal"


def test_questions_with_the_same_words_are_asked_about_together():
    said = np.dstack([rated(FINNISH, 15, seed) for seed in range(6)])
    rows = (
        (f"s{n}", who, *(FINNISH[k] for k in said[n, j]))
        for n in range(15)
        for j, who in enumerate(PEOPLE)
    )
    file = table([("item", "annotator", *(f"laatu_{own}" for own in "abcdef")), *rows])
    readings = (checked_read(file, **own).studies for own in offers(file, "may be ratings"))
    assert [len({(own.level, own.labels) for own in studies}) for studies in readings] == [1] * 3


def test_a_saved_reading_and_another_question_are_not_asked_about(tmp_path):
    said = rated(FINNISH)
    rows = [
        (f"s{n}", PEOPLE[j], FINNISH[k], "ab"[(n + (n % 7 == j)) % 2])
        for (n, j), k in np.ndenumerate(said)
    ]
    header = "item", "annotator", "laatu", "tone"
    assert checked_read(table([header, *rows]), question="tone").study().labels == ("a", "b")
    first = table([header, *rows[:24]], "first.csv")
    howsure.save(first, tmp_path / "s.howsure", label_column=header[2:])
    grown = howsure.read([tmp_path / "s.howsure", table([header, *rows[24:]], "more.csv")])
    assert [own.n_judgments for own in grown.studies] == [180, 180]


def test_a_strong_preference_for_either_side_is_no_letter_grade():
    sides = ("A+", "A", "B", "B+")
    file = sheet(rated(sides, 200), sides)
    orders = [checked_read(file, **own).study().labels for own in offers(file)[1:]]
    assert set(orders) == {sides, sides[::-1]}


def test_no_opinion_is_no_link_of_the_chain():
    said = rated(FINNISH, 100)
    said[::9, 0] = 5
    file = sheet(said, (*FINNISH, "Don't know"))
    assert checked_read(file, **offers(file)[0]).study().labels in (FINNISH, FINNISH[::-1])


@pytest.mark.parametrize("slip", ["anywhere", "to a catch-all", "within pairs"])
def test_categories_are_seldom_asked_about(slip):
    rng, asked = np.random.default_rng(0), 0
    for _ in range(30):
        truth, luck = rng.integers(6, size=(200, 1)), rng.random((200, 3))
        anywhere = rng.integers(6, size=luck.shape)
        usual = {"anywhere": anywhere, "to a catch-all": 0, "within pairs": truth ^ 1}[slip]
        said = np.select([luck < 0.75, luck < 0.95], [truth, usual], anywhere)
        try:
            howsure.read(sheet(said, ("other", "sport", "art", "law", "tax", "war")))
        except AmbiguousReading:
            asked += 1
    assert asked <= 1


def test_percentages_are_offered_as_numbers():
    scale = [f"{n}%" for n in range(0, 101, 10)]
    file = sheet(rated(scale), scale)
    study = checked_read(file, **offers(file, "may be ratings")[0]).study()
    assert (study.level, study.labels) == ("interval", tuple(scale))


@pytest.mark.parametrize(
    "labels",
    [
        ("1 - very good", "2 - good", "3 - fair", "4 - poor"),
        ("1 - never", "2 - sometimes", "3 - occasionally", "4 - often"),
    ],
)
def test_words_do_not_silently_overrule_their_numbers(labels):
    file = table(long_rows(synthetic(labels, n_items=40)))
    by_numbers, by_words = (
        checked_read(file, **own).study().labels for own in offers(file, "numbers")
    )
    assert by_numbers == labels != by_words
