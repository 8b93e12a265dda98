"""Files that come again, and the order in which files count."""

import pytest

from tests.readers.helpers import (
    PEOPLE,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    synthetic,
    table,
    wide_rows,
    workbook,
    zipped,
)

ANSWERS = synthetic(n_items=40)
FIRST = "s01", "ana"


def without(*keys):
    return {key: label for key, label in ANSWERS.items() if key not in keys}


def sheets(answers, people=PEOPLE, suffix=""):
    return [table(own_rows(answers, who), f"{who}{suffix}.csv") for who in people]


def book(answers, name):
    return workbook({who: own_rows(answers, who) for who in PEOPLE}, name)


@pytest.mark.parametrize(
    "write",
    [
        lambda new: [*sheets(ANSWERS), *sheets(new, ("ana", "ben"), " (2)")],
        lambda new: [table(wide_rows(ANSWERS), "w.csv"), table(wide_rows(new), "w (1).csv")],
        lambda new: [table(long_rows(new), "w (1).csv"), table(long_rows(ANSWERS), "w.csv")],
        lambda new: [book(ANSWERS, "coding.xlsx"), book(new, "coding (2).xlsx")],
    ],
)
def test_a_corrected_file_may_take_answers_out(write):
    corrected = without(FIRST, ("s02", "ben"))
    found = offered(write(corrected), "may be a corrected version")
    assert found == [{"label": corrected}, {"label": ANSWERS}]


def test_a_later_version_under_another_name_may_take_answers_out():
    corrected = without(*((f"s0{n}", "ana") for n in range(1, 6)))
    files = [*sheets(ANSWERS), *sheets(corrected, ["ana"], "_corrected")]
    assert one(files, **offers(files, "a later version")[0]) == corrected


def test_a_running_export_that_lost_one_answer_is_not_asked_about():
    files = [
        table(long_rows(ANSWERS), "monday.csv"),
        table(long_rows(without(FIRST)), "friday.csv"),
    ]
    assert one(files) == ANSWERS


def test_a_file_that_only_grew_or_goes_on_is_not_asked_about():
    header, *rows = long_rows(ANSWERS)
    for later in rows, rows[100:]:
        assert one([table([header, *rows[:110]]), table([header, *later], "labels (2).csv")]) == (
            ANSWERS
        )


@pytest.mark.parametrize(("old", "new"), [("week2", "week10"), ("ana", "ana (1)")])
@pytest.mark.parametrize("held", ["folder", "zip", "dropped"])
def test_the_later_of_two_answers_is_in_the_file_with_the_higher_number(old, new, held, tmp_path):
    changed = ANSWERS | {FIRST: "neutral" if ANSWERS[FIRST] != "neutral" else "positive"}
    files = [table(long_rows(own), f"work/{n}.csv") for n, own in ((new, changed), (old, ANSWERS))]
    (tmp_path / "work").mkdir()
    for file in files:
        (tmp_path / file.name).write_bytes(file.data)
    assert one({"folder": tmp_path, "zip": zipped(files), "dropped": files}[held]) == changed


def test_files_that_are_given_one_by_one_keep_their_order():
    changed = ANSWERS | {FIRST: "neutral" if ANSWERS[FIRST] != "neutral" else "positive"}
    files = [table(long_rows(ANSWERS), "round2.csv"), table(long_rows(changed), "round1.csv")]
    assert one(files) == changed
