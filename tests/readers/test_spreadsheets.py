"""Sheets laid out for the eye: merged cells, subtotals, and tables that share a sheet."""

import random

import pytest

from howsure import InputError
from tests.readers.helpers import (
    PEOPLE,
    by_question,
    checked_read,
    items_of,
    long_rows,
    one,
    own_rows,
    said,
    synthetic,
    table,
    text_of,
    wide_rows,
)

TONE, GRADE = synthetic(n_items=30), synthetic("12345", n_items=30, seed=1)
SYSTEMS = "bart", "t5", "pegasus"


def merged(rows, *columns):
    above = [(), (), *rows[1:]]
    return [
        [
            "" if n in columns and before[n : n + 1] == row[n : n + 1] else own
            for n, own in enumerate(row)
        ]
        for row, before in zip(rows, above, strict=False)
    ]


def by_system(header):
    return [
        (*header, "rater", "score"),
        *(
            (text_of(n // 9), SYSTEMS[n // 3 % 3], who, grade)
            for n, ((_, who), grade) in enumerate(GRADE.items())
        ),
    ]


def stacked():
    asked = ("tone", TONE), ("grade", GRADE)
    rows = [(question, *row) for question, own in asked for row in wide_rows(own)[1:]]
    return [("question", "item", *PEOPLE), *rows]


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        (long_rows(TONE), [0]),
        (long_rows(dict(sorted(TONE.items(), key=lambda entry: entry[0][1]))), [1]),
        (long_rows(synthetic(n_items=60, people=[f"w{n}" for n in range(20)], gaps=0.7)), [0]),
        (by_system(("prompt", "system")), [0, 1]),
        (stacked(), [0]),
    ],
)
def test_merged_cells_stand_for_all_their_rows(rows, columns):
    sparse = merged(rows, *columns)
    assert sum(not row[columns[0]] for row in sparse) > len(rows) / 2
    assert by_question(table(sparse)) == by_question(table(rows))
    assert "read as the one above it" in said(checked_read(table(sparse)))


@pytest.mark.parametrize("seed", range(10))
def test_a_rater_who_skips_rows_is_not_filled_in(seed):
    answers = synthetic([str(n) for n in range(1, 10)], n_items=20 + 5 * seed, seed=seed)
    kept = {key: own for key, own in answers.items() if key[1] != "ana" or int(key[0][1:]) % 2}
    assert one(table(wide_rows(kept))) == kept


@pytest.mark.parametrize(
    "extra",
    [
        [("Batch 1 total", 47, 44, 50)],
        [("Sub-total", 47, 44, 50)],
        [("Mean score", 3, 3.2, 2.9), ("SD", 1.1, 1.3, 0.9)],
        [("", 3.1, 3.2, 2.9)],
        [("", "Batch 2", "", "")],
    ],
)
def test_subtotals_and_headings_are_no_items(extra):
    rows = wide_rows(GRADE)
    assert one(table([*rows[:16], *extra, *rows[16:]])) == GRADE


def test_items_that_are_named_like_totals_are_kept():
    words = ["Age", "Sex", "sum", "Weight", "Height", "Pulse", "Diet", "Sleep"]
    words += ["Vitamin B12", "Number of falls"]
    answers = {(words[int(i[1:]) - 1], who): own for (i, who), own in synthetic(n_items=10).items()}
    assert one(table(wide_rows(answers))) == answers


def test_counts_of_each_label_under_a_table_are_no_items():
    rows = wide_rows(GRADE)
    counts = [[own, *(sum(row[n] == own for row in rows) for n in (1, 2, 3))] for own in "12345"]
    assert one(table([*rows, *counts])) == GRADE


@pytest.mark.parametrize("people", [("ana", "dee", "eve"), ("dee", "eve", "fay")])
def test_a_second_header_with_other_people_is_refused(people):
    rows = wide_rows(TONE)
    with pytest.raises(InputError, match=r"Row 17 .* second header"):
        checked_read(table([*rows[:16], ("item", *people), *rows[16:]]))


def test_tables_side_by_side_are_read_only_where_their_ids_line_up():
    ana, ben = (own_rows(TONE, who, ("id", who)) for who in PEOPLE[:2])

    def beside():
        return table([(*left, "", *right) for left, right in zip(ana, ben, strict=True)])

    assert one(beside()) == {key: own for key, own in TONE.items() if key[1] != "cho"}
    ben[1:] = random.Random(0).sample(ben[1:], 30)
    with pytest.raises(InputError, match="side by side"):
        checked_read(beside())


