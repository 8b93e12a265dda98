"""A name never removes what its cells show to be answers, or counts what they show to be none."""

import random

import pytest

from tests.readers.helpers import (
    PEOPLE,
    by_question,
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
    workbook,
)

TONE, TOPIC = synthetic(n_items=40), synthetic(("arts", "sport", "news"), n_items=40, seed=1)
OTHER = synthetic(("open", "closed", "cancelled"), n_items=40, seed=2)
ITEMS = items_of(TONE)


@pytest.mark.parametrize("name", ["Position", "Correct", "Agreement", "Reason for call", "Status"])
def test_a_column_that_annotators_agree_on_is_asked_about(name):
    asked = {"tone": TONE, name: OTHER}
    assert offered(long_table(asked), "despite its name")[0] == asked


def test_bookkeeping_that_nobody_agrees_on_is_left_unasked():
    rng = random.Random(0)
    position = {key: rng.choice(("left", "right")) for key in TONE}
    assert by_question(long_table({"tone": TONE, "Position": position})) == {"tone": TONE}


def test_words_are_no_times():
    asked = {"tone": TONE, "Time": OTHER, "Duration": TOPIC}
    assert by_question(long_table(asked)) == asked


def test_a_grids_question_named_like_a_comment_is_asked_about():
    asked = {"tone": TONE, "topic": TOPIC, "reason": OTHER}
    header = "id", *(f"{q}_{who}" for q in asked for who in PEOPLE)
    rows = ((i, *(own[i, who] for own in asked.values() for who in PEOPLE)) for i in ITEMS)
    assert offered(table([header, *rows]), "despite its name")[0] == asked


def test_measurements_that_never_recur_are_each_a_question():
    rng = random.Random(0)
    sizes = [{item: rng.uniform(10, 99) for item in ITEMS} for _ in range(2)]
    volume, entropy = ({k: f"{own[k[0]] + rng.random():.5f}1" for k in TONE} for own in sizes)
    studies = checked_read(long_table({"volume": volume, "entropy": entropy})).studies
    assert {study.question for study in studies} == {"volume", "entropy"}


@pytest.mark.parametrize(
    "team",
    [
        (*PEOPLE, "Key"),
        (*PEOPLE, "Sum"),
        ("Anna Ruiz", "Ben Ito", "Sarah Gold"),
        ("AB", "JK", "GT"),
    ],
)
def test_a_rater_named_like_something_else_is_asked_about(team):
    answers = synthetic(tuple("12345"), n_items=60, people=team)
    assert {"label": answers} in offered(table(wide_rows(answers, team)), "despite its name")


def test_a_full_name_is_no_answer_key():
    team = ("Anna Ruiz", "Ben Ito", "Sarah Key")
    answers = synthetic(n_items=40, people=team)
    assert one([table(own_rows(answers, who), f"{who}.csv") for who in team]) == answers


@pytest.mark.parametrize("word", ["average", "total"])
def test_the_last_word_of_a_list_is_an_item(word):
    answers = {(f"word{item}x", who): own for (item, who), own in TONE.items()}
    answers |= {(word, who): "neutral" for who in PEOPLE}
    assert one(table(wide_rows(answers))) == answers


@pytest.mark.parametrize("name", ["ben", "ben.1", "Copy of ben"])
def test_a_copied_column_is_asked_about(name):
    header, *rows = wide_rows(TONE)
    file = table([[*header, name], *([*row, row[2]] for row in rows)])
    assert offered(file)[0] == {"label": TONE}


def test_a_header_that_is_also_a_label():
    answers = synthetic(("offensive", "not offensive"), n_items=40)

    def sheet(who):
        rows = ((f"{i}.jpg", answers[i, who], TOPIC[i, who]) for i in ITEMS)
        return table([("image_name", "Offensive", "Target"), *rows], f"{who}.csv")

    assert [*by_question(list(map(sheet, PEOPLE)))] == ["Offensive", "Target"]


