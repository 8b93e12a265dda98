"""Synthetic tables with the clutter that published data sets have."""

import random

import pytest

from howsure import InputError, save
from tests.readers.helpers import (
    PEOPLE,
    WORDS,
    as_json,
    by_question,
    checked_read,
    items_of,
    lines,
    long_rows,
    long_table,
    offered,
    offers,
    one,
    own_rows,
    said,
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
        ("REVIEWER_A", "REVIEWER_A_VOTE", "REVIEWER_B", "REVIEWER_B_VOTE"),
        ("annotator_G1", "tone_G1", "annotator_G2", "tone_G2"),
        ("coder.x", "tone.x", "coder.y", "tone.y"),
        ("Rater_1", "Overall_1", "Rater_2", "Overall_2"),
        ("REVIEWERS_A", "INCLUDE_A", "REVIEWERS_B", "INCLUDE_B"),
        ("1st Rater", "1st Grade", "2nd Rater", "2nd Grade"),
        ("First reviewer", "First decision", "Second reviewer", "Second decision"),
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
    assert offered(file, "worked out from")[0] == {"Rating": SCORES}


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


def test_an_item_with_two_votes_joined_by_a_hash():
    answers = {key: own for key, own in TONE.items() if key[1] != "cho" or key[0] > "s08"}
    rows = ((i, "#".join(own for key, own in answers.items() if key[0] == i)) for i in ITEMS)
    study = checked_read(table([("id", "judgements"), *rows])).study()
    assert study.label_counts == {own: [*answers.values()].count(own) for own in WORDS}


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
        (("human_score", "gpt4_score", "claude_score"), "claude_score"),
        (("human_0", "human_1", "cls"), "cls"),
        (("GPT-4", "Gemini", "Claude"), "Claude"),
        (("ana", "ben", "AI"), "AI"),
        (("Anna", "Ben", "gpt-4o", "Claude"), None),
        (("Anna", "Ben", "gpt-4o", "Gemini", "Claude"), "Claude"),
        (("Anna", "Ben", "gpt-4o", "claude-3-opus", "Claude"), None),
        *((("Anna", "Ben", name), name) for name in ("KI", "Bard", "Perspective", "e-rater")),
        (("JK", "TL", "AI"), None),
        (("JMK", "ABR", "CLS"), None),
        (("Anna", "Ben", "CLS"), "CLS"),
        (("Anna", "Ben", "Yi"), None),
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


def test_answers_at_chance_are_asked_about_where_other_columns_agree():
    people = ("teacher", "TA")
    marks = synthetic(tuple("012"), n_items=60, people=people)
    rows = ((n // 2, n % 2, *row[1:]) for n, row in enumerate(wide_rows(marks, people)[1:]))
    readings = offers(table([("student", "task", *people), *rows]))
    assert ["teacher", "TA"] in [own["label_column"] for own in readings]


def test_numbered_questions_with_nobody_named_are_not_taken_for_items():
    answers = [synthetic(("Yes", "No"), n_items=40, seed=seed) for seed in range(4)]
    header = "gem_id", *(f"question{n}" for n in range(1, 5))
    rows = ((key[0], *(own[key] for own in answers)) for key in TONE)
    first = offers(table([header, *rows]))[0]
    assert (first["layout"], first["item_column"]) == ("long", ["gem_id"])


def test_gold_that_differs_between_an_items_annotators_may_be_their_answer():
    rows = ((*key, TONE[key[0], "ana"], own) for key, own in TONE.items())
    assert offered(table([("id", "WorkerId", "label", "gold"), *rows]))[0] == {"gold": TONE}


def test_a_question_named_like_a_comment():
    rows = ((*key, own, SCORES[key]) for key, own in TONE.items())
    file = table([("item", "observer", "tone", "Feedback"), *rows])
    assert by_question(file) == {"tone": TONE, "Feedback": SCORES}


def test_max_is_a_person_unless_beside_min():
    people = ("Anna", "Max", "Ben")
    answers = synthetic(tuple("12345"), n_items=40, people=people)
    assert one(table(wide_rows(answers, people))) == answers
    header, *rows = wide_rows(SCORES)
    ranged = ([*row, min(row[1:]), max(row[1:])] for row in rows)
    assert one(table([[*header, "Min", "Max"], *ranged])) == SCORES


def test_a_hash_heads_the_row_numbers():
    def sheet(who):
        rows = ((n, text_of(item), TONE[item, who]) for n, item in enumerate(ITEMS, 1))
        return table([("#", "Sentence", "Code"), *rows], f"{who}.csv")

    assert checked_read(list(map(sheet, PEOPLE))).study().n_judgments == len(TONE)


def test_a_winner_does_not_hide_the_people_who_voted():
    people = ("user1", "user2", "user3")
    votes = synthetic(("A", "B", "tie"), n_items=40, people=people)
    rows = ((item, "sft", "ppo", *own, own[0]) for item, *own in wide_rows(votes, people)[1:])
    assert one(table([("id", "model_a", "model_b", *people, "winner"), *rows])) == votes


def test_a_column_says_which_question_a_row_of_raters_answers():
    asked = {own: synthetic(tuple("012"), seed=n) for n, own in enumerate(("anger", "fear", "joy"))}
    rows = ((row[0], q, *row[1:]) for q, own in asked.items() for row in wide_rows(own)[1:])
    assert by_question(table([("text_id", "emotion", *PEOPLE), *rows])) == asked


def test_a_second_coders_columns_end_in_two():
    asked = {q: synthetic(("0", "1"), 60, seed=n) for n, q in enumerate(("humor", "anger", "pun"))}
    header = "id", *asked, *(f"{q}2" for q in asked)
    items = items_of(asked["pun"])
    rows = ((i, *(own[i, who] for who in PEOPLE[:2] for own in asked.values())) for i in items)
    studies = checked_read(table([header, *rows])).studies
    assert [(own.question, own.n_judgments) for own in studies] == [(q, 120) for q in asked]


@pytest.mark.parametrize("tick", ["x", "1"])
@pytest.mark.parametrize("by_file", [False, True])
def test_an_empty_cell_among_ticks_may_mean_no(tick, by_file):
    answers = synthetic((tick, "0"), n_items=40)
    ticked = {key: own for key, own in answers.items() if own == tick}
    cells = {key: ticked.get(key, "") for key in answers}
    files = [table(own_rows(cells, who), f"{who}.csv") for who in PEOPLE]
    readings = offered(files if by_file else table(wide_rows(cells)), "an empty cell may mean no")
    assert readings == [{"label": answers}, {"label": ticked}]


def test_ticks_are_owned_up_to_and_saved(tmp_path):
    answers = synthetic(("x", "0"), n_items=40)
    file = table(wide_rows({key: own.strip("0") for key, own in answers.items()}))
    assert 'read as the label "0"' in said(checked_read(file, tick_column=PEOPLE))
    save(file, tmp_path / "study.howsure", tick_column=PEOPLE)
    assert one(tmp_path / "study.howsure") == answers


def test_a_crowd_with_gaps_has_no_ticks():
    people = tuple(f"rater{n}" for n in range(8))
    answers = synthetic(("0", "1"), 60, people, gaps=0.6)
    answers |= {key: "1" for key in answers if key[1] == "rater0"}
    assert one(table(wide_rows(answers, people))) == answers


def test_lists_whose_order_may_matter():
    ranks = synthetic(("[0, 1, 2]", "[1, 0, 2]", "[2, 1, 0]"))
    first, second = offered(table(long_rows(ranks)), "lists in order")
    assert first == {"label": {key: own.strip("[]") for key, own in ranks.items()}}
    assert set(second["label"].values()) == {"0 + 1 + 2"}


def test_whole_numbers_that_hardly_recur_are_measurements():
    counts = {(item, who): str(40 * n + 7 * k * (n % 9 > 0)) for n, item in enumerate(ITEMS)
              for k, who in enumerate(PEOPLE[:2])}  # fmt: skip
    study = checked_read(table(long_rows(counts, ("item", "annotator", "cells")))).study()
    assert (study.level, study.n_judgments) == ("interval", 80)


def test_a_whole_row_in_one_cell_is_refused():
    rows = ((i, f"WORKER{PEOPLE.index(who)}; {own}") for (i, who), own in TONE.items())
    with pytest.raises(InputError, match="people's ids"):
        checked_read(table([("item", "label"), *rows]), annotator_column="none")


def test_names_listed_once_for_the_lists_of_every_response():
    def response(item):
        return {"response": text_of(item), "Natural": [int(SCORES[item, who]) for who in PEOPLE]}

    records = [
        {"context": f"talk {n}", "annotators": PEOPLE, "responses": [*map(response, ITEMS[n::10])]}
        for n in range(10)
    ]
    assert one(as_json(records)) == {(text_of(i), who): own for (i, who), own in SCORES.items()}


def test_a_turkers_id_that_spells_a_summary_is_a_person():
    answers = synthetic(people=("AVG8ECDJVZMNJ", "A3VJUW500L040", "AO8KG9TK7GVRB"))
    assert one(table(long_rows(answers))) == answers


def test_bare_matrices_that_agree_row_by_row_are_annotators():
    asked = [synthetic(("0", "1"), n_items=40, seed=seed) for seed in range(8)]
    files = [
        table([range(1, 9), *([own[item, who] for own in asked] for item in ITEMS)], f"{who}.csv")
        for who in PEOPLE
    ]
    first = by_question(files)
    assert [list(own.values()) for own in first.values()] == [list(a.values()) for a in asked]


def test_a_constant_in_a_bare_table_is_no_question():
    grades = synthetic(tuple("0123"), n_items=40)
    files = [
        table([(401, 1, f"web-{item}", grades[item, who]) for item in ITEMS], f"{who}.txt", " ")
        for who in PEOPLE
    ]
    assert {(f"web-{item}", who): own for (item, who), own in grades.items()} in [
        own["label"] for own in offered(files) if "label" in own
    ]


def test_a_question_column_beside_a_system_is_no_part_of_the_item():
    rows = [
        (item[:2], item[2], who, asked, own)
        for asked, answers in {"wit": SCORES, "pace": synthetic(tuple("12345"), 40, seed=3)}.items()
        for (item, who), own in answers.items()
    ]
    file = table([("doc", "system", "annotator", "question", "answer"), *rows])
    assert by_question(file).keys() == {"wit", "pace"}


def test_a_unanimous_column_between_two_questions_is_asked_about():
    tone, topic = synthetic(n_items=12), synthetic(("art", "law"), n_items=12, seed=1)
    rows = ((*key, tone[key], int(key[0][1:]) % 3, topic[key]) for key in tone)
    file = table([("item", "rater", "label", "pace", "topic2"), *rows])
    assert {"label", "pace", "topic2"} in [own.keys() for own in offered(file, '"pace"')]


@pytest.mark.parametrize("form", ["label (Reviewer{})", "Reviewer{} label", "PI-RADS R{}"])
def test_numbered_readers_are_known_whatever_the_order_of_their_words(form):
    answers = synthetic(tuple("12345"), 40, people=[form.format(n) for n in (1, 2, 3)])
    assert one(table(wide_rows(answers, [form.format(n) for n in (1, 2, 3)]))) == answers


def test_a_final_label_and_an_essay_set_are_no_raters():
    _, *rows = wide_rows(SCORES)
    more = ([*row, sorted(row[1:])[1], 1 + n // 14] for n, row in enumerate(rows))
    assert one(table([("id", *PEOPLE, "label_final", "essay_set"), *more])) == SCORES


def test_numbered_counts_are_the_points_of_a_scale():
    rng = random.Random(0)
    votes = [[rng.randrange(9) * (abs(k - n % 5) < 2) for k in range(5)] for n in range(40)]
    rows = ([f"i{n}", *own] for n, own in enumerate(votes) if any(own))
    file = table([("id", *(f"n_{k}" for k in range(1, 6))), *rows])
    study = checked_read(file, **offers(file, "count")[0]).study()
    assert study.label_counts == {str(k + 1): sum(own[k] for own in votes) for k in range(5)}
    assert study.undecided
    told = {"layout": "counts", "label_group": {"label": ["n_1..n_5"]}, "level": "nominal"}
    as_named = checked_read(file, **told)
    assert as_named.study().labels[0] == "n_1"


def test_a_team_that_never_differs_is_offered_whole_first():
    team = ("Mark", "Will", "Priya", "Fatima", "Jake")
    answers = {(item, who): SCORES[item, "ana"] for item in ITEMS for who in team}
    answers["s01", "Priya"] = "1" if answers["s01", "Priya"] != "1" else "2"
    assert offered(table(wide_rows(answers, team)))[0] == {"label": answers}


def test_doctors_are_people_and_their_difference_is_not():
    team = ("Dr Novak", "Dr Okafor")
    answers = synthetic(tuple("12345"), 40, team)
    header, *rows = wide_rows(answers, team)
    rows = [[*row, abs(int(row[1]) - int(row[2]))] for row in rows]
    assert one(table([[*header, "abs_diff"], *rows])) == answers


def test_a_melted_column_of_ratings_makes_each_question_one():
    rows = [(*key, asked, own) for asked in ("wit", "pace") for key, own in SCORES.items()]
    dataset = checked_read(table([("item", "rater", "criterion", "rating"), *rows]))
    assert [study.level for study in dataset.studies] == ["interval"] * 2


CROWD = tuple(f"w{n}" for n in range(8))


def records(answers, field, hold):
    def of(item):
        return [(who, label) for (own, who), label in answers.items() if own == item]

    return lines({"id": i, "text": text_of(i), field: hold(of(i))} for i in items_of(answers))


def by_label(votes):
    return {word: [who for who, label in votes if label == word] for word in WORDS}


@pytest.mark.parametrize("hold", [list, lambda votes: [own[::-1] for own in votes], by_label])
def test_votes_as_pairs_or_as_lists_under_each_label_are_read(hold):
    answers = synthetic(n_items=40, people=CROWD, gaps=0.3)
    assert one(records(answers, "votes", hold)) == answers


@pytest.mark.parametrize("hold", [list, by_label])
def test_such_lists_of_other_things_than_people_are_asked_about(hold):
    answers = synthetic(n_items=40, people=("food", "price", "decor", "staff", "noise"), gaps=0.3)
    offers(records(answers, "labels", hold), "may not list annotators")


def test_numbered_workers_with_gaps_between_them_are_people():
    workers = tuple(f"worker_{n}" for n in range(12))
    answers = synthetic(n_items=40, people=workers, gaps=0.65)
    assert one(table(wide_rows(answers, workers))) == answers


def test_columns_of_votes_with_uneven_totals_are_offered_as_counts():
    answers = synthetic(n_items=40, people=CROWD, gaps=0.4)
    given = {i: [own for key, own in answers.items() if key[0] == i] for i in items_of(answers)}
    rows = [(item, *map(own.count, WORDS)) for item, own in given.items()]
    header = ("id", *(f"{word}_vote" for word in WORDS))
    assert offers(table([header, *rows]), "may count votes")[0]["layout"] == "counts"


def test_lists_of_experts_and_of_the_crowd_are_not_pooled_unasked():
    answers = synthetic(people="abcdefg")

    def listed(item, people):
        return [{"label": answers[item, who]} for who in people]

    file = as_json(
        [
            {
                "id": i,
                "expert_annotations": listed(i, "abc"),
                "turker_annotations": listed(i, "defg"),
            }
            for i in items_of(answers)
        ]
    )
    readings = [checked_read(file, **own).studies for own in offers(file, "may belong together")]
    assert [[study.n_judgments for study in own] for own in readings[:2]] == [[60, 80], [140]]


def test_lists_with_people_of_their_own_are_not_split_unasked():
    answers = synthetic(people="abcde")

    def listed(item, people):
        return [{"worker": who, "label": answers[item, who]} for who in people]

    file = as_json(
        [{"id": i, "wave1": listed(i, "abc"), "wave2": listed(i, "de")} for i in items_of(answers)]
    )
    readings = [checked_read(file, **own).studies for own in offers(file, "may belong together")]
    assert [[study.n_judgments for study in own] for own in readings[:2]] == [[100], [60, 40]]


def test_students_and_their_tasks_make_the_items_of_a_rubric():
    asked = {
        name: synthetic(labels="1234", n_items=60, seed=seed)
        for seed, name in enumerate(("Content", "Organization", "Language"))
    }
    rows = [
        (
            1000 + int(item[1:]) // 2,
            who,
            1 + int(item[1:]) % 2,
            *(q[item, who] for q in asked.values()),
        )
        for item, who in asked["Content"]
    ]
    file = table([("student", "rater", "task", *asked), *rows])
    studies = checked_read(file, **offers(file)[0]).studies
    assert {study.question: study.n_items for study in studies} == dict.fromkeys(asked, 60)


def test_ids_of_assignments_do_not_crowd_out_the_id_on_which_people_meet():
    answers = synthetic(n_items=60)
    batch = {key: f"{key[1]}{int(key[0][1:]) // 10}" for key in answers}
    rows = [(f"H{batch[key]}", key[1], batch[key], key[0], own) for key, own in answers.items()]
    assert one(table([("HITId", "WorkerId", "hit", "sid", "label"), *rows])) == answers


def test_grades_written_as_one_number_are_offered_one_by_one():
    people = tuple("abcde")
    answers = synthetic(tuple("0123"), 60, people)
    rows = [
        (item, text_of(item[:2]), "".join(answers[item, who] for who in people))
        for item in items_of(answers)
    ]
    file = table([("id", "original", "grades"), *rows])
    study = checked_read(file, **offers(file, "separate judgments")[0]).study()
    assert (study.n_items, study.n_judgments, study.labels) == (60, 300, tuple("0123"))


def test_a_repeated_text_is_no_item_where_its_rows_agree_by_chance():
    rng = random.Random(0)
    rows = [(1000 + 3 * n, text_of(f"s{n // 3}"), rng.choice(WORDS)) for n in range(150)]
    assert offers(table([("id", "original", "label"), *rows]))


def test_a_bare_label_beside_signed_ones_is_likelier_no_rater():
    people = ("label_tian", "label_huang", "label")
    answers = synthetic(n_items=60, people=people)
    file = table(wide_rows(answers, people))
    assert checked_read(file, **offers(file)[0]).study().n_annotators == 2


def test_a_physician_and_a_model_with_an_answer_each_are_systems():
    systems, asked = ("Physician", "ChatGPT"), ("Quality", "Empathy")
    given = {
        (question, system): synthetic(tuple("12345"), 40, seed=seed)
        for seed, (question, system) in enumerate((q, own) for q in asked for own in systems)
    }
    header = [f"Eval {n} {q} ({system})" for q, system in given for n in (1, 2, 3)]
    rows = [
        (
            item,
            *(text_of(item + own) for own in systems),
            *(own[item, who] for own in given.values() for who in PEOPLE),
        )
        for item in items_of(given["Quality", "ChatGPT"])
    ]
    file = table([("postID", *(f"{own} Response" for own in systems), *header), *rows])
    studies = checked_read(file, **offers(file, "may be systems")[0]).studies
    assert [(own.question, own.n_items, own.n_annotators) for own in studies] == [
        (question, 80, 3) for question in asked
    ]


def test_a_column_of_ones_and_zeros_called_feature_is_a_question():
    asked = {n: synthetic(("0", "1"), 40, seed=seed) for seed, n in enumerate(("Bug", "Feature"))}
    assert by_question(long_table(asked)) == asked


def test_one_question_that_all_answer_alike_makes_nobody_a_copy():
    people = tuple(f"p{n}" for n in range(9))
    taste = synthetic(n_items=20, people=people)
    served = {(item, who): WORDS[(int(item[1:]) + int(who[1])) % 3] for item, who in taste}
    asked = {"taste": taste, "order_label": served}
    assert by_question(long_table(asked), label_column=[*asked]) == asked
