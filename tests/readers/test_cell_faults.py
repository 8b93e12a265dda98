"""What coders and their spreadsheets do to the cells of a sound study."""

import random
from itertools import pairwise

import pytest

import howsure
from tests.readers.helpers import (
    PEOPLE,
    WORDS,
    checked_read,
    items_of,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    table,
    wide_rows,
)


def careful(labels, people=PEOPLE, seed=0):
    """Mistakes go to a neighbour."""
    rng, answers = random.Random(seed), {}
    for n in range(120):
        truth = rng.randrange(len(labels))
        for who in people:
            k = truth + rng.choice([-1, 1, *[0] * 12])
            answers[f"s{n:03}", who] = labels[min(max(k, 0), len(labels) - 1)]
    return answers


NAMES, RATINGS = careful(WORDS), careful("12345")
ITEMS = items_of(NAMES)
SOME = [(item, PEOPLE[n % 3]) for n, item in enumerate(ITEMS[::4])]


def bens(answers, change):
    """`change` takes his column to another."""
    column = change([answers[item, "ben"] for item in ITEMS])
    new = answers | {(item, "ben"): own for item, own in zip(ITEMS, column, strict=True)}
    return {key: own for key, own in new.items() if own}


def files(answers):
    return [table(own_rows(answers, who), f"{who}.csv") for who in PEOPLE]


@pytest.mark.parametrize("write", [files, lambda answers: table(wide_rows(answers))])
@pytest.mark.parametrize("answers", [NAMES, RATINGS])
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda own: [*own[:50], *own[51:], ""],
            '"ben" may have slipped by a row, from about item "s0',
        ),
        (lambda own: [own[0], *own[:-1]], '"ben" may have slipped'),
        (lambda own: own[:70] + [min(own)] * 50, "a default that was left standing"),
        (lambda own: [n * (n != min(own)) for n in own], "an empty cell may mean that"),
    ],
)
def test_a_fault_in_one_column_is_named(change, cause, answers, write):
    source = write(bens(answers, change))
    assert sorted(offers(source, cause), key=str) == [{"exclude": ["ben"]}, {"include": ["ben"]}]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda own: own[:70] + [min(own)] * 50, "a default that was left standing"),
        (lambda own: [n * (n != min(own)) for n in own], "an empty cell may mean that"),
    ],
)
def test_defaults_and_blanks_are_found_in_a_long_table(change, cause):
    assert {"exclude": ["ben"]} in offers(table(long_rows(bens(NAMES, change))), cause)


@pytest.mark.parametrize("seed", range(20))
def test_a_guesser_and_a_latecomer_are_no_faults_of_the_sheet(seed):
    rng = random.Random(seed)
    answers = bens(careful(WORDS, seed=seed), lambda own: rng.choices(WORDS, k=len(own)))
    answers = {key: own for key, own in answers.items() if key[1] != "cho" or key[0] > "s040"}
    assert one(table(wide_rows(answers))) == answers


@pytest.mark.parametrize(
    ("answers", "code"),
    [(RATINGS, "0"), (RATINGS, "6"), (careful("01"), "-1"), (NAMES, "(blank)"),
     (NAMES, "Select..."), (NAMES, '"'), (RATINGS, "45720")],
)  # fmt: skip
def test_a_code_that_falls_anywhere_may_be_no_answer(answers, code):
    first = offered(table(long_rows(answers | dict.fromkeys(SOME, code))), code)[0]["label"]
    assert first == {key: own for key, own in answers.items() if key not in SOME}


def test_a_scale_may_begin_at_0():
    answers = careful("012345")
    assert one(table(long_rows(answers))) == answers


def test_a_double_keystroke_is_asked_about():
    assert offers(table(long_rows(RATINGS | {SOME[0]: "44"})), "a slip") == [
        {"missing": ["44"]},
        {"not_missing": ["44"]},
    ]


@pytest.mark.parametrize("mark", [" - ", ", "])
def test_a_remark_after_a_label_is_offered_for_merging(mark):
    remarks = {key: f"{NAMES[key]}{mark}see {key[0]}" for key in SOME}
    assert offered(table(long_rows(NAMES | remarks)))[0] == {"label": NAMES}


def test_a_coder_may_change_to_initials_along_the_way():
    initial = dict(zip(WORDS, "-0+", strict=True)) | {"negative": "m"}
    changed = bens(NAMES, lambda own: own[:60] + [initial[n] for n in own[60:]])
    assert offered(files(changed), "other ways to write")[0] == {"label": NAMES}