def test_sheets_of_numbered_columns_may_be_sessions():
    team = [f"Surgeon {n}" for n in (1, 2, 3)]
    first, second = (wide_rows(synthetic(people=team, seed=seed), team) for seed in (0, 1))
    readings = offers(workbook({"First reading": first, "Second reading": second}))
    assert (readings[0]["layout"], readings[0]["label_column"]) == ("wide", team)


def test_a_column_of_items_is_not_passed_over_for_the_prompts_that_they_share():
    sides = list(zip("XY", PEOPLE, strict=False))
    rows = ((f"{i}{own}", f"p{i}", own, who, TONE[i, who]) for i in ITEMS for own, who in sides)
    readings = offers(table([("item", "prompt", "system", "annotator", "label"), *rows]))
    assert ["item"] in [own["item_column"] for own in readings]


def test_a_coders_mostly_empty_column_is_asked_about_in_any_language():
    def sheet(k, who):
        noted = enumerate(ITEMS[:1] + ITEMS[k + 1 :: 7], k)
        notes = {item: ("nejasné", "těžké", "chyba")[n % 3] for n, item in noted}
        rows = ((i, TONE[i, who], notes.get(i, "")) for i in ITEMS)
        return table([("id", "anotace", "poznámka"), *rows], f"{who}.csv")

    files = [sheet(k, who) for k, who in enumerate(PEOPLE)]
    assert offered(files, "mostly empty")[0] == {"anotace": TONE}


def test_three_who_never_agree_still_answer_the_question():
    answers = {(i, who): "xyz"[(n + k) % 3] for n, i in enumerate(ITEMS[:30])
               for k, who in enumerate(PEOPLE)}  # fmt: skip
    rows = ((*key, own) for key, own in answers.items())
    assert one(table([("item", "annotator", "sentiment"), *rows])) == answers


def test_a_file_under_a_surname_such_as_key_is_asked_about():
    people = "Ngozi Okafor", "Priya Nair", "Alan Key"
    answers = synthetic(people=people)
    files = [table(own_rows(answers, who), f"{who}.csv") for who in people]
    assert offered(files, "known answers")[0] == {"label": answers}
    files[-1] = table(own_rows(answers, people[-1]), "Answer Key.csv")
    assert checked_read(files).study().annotators == people[:2]


def test_one_personal_name_does_not_make_its_neighbour_an_annotator():
    rng = random.Random(0)
    ages = {person: rng.randint(20, 60) for person in range(1, 51)}
    rows = [
        (person, product, told, rng.randint(1, 9), ages[person])
        for person in ages
        for product in "ABC"
        for told in ("before", "after")
    ]
    source = table([("Consumer", "Product", "Told", "Liking", "Age"), *rows])
    assert offers(source)[0]["annotator_column"] == "Consumer"


def test_a_numbered_run_is_not_cut_to_the_length_of_a_grid():
    rng = random.Random(0)
    header = "id", *(f"it{n}" for n in range(1, 9)), "r1", "r2", "r3"
    rows = ((i, *rng.choices("0123", k=8), *(TONE[i, who] for who in PEOPLE)) for i in ITEMS)
    assert checked_read(table([header, *rows])).study().annotators == ("r1", "r2", "r3")


def test_two_digits_may_be_a_question_and_a_judge():
    asked = [synthetic(n_items=40, people="12", seed=n) for n in range(3)]
    header = "id", *(f"J{n}{who}" for n in (1, 2, 3) for who in "12")
    rows = ((i, *(own[i, who] for own in asked for who in "12")) for i in ITEMS)
    assert offered(table([header, *rows]))[0] == dict(zip(("J1", "J2", "J3"), asked, strict=True))


@pytest.mark.parametrize("stem", ["rater", "tone"])
def test_initials_are_no_unit_of_time(stem):
    people = tuple(f"{stem}_{who}" for who in ("kb", "ms", "rb"))
    answers = synthetic("12345", n_items=40, people=people)
    assert one(table(wide_rows(answers, people)), layout="wide") == answers


