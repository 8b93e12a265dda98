"""Tables as people type them, where a misreading would give a plausible but wrong study."""

import pytest

from howsure.errors import InputError
from howsure.readers import read
from tests.readers.helpers import (
    PEOPLE,
    as_json,
    by_question,
    checked_read,
    items_of,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    said,
    synthetic,
    table,
    typed,
    wide_rows,
    workbook,
)

TONE = synthetic()
SCORES = synthetic(tuple("12345"), n_items=60, seed=2)
POLAR = synthetic(("-2", "-1", "0", "1", "2"))
QUESTIONS = {"tone": TONE, "depth": synthetic(tuple("123"), seed=1)}
ITEMS = items_of(TONE)


def with_row_count(rows):
    return [["", *rows[0]], *([n, *row] for n, row in enumerate(rows[1:]))]


def with_majority(answers, name):
    header, *rows = wide_rows(answers)
    return table([[*header, name], *([*row, max(row[1:], key=row.count)] for row in rows)])


@pytest.mark.parametrize("form", ["({})", "{}-", "–{}"])
def test_negatives_as_people_type_them(form):
    retyped = {
        key: form.format(label[1:]) if label < "0" and key[1] == "ana" else label
        for key, label in POLAR.items()
    }
    assert one(table(wide_rows(retyped)), level="interval") == POLAR


@pytest.mark.parametrize("labels", [("1", "1-", "2", "2-"), ("(1)", "(2)"), ("0", "1-", "1+")])
def test_grades_and_options_are_no_negatives(labels):
    answers = synthetic(labels)
    assert one(table(long_rows(answers))) == answers


def test_an_order_keeps_what_looks_like_a_negative():
    answers = synthetic(("0", "1-", "1"))
    assert one(table(long_rows(answers)), order=["0", "1-", "1"]) == answers


@pytest.mark.parametrize("corner", ["", "Essay"])
def test_annotators_who_are_numbered_in_the_header(corner):
    answers = synthetic(tuple("12345"), people=tuple("123"))
    assert one(table(wide_rows(answers, tuple("123"), first=corner))) == answers


def test_a_first_row_of_ratings_that_happens_to_count_up():
    rows = [["s00", 1, 2, 3], *wide_rows(SCORES)[1:]]
    assert checked_read(table(rows)).study().n_items == 61


@pytest.mark.parametrize("corner", ["participant", "coder"])
def test_annotators_in_rows_under_numbered_items(corner):
    answers = {(str(7 * int(item[1:])), who): label for (item, who), label in SCORES.items()}
    rows = list(zip(*wide_rows(answers, first=corner), strict=True))
    assert one(table(rows)) == one(table(with_row_count(rows))) == answers


def test_the_label_no_is_no_heading_for_a_column_of_numbers():
    rows = [(n, f"text number {n} to rate", "no", "yes") for n in range(1, 20)]
    header = ("pmid", "Satz", "ana", "ben")
    assert checked_read(table([header, *rows]), layout="wide").study().n_items == 19


def test_a_title_over_two_columns():
    def rows(who):
        return [["Coding round 2"], [], *own_rows(TONE, who, ("Essay", "relevant"))]

    assert one([table(rows(who), f"{who}.csv") for who in PEOPLE]) == TONE


def test_an_unnamed_last_column_is_not_taken_for_row_names():
    header, *rows = wide_rows(TONE)
    with pytest.raises(InputError, match="Name every column"):
        read(table([header[:-1], *rows]))
    from_r = [long_rows(TONE)[0], *([n, *row] for n, row in enumerate(long_rows(TONE)[1:], 1))]
    assert one(table(from_r)) == TONE


def test_more_statistics_under_the_table():
    footer = [["Mean score", 3.1, 2.9, 3.3], ["Std. dev.", 1.2, 1.1, 1.3], ["Max", 5, 5, 5]]
    assert one(table([*wide_rows(SCORES), *footer])) == SCORES


@pytest.mark.parametrize("name", ["Mode", "most_common", "overall", "Final (after discussion)"])
def test_a_summary_is_no_annotator(name):
    assert one(with_majority(TONE, name)) == TONE


def test_a_last_column_that_follows_the_votes_is_asked_about():
    assert offered(with_majority(SCORES, "MV"), '"MV" may have been made')[0] == {"label": SCORES}
    people = (*PEOPLE, "MV")
    real = synthetic(n_items=60, people=people)
    assert one(table(wide_rows(real, people))) == real


@pytest.mark.parametrize("initials", ["SD", "NR", "IP", "MS"])
def test_initials_that_read_like_a_word(initials):
    people = ("JK", initials, "TL")
    answers = synthetic(tuple("12345"), people=people)
    assert one(table(wide_rows(answers, people))) == answers