def test_a_percent_sign_changes_no_number():
    answers = careful([str(n) for n in range(0, 101, 5)])
    assert one(table(long_rows(bens(answers, lambda own: [f"{n}%" for n in own])))) == answers


@pytest.mark.parametrize("joint", ["/", " and ", " "])
def test_one_coder_may_join_choices_in_a_way_of_their_own(joint):
    answers = careful(["price", "price;taste", "taste", "taste;size", "size"])
    theirs = bens(answers, lambda own: [n.replace(";", joint) for n in own])
    assert one(files(theirs)) == one(files(answers))


@pytest.mark.parametrize(
    ("name", "bad", "good"),
    [("status", "RETURNED", "APPROVED"), ("Finished", "False", "True"), ("is_test", "1", "0"),
     ("attention_check", "failed", "passed"), ("exclude", "1", "")],
)  # fmt: skip
def test_a_column_that_marks_rows_as_unfit_is_asked_about(name, bad, good):
    rows = [(*key, own, good) for key, own in NAMES.items()]
    rows += [(item, "dan", WORDS[n % 3], bad) for n, item in enumerate(ITEMS[:40])]
    file = table([("item", "annotator", "label", name), *rows])
    first, second = (own["label"] for own in offered(file, "not to be used"))
    assert (first, len(second)) == (NAMES, len(rows))


@pytest.mark.parametrize("name", ["test", "Test User", "preview", "demo@example.org"])
def test_a_test_account_is_asked_about(name):
    tried = {(item, name): WORDS[n % 3] for n, item in enumerate(ITEMS[:9])}
    assert offered(table(long_rows(NAMES | tried)), "a test of the task")[0] == {"label": NAMES}


def test_a_sound_coder_is_not_taken_for_the_verdict_because_another_is_upside_down():
    turned = bens(RATINGS, lambda own: [str(6 - int(n)) for n in own])
    renamed = [
        table(own_rows(turned, who), f"{name}.csv")
        for who, name in zip(PEOPLE, ("Ana", "Ben", "Zuzana"), strict=True)
    ]
    assert checked_read(renamed).study().n_annotators == 3
    assert "inverted" in howsure.analyze(renamed, level="interval").annotators["verdict"]


def test_agreement_points_at_someone_far_from_the_rest():
    turned = bens(RATINGS, lambda own: [str(6 - int(n)) for n in own])
    for answers in turned, RATINGS:
        notes = howsure.agreement(table(long_rows(answers)), level="interval").questions[0].notes
        assert any("without one of the annotators" in note for note in notes) == (answers is turned)


@pytest.mark.parametrize("choice", ["pop rock", "pop and rock", "pop/rock"])
def test_a_choice_may_be_named_after_two_others(choice):
    answers = careful(["pop", "pop;rock", "rock", choice, f"{choice};jazz", "jazz"])
    assert choice in checked_read(files(answers)).study().choice_names


def test_a_scale_may_have_most_answers_at_0():
    answers = careful("000000012")
    assert one(table(long_rows(answers))) == answers


def test_a_status_that_may_be_a_verdict_drops_no_rows_unasked():
    rows = [
        (*key, own, ("included", "included", "excluded")[n % 3])
        for n, (key, own) in enumerate(NAMES.items())
    ]
    rows[0] = (*rows[0][:3], "skipped")
    assert offers(table([("item", "annotator", "label", "review_status"), *rows]))


def test_leaving_one_out_hides_no_other_fault():
    people = (*PEOPLE, "dan", "test")
    slipped = bens(careful(WORDS, people), lambda own: [own[0], *own[:-1]])
    found = offers(table(wide_rows(slipped, people)), "slipped")
    assert found == [
        {"exclude": ["ben", "test"]},
        {"include": ["ben"], "exclude": ["test"]},
        {"exclude": ["ben"], "include": ["test"]},
        {"include": ["ben", "test"]},
    ]


def test_keeping_one_in_hides_no_other_fault():
    people = (*PEOPLE, "dan", "test")
    slipped = bens(careful(WORDS, people), lambda own: [own[0], *own[:-1]])
    assert offers(table(wide_rows(slipped, people)), "a test of the task", include=["ben"])


def test_a_fault_that_is_not_asked_about_is_still_named():
    file = table(wide_rows(bens(NAMES, lambda own: [own[0], *own[:-1]])))
    assert "slipped" in " ".join(checked_read(file, exclude=["none"]).receipt.notes)


