"""Synthetic tables with the clutter that published data sets have."""

import random

import pytest

from tests.readers.helpers import (
    PEOPLE,
    WORDS,
    by_question,
    checked_read,
    items_of,
    long_rows,
    offered,
    offers,
    one,
    skipped,
    synthetic,
    table,
    text_of,
    wide_rows,
)

TONE = synthetic(n_items=40)
SCORES = synthetic(tuple("12345"), n_items=40, seed=2)
ITEMS = items_of(TONE)


@pytest.mark.parametrize(
    ("answers", "footer"),
    [
        (SCORES, [["Gjennomsnitt", "2,63", "3", "2,8"]]),
        (SCORES, [["Proportion relevant", 0.47, 0.57, 0.5], ["Overall index", 0.51]]),
        (SCORES, [["", 118, 121, 109]]),
        (TONE, [[], ["Correct (n)", 35, 29, 31], ["Correct (%)", "87.5%", "72.5%", "77.5%"]]),
    ],
)
def test_figures_under_a_table_are_no_item_whatever_their_name(answers, footer):
    file = table([*wide_rows(answers), *footer])
    assert one(file) == answers
    assert skipped(checked_read(file))["a footer"] == sum(map(bool, footer))


@pytest.mark.parametrize("last", [("2.5", "3.5", "2.5"), ("6", "7", "6"), ("2.25", "3", "4")])
def test_an_unusual_last_item_is_no_footer(last):
    answers = SCORES | {("zebra", who): own for who, own in zip(PEOPLE, last, strict=True)}
    assert one(table(wide_rows(answers))) == answers


def test_a_column_beside_numbered_ones_is_asked_about_in_any_language():
    people = ("arvioija_1", "arvioija_2")
    answers = synthetic(n_items=40, people=(*people, "ennuste"))
    readings = offered(table(wide_rows(answers, (*people, "ennuste"))), "not named like")
    assert readings[0] == {"label": {key: own for key, own in answers.items() if key[1] in people}}


@pytest.mark.parametrize(
    "header",
    [
        ("Reviewer A", "Reviewer A vote", "Reviewer B", "Reviewer B vote"),
        ("annotator_G1", "tone_G1", "annotator_G2", "tone_G2"),
        ("coder.x", "tone.x", "coder.y", "tone.y"),
        ("Rater_1", "Overall_1", "Rater_2", "Overall_2"),
    ],
)
def test_names_beside_answers_say_who_gave_them(header):
    rng = random.Random(0)
    pairs = {item: rng.sample(PEOPLE, 2) for item in ITEMS}
    rows = [(item, a, TONE[item, a], b, TONE[item, b]) for item, (a, b) in pairs.items()]
    assert one(table([("id", *header), *rows])) == {
        (item, who): TONE[item, who] for item in ITEMS for who in pairs[item]
    }


def test_what_was_played_to_a_listener_is_no_answer():
    rng, played = random.Random(0), ("reference", "anchor", "codec")
    answers = {
        (f"trial{n} / {what}", f"{who * 7919:x}"): str(90 - 30 * k + rng.randrange(10))
        for who in range(1, 9)
        for n in range(6)
        for k, what in enumerate(played)
    }
    header = "session_uuid", "trial_id", "rating_stimulus", "rating_score"
    rows = ((who, *item.split(" / "), score) for (item, who), score in answers.items())
    assert offered(table([header, *rows]))[0] == {"rating_score": answers}


def test_a_table_that_names_nobody_is_asked_about_unless_it_is_plain():
    rows = [(item, TONE[item, who], SCORES[item, who]) for item, who in TONE]
    assert checked_read(table([("item", "tone"), *(row[:2] for row in rows)])).study().anonymous
    first = offers(table([("item", "tone", "clarity"), *rows]), "No column says who")[0]
    assert first["label_column"] == ["tone", "clarity"]


def rescaled(name):
    rows = (
        (*key, own, (int(own) - 3) / (1.3 + PEOPLE.index(key[1]))) for key, own in SCORES.items()
    )
    return table([("item", "annotator", "rating", name), *rows])


def test_a_rating_in_other_units_is_no_second_question():
    assert by_question(rescaled("normalized_rating")) == {"rating": SCORES}
    assert offered(rescaled("adjusted_rating"), "worked out from")[0] == {"rating": SCORES}


