"""Totals, times, known answers and models that stand among people's answers."""

import random

import pytest

from tests.readers.helpers import (
    PEOPLE,
    by_question,
    checked_read,
    items_of,
    long_table,
    offered,
    offers,
    synthetic,
    table,
    wide_rows,
)

RUBRIC = {
    name: synthetic(tuple("1234"), 40, seed=seed)
    for seed, name in enumerate(("ideas", "wording", "structure"))
}
KEYS = list(RUBRIC["ideas"])
TOTAL = {key: str(sum(int(own[key]) for own in RUBRIC.values())) for key in KEYS}
SECONDS = dict(zip(KEYS, map(str, random.Random(0).choices(range(5, 95), k=120)), strict=True))


def grid(asked):
    rows = ([n, *(own[n, who] for who in PEOPLE for own in asked.values())] for n in items_of(KEYS))
    return table([["item", *(f"{who}_{name}" for who in PEOPLE for name in asked)], *rows])


@pytest.mark.parametrize("layout", [grid, long_table])
def test_a_total_is_no_question(layout):
    assert by_question(layout(RUBRIC | {"total": TOTAL})) == RUBRIC


@pytest.mark.parametrize("layout", [grid, long_table])
def test_a_total_under_another_name_is_asked_about(layout):
    asked = RUBRIC | {"mark": TOTAL}
    assert offered(layout(asked), '"mark" adds up')[:2] == [RUBRIC, asked]


def test_a_total_that_is_no_sum_stays_a_question():
    asked = RUBRIC | {"total": synthetic(tuple("3456789"), 40, seed=9)}
    assert by_question(grid(asked)) == asked


def test_seconds_in_a_grid_are_asked_about():
    assert offered(grid(RUBRIC | {"sec": SECONDS}), 'hardly agree on "sec"')[0] == RUBRIC


def test_one_question_of_a_grid_is_offered_once():
    asked = {"ideas": synthetic(n_items=40)}
    readings = [[*own.values()] for own in offered(grid(asked | {"sec": SECONDS}))]
    answers = [[sorted((n, label) for (n, _), label in own.items()) for own in r] for r in readings]
    assert answers.count(answers[0]) == 1 and readings[0] == [asked["ideas"]]


def test_a_time_to_answer_in_japanese_is_a_duration():
    dataset = checked_read(long_table({"ラベル": synthetic(n_items=40), "回答時間": SECONDS}))
    assert [study.question for study in dataset.studies] == ["ラベル"]
    assert dataset.plan.tables[0].duration_column == "回答時間"


@pytest.mark.parametrize("name", ["is_it_relevant", "does_the_post_make_a_claim"])
def test_a_question_s_name_with_gold_after_it_holds_its_known_answers(name):
    answers = synthetic(("yes", "no"), 40)
    known = {key: answers[key[0], PEOPLE[0]] * (key[0] < "s21") for key in answers}
    (study,) = checked_read(long_table({name: answers, f"{name}_gold": known})).studies
    assert study.gold == {item: label for (item, _), label in known.items() if label}


def test_a_flag_for_the_gold_items_is_not_taken_for_their_answers():
    answers = synthetic(("0", "1"), 60)
    flags = {key: str(int(key[0][-1] in "135")) for key in answers}
    assert offers(long_table({"is_spam": answers, "is_spam_gold": flags}), "is_spam_gold")


def test_two_columns_of_names_beside_a_label_are_no_coders():
    rows = [
        (item, ("Emil", "Frida")[n % 2], ("Gus", "Hedda", "Ivo")[n % 3], label)
        for n, ((item, _), label) in enumerate(synthetic(n_items=60, people=["one"]).items())
    ]
    readings = offers(table([("item", "annotator1", "annotator2", "label"), *rows]))
    assert "label" in readings[0]["label_column"]


@pytest.mark.parametrize("model", ["FinBERT", "BERTweet", "DenseNet"])
def test_a_name_written_as_models_are_is_asked_about(model):
    team = ("Anna", "Ben", model)
    file = table(wide_rows(synthetic(n_items=40, people=team), team))
    assert offers(file, "may be a model") == [{"machines": [model]}, {"people": [model]}]


def test_two_coders_who_write_their_labels_differently_are_offered_a_merge():
    team = ("Reviewer 1", "Reviewer 2")
    answers = synthetic(("yes", "no"), 40, team, seed=3)
    coded = {key: str(int(own == "yes")) if "2" in key[1] else own for key, own in answers.items()}
    merged = offered(table(wide_rows(coded, team)), "other ways to write")[0]["label"]
    assert len({(answers[key], merged[key]) for key in answers}) == 2


def test_an_id_that_each_worker_has_to_themselves_names_no_item():
    answers = synthetic(tuple("12345"), 30)
    rows = [
        (f"task-{who}", who, 1, "AB"[int(item[1:]) % 2], (int(item[1:]) + 1) // 2, label)
        for (item, who), label in answers.items()
    ]
    dataset = checked_read(table([("HITId", "WorkerId", "hit", "sys_id", "sid", "score"), *rows]))
    assert dataset.plan.tables[0].item_column == ("sys_id", "sid")


def test_a_question_with_the_points_of_its_fellows_may_be_a_rating_as_they_may():
    def near(seed):
        rng, answers = random.Random(seed), synthetic(tuple("1234"), 40, seed=seed)
        moved = (int(answers[item, PEOPLE[0]]) + rng.choice((-1, 0, 0, 1)) for item, _ in answers)
        return dict(zip(answers, (min(max(own, 1), 4) for own in moved), strict=True))

    alone = checked_read(long_table({"ideas": RUBRIC["ideas"], "topic": RUBRIC["wording"]}))
    assert not alone.plan.questions["ideas"].undecided
    beside = long_table({"ideas": RUBRIC["ideas"], "wording": near(1), "structure": near(2)})
    assert checked_read(beside).plan.questions["ideas"].undecided