@pytest.mark.parametrize("lead", [["Issue"], ["Issue", "Text"]])
@pytest.mark.parametrize("by_person", [True, False])
def test_a_header_of_two_rows_whose_first_names_are_merged_down(lead, by_person):
    asked = {"tone": TONE, "grade": GRADE}
    pairs = [(who, q) for who in PEOPLE for q in asked]
    pairs = pairs if by_person else [(q, who) for q in asked for who in PEOPLE]
    upper = ["" if n and pair[0] == pairs[n - 1][0] else pair[0] for n, pair in enumerate(pairs)]
    cells = [pair if by_person else pair[::-1] for pair in pairs]
    rows = [
        [*[item, text_of(item)][: len(lead)], *(asked[q][item, who] for who, q in cells)]
        for item in items_of(TONE)
    ]
    header = [[*lead, *upper], [*[""] * len(lead), *(pair[1] for pair in pairs)]]
    assert by_question(table(header + rows)) == asked


@pytest.mark.parametrize("mark", [("bart", "Average"), ("Average", "")])
def test_subtotals_beside_a_column_of_groups(mark):
    header, *rows = ([SYSTEMS[n // 16], *row] for n, row in enumerate(wide_rows(GRADE)))
    rows = [["system", *header[1:]], *rows[:15], [*mark, 3.1, 2.9, 3], *rows[15:]]
    assert one(table(rows)) == GRADE


def scores(people=PEOPLE, n_items=30):
    rng = random.Random(0)
    items = [f"i{n + 1}" for n in range(n_items)]
    return {(item, who): f"{rng.uniform(1, 99):.0f}.25" for item in items for who in people}


@pytest.mark.parametrize("absent", PEOPLE)
def test_a_rater_who_saw_one_system_only_is_not_filled_in(absent):
    answers = {k: own for k, own in scores().items() if k[1] != absent or int(k[0][1:]) % 2}
    rows = [
        (f"i{n + 1}", *(answers.get((f"i{n + 1}", who), "") for who in PEOPLE), "AB"[n % 2])
        for n in range(30)
    ]
    assert one(table([("item", *PEOPLE, "split"), *rows])) == answers


@pytest.mark.parametrize(("name", "place"), [("Max", 12), ("Min", 12), ("Min", 5)])
def test_somebody_called_max_or_min_is_no_summary(name, place):
    people = [f"P{n}" for n in range(12)]
    people.insert(place, name)
    answers = scores(people, n_items=10)
    items = items_of(answers)
    rows = [(who, *(answers[item, who] for item in items)) for who in people]
    assert one(table([("rater", *items), *rows])) == answers


def test_a_last_row_of_maxima_is_a_summary():
    rows = wide_rows(GRADE)
    assert one(table([*rows, ("Max", *(max(r[n] for r in rows[1:]) for n in (1, 2, 3)))])) == GRADE


def test_a_total_may_name_its_group():
    answers = scores()
    header, *rows = wide_rows(answers)
    rows = [(item, "news" if n < 15 else "blogs", *own) for n, (item, *own) in enumerate(rows)]
    rows.insert(15, ("Total", "news", 712.5, 803.5, 690.5))
    assert one(table([(header[0], "genre", *header[1:]), *rows])) == answers


def test_a_first_row_with_a_rare_label_and_a_remark_is_no_header():
    answers = TONE | {("s01", who): "unclear" for who in PEOPLE}
    header, first, *rows = wide_rows(answers)
    assert one(table([(*header, ""), (*first, "discuss"), *((*r, "") for r in rows)])) == answers


@pytest.mark.parametrize(("name", "cell"), [("parent_id", "{before}"), ("id", "{n:03}")])
def test_a_second_column_of_ids_need_not_be_a_second_table(name, cell):
    rows = [
        (n, ana, cell.format(n=n, before=max(n - 1, 1)), *rest)
        for n, (_, ana, *rest) in enumerate(wide_rows(TONE)[1:], 1)
    ]
    found = one(table([("id", PEOPLE[0], name, *PEOPLE[1:]), *rows]))
    assert found == {(str(int(item[1:])), who): own for (item, who), own in TONE.items()}