def test_a_saved_study_leaves_out_the_rejected_rows_of_a_later_batch(tmp_path):
    def batch(name, items, status):
        rows = [(*key, own, status(key[1])) for key, own in NAMES.items() if key[0] in items]
        return table([("item", "annotator", "label", "status"), *rows], name)

    howsure.save(batch("first.csv", ITEMS[:60], lambda _: "APPROVED"), tmp_path / "study.howsure")
    later = batch("later.csv", ITEMS[60:], lambda who: "REJECTED" if who == "cho" else "APPROVED")
    assert howsure.read([tmp_path / "study.howsure", later]).study().n_judgments == 300


def renamed(name, first="s060", old="ben"):
    return {
        (item, name if who == old and item >= first else who): own
        for (item, who), own in NAMES.items()
    }


@pytest.mark.parametrize("name", ["ben okafor", "bne", "ben@example.org"])
def test_a_name_that_is_typed_in_two_ways_is_asked_about(name):
    source = table(long_rows(renamed(name)))
    found = offers(source, "may be more of the work of")
    assert [checked_read(source, **own).study().n_annotators for own in found] == [3, 4, 3]
    assert checked_read(source, **found[0]).study().n_judgments == len(NAMES)


@pytest.mark.parametrize("people", [("dan", "dana", "cho"), ("ben", "ben okafor", "cho")])
def test_namesakes_who_share_an_item_are_two_people(people):
    answers = careful(WORDS, people)
    assert one(table(long_rows(answers))) == answers


@pytest.mark.parametrize("pair", [("ana lee", "ana cruz"), ("rater", "rater b"), ("a1", "a12")])
def test_other_people_who_take_turns_are_not_asked_about(pair):
    answers = {
        (item, pair[item > "s060"] if who == "ben" else who[::-1] + "x"): own
        for (item, who), own in NAMES.items()
    }
    assert one(table(long_rows(answers))) == answers


def test_a_scattered_question_mark_is_asked_about():
    found = offered(table(wide_rows(NAMES | dict.fromkeys(SOME, "?"))), "may mean no answer")
    assert found[0] == {"label": {key: own for key, own in NAMES.items() if key not in SOME}}


def test_a_question_mark_on_which_people_agree_is_a_label():
    answers = careful(("no", "?", "yes"))
    assert one(table(wide_rows(answers))) == answers


def test_a_word_that_only_one_person_uses_is_asked_about():
    def dittos(own):
        return [own[0], *("same" if a == b else b for a, b in pairwise(own))]

    found = offers(files(bens(NAMES, dittos)), "one annotator alone")
    assert found == [{"missing": ["same"]}, {"not_missing": ["same"]}]


def test_the_letter_o_may_be_a_zero():
    answers = careful("01")
    source = table(wide_rows(answers | {key: "O" for key in SOME if answers[key] == "0"}))
    assert offered(source, '"O" for "0"')[0] == {"label": answers}


@pytest.mark.parametrize("mark", ["/", " or "])
def test_a_doubt_between_two_labels_is_no_further_label(mark):
    hedged = {key: mark.join(WORDS[n % 2 :][:2]) for n, key in enumerate(SOME)}
    found = offered(table(wide_rows(NAMES | hedged)), "a doubt between two")
    assert [own["label"] for own in found] == [
        {key: own for key, own in NAMES.items() if key not in hedged},
        NAMES | {key: own.replace(mark, " + ") for key, own in hedged.items()},
        NAMES | hedged,
    ]


def with_texts(answers, texts=lambda item: f"The text of {item}."):
    _, *rows = wide_rows(answers)
    numbered = ([n, texts(item), *own] for n, (item, *own) in enumerate(rows, 1))
    return [["id", "text", *PEOPLE], *numbered]


@pytest.mark.parametrize("text", ["", 0])
def test_a_templates_unused_rows_are_no_answers(text):
    rows = with_texts(careful("01"))
    unused = [[n, text, 0, 0, 0] for n in range(121, 200)]
    assert one(table([*rows, *unused])) == one(table(rows))


def test_zeros_without_a_text_count_where_they_were_sorted_to_the_end():
    header, *rows = with_texts(careful("01"))
    rows = [[n, text * ("1" in own), *own] for n, text, *own in rows]
    assert len(one(table([header, *sorted(rows, key=lambda row: not row[1])]))) == 360


def test_a_last_run_is_no_default_where_answers_come_in_runs():
    scenes = [WORDS[min(n, 96) // 12 % 3] for n in range(120)]
    answers = {
        (item, "ana"): own for item, own in zip(ITEMS, [*scenes[:96], *WORDS * 8], strict=True)
    }
    answers |= {(item, "ben"): own for item, own in zip(ITEMS, scenes, strict=True)}
    assert one(table(long_rows(answers))) == answers
