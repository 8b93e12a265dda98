"""Columns that vary as answers do, and are none; and answers that look like something else."""

import random

import pytest

import howsure
from howsure.readers.containers.sources import open_source
from howsure.readers.guess.candidates import possible_annotators
from howsure.readers.guess.profile import Profile
from tests.readers.helpers import (
    PEOPLE,
    WORDS,
    as_json,
    by_question,
    checked_read,
    items_of,
    long_table,
    offered,
    offers,
    one,
    synthetic,
    table,
    text_of,
    wide_rows,
)

GRADE, TONE = synthetic("12345", n_items=60), synthetic(n_items=60, seed=1)
ITEMS = items_of(GRADE)


def grid(asked, people, joined="{}_{}".format):
    header = "id", *(joined(q, who) for q in asked for who in people)
    rows = ((i, *(own[i, who] for own in asked.values() for who in people)) for i in ITEMS)
    return table([header, *rows])


@pytest.mark.parametrize("name", ["bitter_high", "high"])
def test_a_recoding_is_asked_about(name):
    asked = {"bitter": GRADE, name: {key: int(own > "3") for key, own in GRADE.items()}}
    assert offered(long_table(asked), "worked out from")[0] == {"bitter": GRADE}


def test_whether_an_answer_was_right_is_asked_about():
    right = {key: int(own == TONE[key[0], "ana"] or key[0] < "s20") for key, own in TONE.items()}
    assert offered(long_table({"tone": TONE, "accuracy": right}))[0] == {"tone": TONE}