def test_one_question_named_like_people_does_not_hide_the_others():
    names = "Conflict", "HumanInt", "Econ"
    asked = {q: synthetic("01", 60, ("C1", "C2"), seed=n) for n, q in enumerate(names)}
    header = "id", *(f"{q}_{who}" for q in asked for who in ("C1", "C2"))
    items = items_of(asked["Econ"])
    rows = ((i, *(own[i, who] for own in asked.values() for who in ("C1", "C2"))) for i in items)
    assert offered(table([header, *rows]))[0] == asked


def test_folders_are_the_annotators_where_their_files_hold_different_items():
    answers = synthetic(people=("A1", "A2"))
    files = [
        table(own_rows(answers, who)[:1] + own_rows(answers, who)[n::2], f"{who}/case_{n}.csv")
        for who in ("A1", "A2")
        for n in (1, 2)
    ]
    assert one(files) == answers


def test_a_header_may_name_labels_that_stand_in_another_column():
    rng = random.Random(0)
    votes = [rng.choices("ABC", k=6) for _ in range(30)]
    rows = (
        (f"clip{n}", *map(own.count, "ABC"), max(own, key=own.count)) for n, own in enumerate(votes)
    )
    source = table([("fileName", *"ABC", "top"), *rows])
    assert checked_read(source, layout="counts").study().n_items == 30


def test_everyone_may_be_asked_whether_it_is_correct():
    answers = synthetic(("yes", "no"), n_items=40)
    files = [table(own_rows(answers, who, ("id", "correct")), f"{who}.csv") for who in PEOPLE]
    assert offered(files)[0] == {"correct": answers}


@pytest.mark.parametrize("name", ["response", "answer", "comment", "reference"])
def test_what_each_annotator_meets_once_names_the_items(name):
    answers = synthetic(n_items=40)
    assert one(table(long_rows(answers, (name, "annotator", "label")))) == answers


@pytest.mark.parametrize("name", ["session", "ip"])
def test_a_session_may_be_all_that_says_who_judged(name):
    answers = synthetic(n_items=40, people=("9f3a", "c01d", "77be"))
    assert {"label": answers} in offered(table(long_rows(answers, ("item", name, "label"))))


def test_fixation_crosses_between_the_trials_are_no_items():
    answers, rng = (
        synthetic("fj", n_items=40, people=[f"{n:x}7e" for n in range(20, 30)]),
        random.Random(0),
    )
    rows = [("stimulus", "response", "node_id", "participant")]
    for who in dict.fromkeys(who for _, who in answers):
        for n, item in enumerate(rng.sample(items_of(answers), 40)):
            rows += [("+", "null", f"0.{n}-0", who), (item, answers[item, who], f"0.{n}-1", who)]
    assert offered(table(rows))[0] == {"response": answers}


@pytest.mark.parametrize("name", ["trait", "question", "Merkmalsname"])
def test_each_annotator_may_answer_a_question_of_their_own(name):
    asked = {
        quality: synthetic("12345", 40, [f"{quality}{n}" for n in range(4)], seed)
        for seed, quality in enumerate(["bold", "kind", "old"])
    }
    rows = [(i, who, q, own) for q in asked for (i, who), own in asked[q].items()]
    source = table([("stim_id", "rater", name, "rating"), *rows])
    assert asked in ([by_question(source)] if name == "question" else offered(source))


def test_a_forms_counter_and_status_are_no_questions():
    grade = synthetic("123", n_items=60)
    instance = {(i, who): 1 + (PEOPLE.index(who) + int(i[1:])) % 3 for i, who in grade}
    status = {key: 2 - (n % 17 == 0) for n, key in enumerate(grade)}
    asked = {"repeat_instance": instance, "severity": grade, "chart_review_complete": status}
    assert by_question(long_table(asked)) == {"severity": grade}


