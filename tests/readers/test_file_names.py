"""Several files: one person stays one, and two items stay two."""

import pytest

import howsure
from howsure.readers.options import as_arguments
from tests.readers.helpers import (
    PEOPLE,
    by_question,
    checked_read,
    items_of,
    lines,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    synthetic,
    table,
    wide_rows,
    workbook,
)

FIRST = synthetic()
SECOND = {(f"t{item}", who): label for (item, who), label in synthetic(seed=1).items()}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("coder1", "coder2", "coder3"), ("coder1", "coder2", "coder4")),
        (("anna", "ben"), ("anna", "carla")),
    ],
)
def test_a_coder_who_is_replaced_in_the_next_batch_keeps_their_labels(before, after):
    first = synthetic(people=before)
    second = {(f"t{item}", who): label for (item, who), label in synthetic(people=after).items()}
    files = table(wide_rows(first, before), "a.csv"), table(wide_rows(second, after), "b.csv")
    assert one(files) == first | second


@pytest.mark.parametrize("names", [("Rater 1", "rater_1"), ("12", "１２")])
def test_a_numbered_rater_is_one_however_the_name_is_typed(names):
    rows = [(f"s{n}", who, n % 3) for n in range(20) for who in (names[n % 2], "7")]
    assert checked_read(table([("item", "rater", "label"), *rows])).study().n_annotators == 2


def test_a_range_in_a_files_name_is_no_part_of_the_person():
    spans = {"1-20": FIRST, "21-40": SECOND}
    files = [
        table(own_rows(own, who), f"{who}_{span}.csv")
        for span, own in spans.items()
        for who in PEOPLE
    ]
    assert one(files) == FIRST | SECOND


@pytest.mark.parametrize(("who", "name"), [("ben", "Sample 2 Ben"), ("kuba", "kuba_remaining")])
def test_more_of_one_persons_work_is_asked_about(who, name):
    first = synthetic(people=(who, "ola", "zofia"))
    more = {(f"t{item}", who): label for (item, by), label in first.items() if by == "ola"}
    files = [table(own_rows(first, own), f"{own}.csv") for own in (who, "ola", "zofia")]
    files.append(table(own_rows(more, who), f"{name}.csv"))
    assert offered(files, "more of the work")[0] == {"label": first | more}


@pytest.mark.parametrize("path", ["{topic}/{who}.csv", "{topic}_{who}.csv"])
def test_ids_that_start_again_under_each_topic_are_other_items(path):
    topics = {topic: synthetic(seed=n) for n, topic in enumerate(["bart", "pegasus", "t5"])}
    files = [
        table(own_rows(own, who), path.format(topic=topic, who=who))
        for topic, own in topics.items()
        for who in PEOPLE
        if (topic, who) != ("bart", "ben") or "/" not in path
    ]
    best = offers(files)[0]
    assert "--item-set pegasus" in " ".join(as_arguments(best))
    found = one(files, **best)
    assert len(found) == 20 * len(files)
    assert all(found[f"{item} (t5)", who] == label for (item, who), label in topics["t5"].items())


def test_a_workbook_for_each_person_may_have_a_sheet_for_each_question():
    asked = {"Fluency": FIRST, "Adequacy": synthetic(seed=2)}
    files = [
        workbook({name: own_rows(own, who) for name, own in asked.items()}, f"{who}.xlsx")
        for who in PEOPLE
    ]
    assert by_question(files, **offers(files)[0]) == asked


def test_a_training_and_a_test_set_with_the_same_ids_are_asked_about():
    other = synthetic(people=("dan", "eve", "flo"), seed=1)
    files = table(long_rows(FIRST), "train.csv"), table(long_rows(other), "test.csv")
    assert [len(items_of(own["label"])) for own in offered(files, "same ids")] == [40, 20]


def test_a_lone_record_among_lists_of_records_is_one_judgment():
    answers = {key: label for key, label in FIRST.items() if key[0] > "s05" or key[1] == "ana"}
    records = []
    for item in items_of(answers):
        own = [{"annotator": who, "label": n} for (i, who), n in answers.items() if i == item]
        records.append({"id": item, "annotations": own if own[1:] else own[0]})
    assert one(lines(records)) == answers


def test_lists_with_one_sum_may_count_votes():
    records = [{"id": n, "votes": [n % 3, 4 - n % 3 - n % 2, 1 + n % 2]} for n in range(30)]
    assert offers(lines(records), "may not hold separate judgments")


def test_lists_at_two_levels_are_both_offered():
    def by_all(name, n):
        return [{"annotator": who, name: n % 3 + (who == "ben") * (n % 2)} for who in PEOPLE]

    turns = [{"text": f"This is turn {n} of a chat", "all": by_all("act", n)} for n in range(60)]
    records = [{"id": n, "overall": by_all("score", n), "turns": turns[n::20]} for n in range(20)]
    assert {"act", "score"} <= {name for own in offered(lines(records)) for name in own}


@pytest.mark.parametrize("name", ["phi-4", "tiiuae/falcon-40b", "zero_shot", "G-Eval", "xgboost"])
def test_no_such_program_passes_for_a_person(name):
    file = table(long_rows(synthetic(people=("anna", "ben", name))))
    options = {} if name == "xgboost" else offers(file, "may be a model")[0]
    assert checked_read(file, **options).study().annotators == ("anna", "ben")


def test_a_record_may_say_that_it_is_no_humans():
    rows = [(*row, row[1] != "cho") for row in long_rows(FIRST)[1:]]
    study = checked_read(table([("item", "annotator", "label", "is_human"), *rows])).study()
    assert study.annotators == ("ana", "ben")


@pytest.mark.parametrize(
    "people", [("anna_smith", "anna_jones", "ben"), ("nurse_1-01", "nurse_1-02", "doctor_2-01")]
)
def test_people_with_like_names_stay_apart(people):
    answers = synthetic(people=people)
    assert one([table(own_rows(answers, who), f"{who}.csv") for who in people]) == answers


@pytest.mark.parametrize("name", ["R2", "A3COT7XK2", "Olmo Garcia", "team1/ann-1"])
def test_these_are_people_unasked(name):
    answers = synthetic(people=("Human 1", "ben", name))
    assert one(table(long_rows(answers))) == answers


def test_a_headerless_table_of_predictions_brings_no_annotators():
    rows = [(item, f"0.{n:02}", FIRST[item, "ana"]) for n, item in enumerate(items_of(FIRST))]
    files = table(long_rows(FIRST)), table(rows, "more.csv")
    assert one(files) == FIRST


def test_a_file_that_joins_a_saved_study_is_asked_for_its_set(tmp_path):
    topics = {"news": FIRST, "tweets": synthetic(seed=1)}
    files = [
        table(own_rows(own, who), f"{who}_{topic}.csv")
        for topic, own in topics.items()
        for who in PEOPLE
    ]
    howsure.save(files, out=tmp_path / "s.howsure", **offers(files)[0])
    both = tmp_path / "s.howsure", table(own_rows(FIRST, "ana"), "dora_news.csv")
    found = one(both, **offers(both, "dora_news.csv may hold")[0])
    assert all(found[f"{item} (news)", "dora"] == FIRST[item, "ana"] for item in items_of(FIRST))