def test_a_session_is_asked_about_though_it_goes_with_the_item():
    sitting = {(i, who): (ITEMS.index(i) + PEOPLE.index(who)) // 16 for i, who in TONE}
    source = long_table({"Sitzung": sitting, "tone": TONE})
    assert offered(source, "when a row was judged")[0] == {"tone": TONE}


@pytest.mark.parametrize("name", ["trial_number", "session_no", "n_ratings"])
def test_a_count_of_the_work_is_no_question_and_no_part_of_the_item(name):
    counted = {(i, who): (ITEMS.index(i) + PEOPLE.index(who)) // 4 for i, who in TONE}
    assert by_question(long_table({name: counted, "tone": TONE})) == {"tone": TONE}


def test_a_labels_number_is_no_part_of_the_item():
    number = {key: len(own) + ord(own[2]) for key, own in TONE.items()}
    assert by_question(long_table({"tone": TONE, "tone_num": number})) == {"tone": TONE}


def test_a_samples_code_is_its_id():
    assert by_question(long_table({"purchase": GRADE}, "sample_code")) == {"purchase": GRADE}


def test_worded_tasks_are_not_pooled():
    asked = {"fluency": GRADE, "coherence": synthetic("12345", n_items=60, seed=2)}
    rows = ((*key, name, own[key]) for name, own in asked.items() for key in GRADE)
    source = table([("summary_id", "annotator_id", "task_name", "score"), *rows])
    assert asked in offered(source, "which question a row answers")


def test_items_are_not_merged_where_each_person_saw_one_variant():
    rng, teams = random.Random(0), {"left": ("ana", "ben"), "right": ("cho", "dev")}
    sizes = {(item, side): rng.choice("SML") for item in ITEMS for side in teams}
    rows = [
        (item, side, size, who, rng.choice(("yes", "no")))
        for (item, side), size in sizes.items()
        for who in teams[side]
    ]
    source = table([("case", "side", "size", "reader", "label"), *rows])
    assert ["case", "side"] in [own["item_column"] for own in offers(source)]


def test_names_in_slots_are_known_by_never_matching():
    rng = random.Random(0)
    pairs = {item: rng.sample(PEOPLE, 2) for item in ITEMS}
    rows = ((i, a, TONE[i, a], b, TONE[i, b]) for i, (a, b) in pairs.items())
    source = table([("id", "Arvioija 1", "Sävy 1", "Arvioija 2", "Sävy 2"), *rows])
    given = {key: label for key, label in TONE.items() if key[1] in pairs[key[0]]}
    assert {"Sävy": given} in offered(source)


def test_every_slot_with_an_ordinal_is_read():
    ordinals = "first", "second", "third", "fourth", "fifth"
    team = (*PEOPLE, "dev", "eva")
    answers, rng = synthetic(n_items=60, people=team), random.Random(0)
    rows = (
        (i, *(cell for who in rng.sample(team, 5) for cell in (who, answers[i, who])))
        for i in ITEMS
    )
    header = (f"{place}_{what}" for place in ordinals for what in ("rater", "label"))
    assert one(table([("id", *header), *rows])) == answers


def test_a_grid_in_another_script_loses_no_question():
    asked = {"相关性": synthetic("12345", 60, "123"), "类别": synthetic(n_items=60, people="123")}
    assert by_question(grid(asked, "123", "{}{}".format)) == asked


def test_a_summary_in_a_grid_does_not_hide_the_right_reading():
    people = "Will", "Chidi"
    asked = {name: synthetic("12345", 60, people, seed=len(name)) for name in ("lexis", "content")}
    with_gaps = {
        name: own | {(i, "delta"): int(own[i, "Will"]) - int(own[i, "Chidi"]) for i in ITEMS}
        for name, own in asked.items()
    }
    assert offered(grid(with_gaps, (*people, "delta")))[0] == asked


def test_counts_beside_a_personal_id_are_asked_about():
    rng = random.Random(0)
    rows = ((f"S{n}", *map(rng.choices("012", k=8).count, "012")) for n in range(30))
    source = table([("StudentID", "count_0", "count_1", "count_2"), *rows])
    assert "counts" in [own["layout"] for own in offers(source)]


def test_a_few_near_misses_leave_the_scale_undecided():
    rows = [(i, who, i % 5 + (i in (1, 7) and who == "b")) for i in range(20) for who in "ab"]
    assert checked_read(rows).study().undecided
    assert howsure.analyze(rows).summary.alpha.verdict == "undecided"


def test_groups_that_are_each_of_one_mind_judge_the_same_items():
    rng, teams = random.Random(0), {"north": ("ana", "ben"), "south": ("cho", "dev")}
    views = {(item, team): rng.choice(("yes", "no")) for item in ITEMS for team in teams}
    rows = [(i, who, team, view) for (i, team), view in views.items() for who in teams[team]]
    study = checked_read(table([("item", "rater", "home", "rude"), *rows])).study()
    assert (study.n_items, list(study.attributes)) == (60, ["home"])


@pytest.mark.parametrize("nothing", ["none", "None", "missing"])
def test_none_is_one_of_two_answers(nothing):
    asked = {"label": synthetic((nothing, "hate"), n_items=60), "tone": TONE}
    assert by_question(long_table(asked)) == asked
    assert one(long_table({"label": asked["label"]})) == asked["label"]


def test_an_unknown_questions_id_is_no_part_of_the_item():
    answers = {
        (i, who): "yes" if i < "s30" or (i, who) == ("s40", "ben") else "no" for i, who in TONE
    }
    code = {key: int(own == "yes") for key, own in answers.items()}
    assert by_question(long_table({"fluent": answers, "fluent_id": code})) == {"fluent": answers}


def test_remarks_with_na_between_are_no_part_of_the_item():
    remark = {(i, who): f"{who} had to think about {i} for a while" for i, who in TONE}
    remark |= dict.fromkeys(random.Random(0).sample(list(TONE), 150), "NA")
    rows = [(f"This is the text that goes with {i}.", w, TONE[i, w], remark[i, w]) for i, w in TONE]
    study = checked_read(table([("énoncé", "rater", "tone", "pensées"), *rows])).study()
    assert (study.n_items, study.n_judgments) == (60, 180)


def test_content_on_the_scale_of_the_other_ratings_is_not_lost():
    draw = random.Random(0).choice
    asked = {"grammar": GRADE, "content": {key: draw("12345") for key in GRADE}}
    assert by_question(long_table(asked)) == asked


def test_a_unanimous_question_beside_a_nearly_unanimous_one_is_asked_about():
    same = {(i, who): GRADE[i, "ana"] for i, who in GRADE}
    near = {(i, who): TONE[i, who if i < "s03" else "ana"] for i, who in TONE}
    assert {"tone": near, "Schwere": same} in offered(long_table({"tone": near, "Schwere": same}))


@pytest.mark.parametrize(
    ("scale", "code"), [("12345", "9"), ("1234567", "9"), ("12345", "-1"), ("012", "-1")]
)
def test_a_code_beyond_a_gap_in_the_scale_is_asked_about(scale, code):
    answers = synthetic(scale, n_items=60) | {(item, "ben"): code for item in ITEMS[:4]}
    assert offers(long_table({"rating": answers}), "stands apart")[0] == {"missing": [code]}


@pytest.mark.parametrize(
    "scale", ["123456789", ("-1", "0", "1"), ("-2", "-1", "0", "1", "2"), "13579"]
)
def test_a_usual_code_may_be_a_point_of_the_scale(scale):
    answers = synthetic(scale, n_items=60)
    assert one(long_table({"rating": answers})) == answers


@pytest.mark.parametrize("labels", [("+", "-"), ("x", "-"), ("1", "none")])
def test_a_dash_is_one_of_two_answers(labels):
    asked = {"tone": TONE, "frame": synthetic(labels, n_items=60)}
    source = long_table(asked)
    assert (by_question(source) if "+" in labels else offered(source, "or no answer")[0]) == asked


@pytest.mark.parametrize(("labels", "marker"), [(("EU", "AS"), "NA"), ("NV", "."), ("01", "none")])
def test_a_marker_that_annotators_agree_on_may_be_a_label(labels, marker):
    answers = synthetic((*labels, marker), n_items=60)
    kept = {key: own for key, own in answers.items() if own != marker}
    found = offered(long_table({"label": answers}), "may be a label, or no answer")
    assert found == [{"label": answers}, {"label": kept}]


def test_a_marker_where_two_coders_did_only_a_part_is_a_gap():
    kept = {(i, who): own for (i, who), own in TONE.items() if who == "ana" or i < "s20"}
    assert one(long_table({"label": dict.fromkeys(TONE, "NA") | kept})) == kept


@pytest.mark.parametrize("name", ["aspect", "subject", "task", "time", "duration"])
def test_a_question_named_like_something_else_is_asked_about(name):
    asked = {"tone": TONE, name: GRADE}
    assert asked in offered(long_table(asked))


@pytest.mark.parametrize("name", ["group", "region"])
def test_annotators_may_be_asked_for_a_group(name):
    asked = {"tone": TONE, name: synthetic(("north", "south", "east"), n_items=60)}
    assert by_question(long_table(asked)) == asked


def test_a_reason_beside_one_question_of_a_grid_is_asked_about():
    asked = {"tone": TONE, "reason": synthetic(("price", "taste", "size"), n_items=60)}
    assert asked in offered(grid(asked, PEOPLE), "despite its name")


@pytest.mark.parametrize("people", [("Jake", "Priya", "Fatima"), ("Anna", "Ben", "Carla")])
@pytest.mark.parametrize("mean", ["MOS", "Rosa"])
def test_a_mean_under_any_name_is_no_annotator_unasked(people, mean):
    answers = synthetic("1234567", 60, people, gaps=0.1)
    rows = wide_rows(answers, people)[1:]
    given = [[int(own) for own in row[1:] if own] for row in rows]
    rows = [
        [row[0], 1 + n % 3, *row[1:], round(sum(own) / len(own), 2)]
        for n, (row, own) in enumerate(zip(rows, given, strict=True))
    ]
    file = table([["item", "wave", *people, mean], *rows])
    assert offered(file, mean)[0] == {"label": answers}


def test_a_unanimous_response_is_offered_before_the_bookkeeping():
    rows = [
        (f"s{n}", who, WORDS[n % 3], (n * 7 + k * k) % 5 / 4)
        for n in range(30)
        for k, who in enumerate(PEOPLE)
    ]
    file = table([("item", "rater", "response", "confidence"), *rows])
    assert list(offered(file, "Everyone agrees")[0]) == ["response"]


def test_slots_that_name_people_are_seen_though_the_last_is_rarely_filled():
    team = [f"evaluator{n}" for n in range(8)]
    header = ["PR", *(f"obs{k}_{part}" for k in (1, 2, 3, 4) for part in ("id", "answer"))]
    rng = random.Random(0)
    rows = [
        [
            f"{rng.getrandbits(32):x}",
            *(own for who in rng.sample(team, 3 + (n < 2)) for own in (who, rng.choice(WORDS))),
        ]
        for n in range(40)
    ]
    study = checked_read(table([header, *rows])).study()
    assert (study.n_items, study.annotators, study.n_judgments) == (40, tuple(team), 122)


def test_a_column_that_coarsens_another_is_no_second_annotator_unasked():
    rng = random.Random(0)
    given = [(rng.randrange(3), rng.randrange(3)) for _ in range(60)]
    rows = [(n, a, b, min(a, 1), min(b, 1)) for n, (a, b) in enumerate(given)]
    file = table([("id", "resp.want", "resp.do", "resp2.want", "resp2.do"), *rows])
    assert offers(file, "worked out from")


def test_a_block_of_answers_is_not_searched_for_items_and_annotators():
    rng = random.Random(0)
    header = [f"{a}{b}x" for a in "bcdfg" for b in "aeiou"]
    rows = [[rng.randrange(5) for _ in header] for _ in range(100)]
    profile = Profile(open_source(table([header, *rows]), {}).sheets[0])
    assert set(possible_annotators(profile)) <= {*header[:3], header[-1]}


def test_two_who_differ_once_are_not_taken_for_a_column_and_its_coarsening():
    rows = [(n, "maybe" if n == 7 else own, own) for n, own in enumerate(["yes", "no", "no"] * 20)]
    assert checked_read(table([("id", "Anna", "Ben"), *rows])).study().n_annotators == 2


def test_items_on_the_scale_of_ten_questions_are_still_items():
    rng, asked = random.Random(0), [f"{a}{b}x" for a in "bcdfg" for b in "ae"]
    truth = [[rng.randrange(1, 5) for _ in asked] for _ in range(5)]
    rows = [
        (f"p{who}", "x", "y", wine + 1, *(own + rng.randrange(2) for own in truth[wine]))
        for who in range(20)
        for wine in range(5)
    ]
    file = table([("annotator", "site", "round", "wine", *asked), *rows[1:]])
    studies = checked_read(file, **offers(file)[0]).studies
    assert [(own.n_items, own.n_annotators) for own in studies] == [(5, 20)] * 10


@pytest.mark.parametrize("step", [1, 0.5])
def test_a_mean_is_seen_before_its_raters_and_among_half_points(step):
    rng = random.Random(0)
    given = [[n % 3 + rng.randrange(3) * own for own in (1, 1, step)] for n in range(60)]
    rows = [(n, round(sum(own) / 3, 2), *own, n % 4) for n, own in enumerate(given)]
    assert offers(table([("id", "Human", "Anna", "Ben", "Carl", "gpt-4"), *rows]), '"Human"')


def test_records_in_a_list_may_each_have_a_column_for_every_annotator():
    answers = synthetic("01", 60, [f"human_{n}" for n in range(3)])
    records = [
        {"text": text_of(item), "gpt-4": n % 2}
        | {who: label for (own, who), label in answers.items() if own == item}
        for n, item in enumerate(items_of(answers))
    ]
    study = checked_read(as_json({f"b{n}": records[n::20] for n in range(20)})).study()
    assert (study.n_items, study.n_annotators, study.n_judgments) == (60, 3, 180)


def test_a_judge_beside_a_human_may_be_a_model():
    people = "judge_verdict", "human_verdict"
    file = table(wide_rows(synthetic(people=people), people))
    assert offers(file, "may be a model")[0] == {"machines": ["judge_verdict"]}


@pytest.mark.parametrize(
    "people",
    [("primary_coder", "reliability_coder"), ("Include_AB", "Include_CD", "Include_final")],
)
def test_two_coders_under_their_usual_names_are_read_unasked(people):
    study = checked_read(table(wide_rows(synthetic(n_items=60, people=people), people))).study()
    assert study.annotators == people[:2]


def test_numbered_labels_beside_a_fact_are_first_offered_as_one_question():
    slots = [f"label{n}" for n in range(1, 6)]
    _, *rows = wide_rows(synthetic(n_items=90, people=slots), slots)
    rows = [(n // 3, item, "ab"[n % 7 % 2], *rest) for n, (item, *rest) in enumerate(rows)]
    assert offers(table([("promptID", "pairID", "genre", *slots), *rows]))[0]["layout"] == "wide"


def test_a_long_block_of_questions_is_read_whole():
    asked = {f"v{n}": synthetic(seed=n) for n in range(150)}
    assert by_question(long_table(asked)) == asked


@pytest.mark.parametrize(("question", "labels"), [("correct", ("yes", "no")), ("rating", "12345")])
def test_outputs_that_one_rater_each_judged(question, labels):
    rng = random.Random(0)
    answers = {(str(n), rng.choice(PEOPLE)): rng.choice(labels) for n in range(200)}
    rows = [(item, f"model{int(item) % 2}", who, own) for (item, who), own in answers.items()]
    assert by_question(table([("id", "system", "rater", question), *rows])) == {question: answers}


def test_two_raters_with_a_system_each_are_asked_about():
    rows = [(item, f"by {who}", who, own) for (item, who), own in GRADE.items() if who != "cho"]
    found = offers(table([("doc", "system", "rater", "rating"), *rows]), "system")
    assert ["doc", "system"] in [own["item_column"] for own in found]


def test_a_harsh_rater_in_a_pilot_is_not_dropped_unasked():
    rows = [(n, 6 + n % 2, 6 + n % 3, 7 + n % 2, 1 + n % 2) for n in range(8)]
    file = table([("id", "Ana", "Ben", "Cho", "Ngozi"), *rows])
    assert checked_read(file, **offers(file)[0]).study().n_annotators == 4


def test_two_coders_at_odds_are_offered_as_annotators():
    rows = [
        (n, ("pivot", "perish", "pivot")[n % 3], "perish" if n % 9 == 1 else "persist")
        for n in range(25)
    ]
    file = table([("id", "Marisol", "Tove"), *rows])
    assert checked_read(file, **offers(file)[0]).study().n_annotators == 2