def test_initials_after_a_question_are_no_unit_of_time():
    people = ("JK", "MS", "AT")
    asked = {q: synthetic(people=people, seed=n) for n, q in enumerate(("tone", "frame"))}
    header = ["id", *(f"{q}_{who}" for q in asked for who in people)]
    rows = [[i, *(asked[q][i, who] for q in asked for who in people)] for i in ITEMS]
    assert by_question(table([header, *rows])) == asked


@pytest.mark.parametrize("asking", ["question", "variable", "aspect"])
@pytest.mark.parametrize("item", ["id", "Essay"])
def test_questions_in_rows_beside_unknown_names(item, asking):
    rows = [[i, q, *(own[i, w] for w in PEOPLE)] for i in ITEMS for q, own in QUESTIONS.items()]
    assert by_question(table([[item, asking, *PEOPLE], *rows])) == QUESTIONS


@pytest.mark.parametrize("asking", ["question", "criterion"])
def test_an_unknown_annotator_column_beside_a_question_column(asking):
    rows = [(who, i, q, own[i, who]) for i, who in TONE for q, own in QUESTIONS.items()]
    assert by_question(table([("Teacher", "id", asking, "label"), *rows])) == QUESTIONS


def test_unknown_names_among_many_columns():
    asked = {f"v{n}": synthetic(("0", "1"), seed=n) for n in range(5)}
    rows = [(*key, *(own[key] for own in asked.values())) for key in TONE]
    assert by_question(table([("Essay", "Teacher", *asked), *rows])) == asked


def test_a_row_count_in_only_one_of_the_files():
    rows = {who: own_rows(TONE, who, ("Essay", "label")) for who in PEOPLE}
    rows["ana"] = with_row_count(rows["ana"])
    assert one([table(rows[who], f"{who}.csv") for who in PEOPLE]) == TONE


def test_ids_that_pandas_saved_as_decimals():
    numbered = {(str(int(item[1:])), who): label for (item, who), label in TONE.items()}
    late = {(f"{item}.0", who): label for (item, who), label in numbered.items()}
    files = [table(own_rows(late if w == "ben" else numbered, w), f"{w}.csv") for w in PEOPLE]
    assert one(files) == numbered


def test_ids_that_a_spreadsheet_rounded():
    rows = [(f"1.2345{int(item[1:]) // 3}E+18", who, k) for (item, who), k in TONE.items()]
    with pytest.raises(InputError, match="rounded the item ids"):
        read(table([("tweet_id", "annotator", "label"), *rows]))


def test_one_annotators_own_words_are_pointed_out():
    answers = synthetic(("yes", "no"))
    assert "nobody else" not in said(checked_read(table(long_rows(answers))))
    short = {key: label[0] if key[1] == "ben" else label for key, label in answers.items()}
    assert offered(table(long_rows(short)), '"n" for "no"') == [
        {"label": answers},
        {"label": short},
    ]
    kept = checked_read(table(long_rows(short)), similar_labels="keep")
    assert '"ben" used only "n", "y"' in said(kept)


def test_counts_with_a_few_votes_missing():
    votes, labels = synthetic(n_items=40, gaps=0.1), sorted(set(TONE.values()))
    rows = [
        [item, *(sum(votes.get((item, who)) == label for who in PEOPLE) for label in labels)]
        for item in items_of(votes)
    ]
    assert offers(table([["item", *labels], *rows]), "count votes")[0]["layout"] == "counts"


def test_a_cross_table_is_refused():
    with pytest.raises(InputError, match="is a cross table"):
        read(typed(",yes,no\nyes,20,5\nno,10,15\n"))


def test_gold_by_line_needs_a_study_without_ids():
    numbered = {(str(21 - int(item[1:])), who): label for (item, who), label in TONE.items()}
    dataset = read(workbook({"Sheet1": long_rows(numbered)}))
    with pytest.raises(InputError, match="needs a column of items"):
        read(dataset, gold=typed("neutral\npositive\n"))


def test_rows_or_columns_that_are_named_like_raters_or_items():
    people = ("rater1", "rater2", "rater3")
    answers = synthetic(people=people)
    assert one(table(zip(*wide_rows(answers, people, first=""), strict=True))) == answers
    numbered = {(f"item{item[1:]}", who): label for (item, who), label in TONE.items()}
    assert one(table(zip(*wide_rows(numbered, first=""), strict=True))) == numbered