def test_negative_codes_beside_a_short_scale_are_asked_about_and_are_no_gold():
    answers = synthetic("012", n_items=60)
    answers |= dict.fromkeys(list(answers)[::15], "-2")
    rows = [(i, who, own, "-1" if i > "s10" else "1") for (i, who), own in answers.items()]
    source = table([("item", "worker", "label", "gold"), *rows])
    assert offers(source, "stands apart")[0] == {"missing": ["-2"]}
    assert len(checked_read(source, missing=["-2"]).study().gold) == 10


@pytest.mark.parametrize(
    "scale", [("1 poor", "2 fair", "3 good", "4 excellent"), ("Bad", "Fair", "Good", "Perfect")]
)
def test_grades_in_words_are_ratings(scale):
    study = checked_read(long_table({"soundness": synthetic(scale, n_items=40)})).study()
    assert (study.level, study.labels) == ("ordinal", scale)


def test_items_without_a_context_keep_their_other_answers():
    grammatical, rating = synthetic(("yes", "no"), n_items=60), synthetic("12345", n_items=15)
    rows = [
        (i, who, f"What came before {i}" * ((i, who) in rating), rating.get((i, who), ""), own)
        for (i, who), own in grammatical.items()
    ]
    source = table([("item", "annotator", "context", "rating", "grammatical"), *rows])
    assert by_question(source) == {"rating": rating, "grammatical": grammatical}


@pytest.mark.parametrize(
    ("labels", "level"),
    [
        (("30 minutes", "1 hour", "2 hours"), "nominal"),
        (("1. 0-9%", "2. 10-50%", "3. 51%"), "ordinal"),
    ],
)
def test_a_number_before_a_unit_is_no_grade(labels, level):
    assert checked_read(long_table({"rating": synthetic(labels, 40)})).study().level == level


@pytest.mark.parametrize("people", [("ann", "bob", "cara"), ("expert", "novice", "trainee")])
def test_a_column_of_labels_does_not_say_who_judged(people):
    rows = wide_rows(answers := synthetic(n_items=40, people=people), people)
    assert one(table([*rows, rows[1], rows[2]])) == answers


def test_rows_that_share_an_id_and_nothing_tells_apart_are_asked_about():
    rows = wide_rows(synthetic(n_items=40))
    again = [
        [item, *labels] for (item, *_), (_, *labels) in zip(rows[1:7], rows[11:], strict=False)
    ]
    sizes = [len(own["label"]) for own in offered(table([*rows, *again]), "may be one item")]
    assert sizes[:2] == [138, 120]


def test_spans_without_a_header_are_not_taken_for_two_questions():
    spans = "1,2,9 2,11,17 3,19,25 5,32,36 6,38,44", "1,2,9 3,11,17 3,19,24 4,27,30 5,32,36 6,38,45"
    rows = [
        [who, *n.split(",")]
        for who, own in zip(PEOPLE, spans * 2, strict=False)
        for n in own.split()
    ]
    assert offers(table(rows), "No header says")


@pytest.mark.parametrize(("labels", "studied"), [("abcde", "P{:02}"), ("12345", "{}")])
def test_the_participants_who_were_coded_are_no_coder(labels, studied):
    coders = [f"Coder {n}" for n in range(1, 5)]
    answers = synthetic(tuple(labels), n_items=60, people=coders)
    header, *rows = wide_rows(answers, coders)
    rows = [[item, studied.format(n // 10 + 1), *own] for n, (item, *own) in enumerate(rows)]
    file = table([["item", "Participant", *header[1:]], *rows])
    assert (offered(file)[0]["label"] if studied == "{}" else one(file)) == answers


def test_an_answer_in_many_words_is_likelier_a_question_than_a_part_of_the_item():
    people = [f"w{n}" for n in range(8)]
    said = ["It states nothing but facts", "It gives the writer's own view", "It is some of each"]
    asked = {"label": synthetic(people=people), "factual": synthetic(said, people=people, seed=1)}
    assert offered(long_table(asked))[0] == asked