def test_a_sparse_second_version_is_asked_about():
    rows = ((*key, own, own * (key[0] < "s09")) for key, own in SCORES.items())
    file = table([("Filename", "Rater", "Rating", "original Rating"), *rows])
    assert offered(file, "another version")[0] == {"Rating": SCORES}


def test_a_forms_status_is_no_question():
    header, *rows = long_rows(SCORES, ("record_id", "rater", "grade"))
    file = table([(*header, "reading_complete"), *((*row, 2) for row in rows)])
    assert by_question(file) == {"grade": SCORES}


def test_a_plain_answer_column_beside_worker_ids():
    assert one(table(long_rows(TONE, ("uID", "WorkerID", "Answer")))) == TONE


def test_votes_joined_by_hashes():
    labels = ("Yes", "No", "In the middle, neither yes nor no")
    answers = synthetic(labels, n_items=40)
    rows = ((item, "#".join(answers[item, who] for who in PEOPLE)) for item in ITEMS)
    study = checked_read(table([("id", "judgements"), *rows])).study()
    assert study.label_counts == {own: [*answers.values()].count(own) for own in labels}


def test_counts_beside_their_total_and_their_winner_are_offered_first():
    counts = [[sum(TONE[item, who] == own for who in PEOPLE) for own in WORDS] for item in ITEMS]
    rows = ((3, *own, own.index(max(own)), text_of(n)) for n, own in enumerate(counts))
    first = offers(table([("count", *WORDS, "class", "tweet"), *rows]))[0]
    assert (first["layout"], first["label_column"]) == ("counts", [*WORDS])


def test_rayyans_decisions():
    def note(item):
        said = ", ".join(f'"{who}"=>"{TONE[item, who]}"' for who in PEOPLE)
        return f"RAYYAN-INCLUSION: {{{said}}} | RAYYAN-LABELS: trial"

    rows = [(item, text_of(item), 2020, note(item)) for item in ITEMS]
    file = table([("key", "title", "year", "notes"), *rows, ("s99", "Not screened", 2021, "")])
    study = checked_read(file).study()
    assert (one(file), study.unlabelled) == (TONE, ("s99",))
    assert study.texts["s01"] == text_of("s01")


def test_grades_with_words_are_ratings_by_their_name_and_otherwise_asked_about():
    words = {"1": "1: reject", "2": "2: weak", "3": "3: fair", "4": "4: good", "5": "5: accept"}
    near = {(i, who): str(min(n % 5 + 1 + (n + k) % 3 // 2, 5)) for n, i in enumerate(ITEMS)
            for k, who in enumerate(PEOPLE)}  # fmt: skip
    graded = {key: words[own] for key, own in near.items()}
    study = checked_read(table(long_rows(graded, ("item", "reviewer", "rating")))).study()
    assert (study.level, study.labels) == ("ordinal", (*words.values(),))
    assert offers(table(long_rows(graded)), "may be ratings") == [
        {"level": "ordinal"},
        {"level": "nominal"},
    ]
    unordered = {key: words[own] for key, own in SCORES.items()}
    assert checked_read(table(long_rows(unordered))).study().level == "nominal"


def test_a_word_among_ratings_does_not_make_them_names():
    odd = SCORES | {(item, "ana"): "cannot say" for item in ITEMS[:4]}
    file = table(long_rows(odd, ("item", "annotator", "rating")))
    first, second = offers(file, '"cannot say" no answer')
    assert checked_read(file, **first).study().level == "interval"
    assert one(file, **first) == {key: own for key, own in odd.items() if own != "cannot say"}
    assert one(file, **second) == odd


@pytest.mark.parametrize(
    ("team", "suspect"),
    [
        (("human_1", "human_2", "gpt4o_score", "claude_score"), "claude_score"),
        (("GPT-4", "Gemini", "Claude"), "Claude"),
        (("ana", "ben", "AI"), "AI"),
        (("Anna", "Ben", "gpt-4o", "Claude"), None),
        (("JK", "TL", "AI"), None),
    ],
)
def test_a_models_namesake_is_asked_about_where_no_person_is_named_alike(team, suspect):
    file = table(long_rows(synthetic(people=team)))
    if suspect is None:
        assert team[-1] in checked_read(file).study().annotators
        return
    readings = offers(file, "may be a model")
    machines = [checked_read(file, **own).receipt.machines for own in readings]
    assert [suspect in own for own in machines] == [True, False]