def test_two_kinds_of_annotator_are_no_questions():
    people = ("expert1", "expert2", "student1", "student2")
    answers = synthetic(people=people)
    assert one(table(wide_rows(answers, people))) == answers


def test_questions_after_numbered_raters():
    people = {"ana": "rater1", "ben": "rater2", "cho": "rater3"}
    header = ["id", *(f"{people[who]}_{q}" for who in PEOPLE for q in QUESTIONS)]
    rows = [[i, *(own[i, who] for who in PEOPLE for own in QUESTIONS.values())] for i in ITEMS]
    assert by_question(table([header, *rows])) == {
        q: {(i, people[who]): label for (i, who), label in own.items()}
        for q, own in QUESTIONS.items()
    }


def test_each_person_heads_their_column_in_their_own_way():
    columns = dict(zip(PEOPLE, ("mine", "Urteil", "xyz"), strict=True))
    files = [table(own_rows(TONE, who, ("id", columns[who])), f"{who}.csv") for who in PEOPLE]
    assert one(files) == TONE


def test_capital_letters_over_small_ones():
    answers = synthetic(tuple("abc"), people=tuple("ABC"))
    study = checked_read(table([row[1:] for row in wide_rows(answers, tuple("ABC"))])).study()
    assert (study.annotators, study.n_items) == (tuple("ABC"), 20)


def test_a_sparse_first_row_is_no_title():
    assert checked_read(typed("7,,\n1,1,2\n2,2,2\n1,1,1\n")).study().n_items == 4


def test_a_pair_of_texts_is_the_item():
    rows = [
        (f"premise number {item[1]}", f"hypothesis number {item[2]}", who, label)
        for (item, who), label in TONE.items()
    ]
    study = checked_read(table([("premise", "hypothesis", "annotator", "label"), *rows])).study()
    assert (study.n_items, study.n_judgments) == (20, 60)


def test_rows_flagged_as_cancelled():
    rows = [(*row, row[1] == "cho") for row in long_rows(TONE)[1:]]
    found = one(table([("item", "annotator", "label", "was_cancelled"), *rows]))
    assert found == {key: label for key, label in TONE.items() if key[1] != "cho"}


def test_two_bare_matrices_hold_different_items():
    rows = [row[1:] for row in wide_rows(SCORES)[1:]]
    study = checked_read([table(rows[:30], "a.csv"), table(rows[30:], "b.csv")]).study()
    assert (study.n_items, study.n_judgments) == (60, 180)


def test_one_persons_files_of_one_name():
    header, *rows = own_rows(TONE, "ana")
    files = [table([header, *rows[:10]], "ana.csv"), table([header, *rows[10:]], "ana.csv")]
    assert one(files) == {key: label for key, label in TONE.items() if key[1] == "ana"}


def test_votes_keyed_by_item():
    votes = {item: [TONE[item, who] for who in PEOPLE] for item in ITEMS}
    study = checked_read(as_json(votes)).study()
    assert (study.anonymous, study.n_items, study.n_judgments) == (True, 20, 60)


@pytest.mark.parametrize(
    "between", [["Round 2", *PEOPLE], ["Subtotal", 20, 20, 20], ["Mean", 1.5, 2, 2]]
)
def test_a_heading_or_a_total_amid_the_rows_is_no_item(between):
    answers = synthetic(n_items=40)
    rows = wide_rows(answers)
    assert one(table([*rows[:21], between, *rows[21:]])) == answers


@pytest.mark.parametrize("second", [["item", "cho", "ana", "ben"], ["item", "ana", "ben", "dee"]])
def test_a_second_header_with_other_columns_is_refused(second):
    rows = wide_rows(synthetic(n_items=40))
    with pytest.raises(InputError, match=r"Row 22 of labels\.csv is a second header"):
        checked_read(table([*rows[:21], second, *rows[21:]]))


def test_a_sheet_without_a_header_may_go_on_with_the_same_people():
    answers = synthetic(n_items=40)
    rows = wide_rows(answers)
    assert offered(workbook({"one": rows[:21], "two": rows[21:]}), "no header")[0] == {
        "label": answers
    }


@pytest.mark.parametrize("examples", [["EXAMPLE"], ["Example 1", "Example 2"], ["e.g."]])
def test_a_templates_examples_are_no_items(examples):
    header, *rows = wide_rows(TONE)
    filled = [(name, *["positive"] * len(PEOPLE)) for name in examples]
    assert one(table([header, *filled, *rows])) == TONE


def test_items_that_are_all_called_example_are_kept():
    named = {(f"example {ITEMS.index(item)}", who): own for (item, who), own in TONE.items()}
    assert one(table(wide_rows(named))) == named
