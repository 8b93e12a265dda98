"""What the user says about columns, layouts and scales, and the messages when it cannot hold."""

import pandas as pd
import pytest

from howsure.errors import InputError
from howsure.readers import File, command_arguments, read, read_table
from tests.readers.helpers import (
    PEOPLE,
    SAMPLES,
    by_question,
    checked_read,
    items_of,
    lines,
    long_rows,
    offered,
    offers,
    one,
    said,
    skipped,
    synthetic,
    table,
    typed,
    wide_rows,
    workbook,
)

TONE = synthetic()
POLAR = synthetic(("-1", "0", "1"))
SETS = synthetic(("a", "b", "a;b"))
LONG, WIDE = table(long_rows(TONE)), table(wide_rows(TONE))


def test_a_tools_columns_can_be_overruled():
    file = SAMPLES / "toloka.tsv"
    shown = checked_read(file, text_column="GOLDEN:sentiment").study()
    assert shown.texts == shown.gold
    assert checked_read(file, label_column="ASSIGNMENT:status").study().labels[0] == "APPROVED"


def test_one_of_a_tools_label_columns():
    rows = [(i, who, label, POLAR[i, who]) for (i, who), label in TONE.items()]
    file = table([("Input.id", "WorkerId", "Answer.tone", "Answer.depth"), *rows])
    assert by_question(file, label_column="Answer.depth") == {"Answer.depth": POLAR}


def test_a_surveys_columns_can_be_named():
    rows = [(f"1/2/2024 10:0{n}:00", who, "x", "y", "zy"[n > 0]) for n, who in enumerate(PEOPLE)]
    file = table([("Timestamp", "Your initials", "First one", "Second one", "Third one"), *rows])
    with pytest.raises(InputError, match="no column that looks like labels"):
        read(table([("Timestamp", "Your name", "First one", "Second one"), *(r[:4] for r in rows)]))
    found = one(file, annotator_column="2", label_column=["First one", "Third one"])
    assert (len(found), found["Third one", "ana"]) == (6, "z")


def test_no_annotator_column():
    assert checked_read(LONG, annotator_column="none").study().anonymous


def test_a_long_layout_goes_by_position():
    assert len(one(typed("1,1,1\n2,2,2\n3,2,1\n"), layout="long")) == 3


def test_unnamed_columns_with_the_people_first():
    rows = [(who, item, label) for (item, who), label in TONE.items()]
    assert one(table(rows)) == TONE
    numbered = table([(PEOPLE.index(who), *rest) for who, *rest in rows])
    assert offers(numbered, "who judged")[0]["annotator_column"] == "column 1"


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (WIDE, {"layout": "grouped"}, "not named by question and annotator"),
        (WIDE, {"layout": "pairs"}, "do not make pairs"),
        (WIDE, {"layout": "counts"}, "Not every cell"),
        (typed("item\n1\n2\n"), {"layout": "wide"}, "no column that looks like labels"),
        (typed("coder,notes\na,\nb,\n"), {"layout": "transposed"}, "no column that looks like"),
        (typed("item,annotator\n1,a\n1,b\n"), {}, "no column that looks like labels"),
        (typed("annotator,label\na,x\na,y\n"), {}, "no column of items"),
        (
            table(long_rows(TONE, ("item", "annotator", "label_id"))),
            {},
            "not named like a question",
        ),
        (table(long_rows(SETS)), {"level": "ordinal"}, "have no order"),
        (table(long_rows(POLAR)), {"level": "ratio"}, "no negative values"),
        (LONG, {"gold": typed("item,label\n")}, "holds no known answers"),
        (LONG, {"gold": {"s01": ["neutral", "positive"]}}, "several labels"),
        ([LONG, ("s01", "ana", "neutral")], {}, "not both"),
        ({"item": "s01", "label": "x"}, {}, "a list of cells"),
        ({"ana": [1, 2], "ben": [1]}, {}, "differ in length"),
        (workbook({"Sheet1": []}), {}, "is empty"),
        (File("a.csv", b"a,b\n" + b"\1\2\3" * 50), {}, "is not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_so(source, options, message):
    with pytest.raises(InputError, match=message):
        read(source, **options)


def test_a_level_can_be_changed_and_kept():
    order = ["positive", "neutral", "negative"]
    ordered = read(LONG, order=order).study()
    assert read(ordered, level="ordinal").study().labels == tuple(order)
    assert read(ordered, level="nominal").study().level == "nominal"


def test_lists_where_one_choice_was_allowed():
    rows = [("1", "a", ["x"]), ("1", "b", {"x", "y"}), ("2", "a", ["y"])]
    dataset = checked_read(rows, multi_label="no")
    assert skipped(dataset) == {"several choices where one was expected": 1}


def test_gold_with_several_choices():
    study = checked_read(table(long_rows(SETS)), gold={"s01": "b + a", "s02": "b;a"}).study()
    assert study.gold == {"s01": "a + b", "s02": "a + b"}


def test_gold_that_is_of_no_use_is_accounted_for():
    assert "1 more are for items" in said(read(LONG, gold={"s01": "neutral", "x": "neutral"}))
    assert "filled in yet" in said(read(LONG, gold=typed("item,label\ns01,\n")))
    rows = [(*key, label, POLAR[key]) for key, label in TONE.items()]
    both = table([("item", "annotator", "tone", "stance"), *rows])
    dataset = read(both, question="stance", gold={"s01": "neutral"})
    assert not dataset.study().gold
    assert 'are for "tone"' in said(dataset)


def test_a_question_is_the_same_chosen_at_once_or_later():
    whole = read(SAMPLES / "label_studio.json")
    for name in whole.receipt.all_questions:
        later, at_once = (
            read(whole, question=name),
            read(SAMPLES / "label_studio.json", question=name),
        )
        assert one(later) == one(at_once)
        assert later.receipt.questions == at_once.receipt.questions


def test_frames_and_mappings_keyed_by_item():
    by_item = {item: {who: TONE[item, who] for who in PEOPLE} for item in items_of(TONE)}
    assert one(by_item) == one(pd.DataFrame(by_item).T) == TONE


def test_one_table_is_expected():
    with pytest.raises(InputError, match="Expected one table, and found 2"):
        read_table(workbook({"a": long_rows(TONE), "b": long_rows(TONE)}))


def test_a_command_cannot_hold_a_mapping_of_gold():
    with pytest.raises(InputError, match="from a file"):
        command_arguments(["labels.csv"], {"gold": {"s01": "neutral"}})


def test_a_chosen_questions_receipt_counts_only_its_own_gaps_and_merges():
    rows = [[*key, label, POLAR[key]] for key, label in TONE.items()]
    rows[0][2], rows[1][2], rows[2][2], rows[3][3] = "", "", rows[2][2].upper(), ""
    file = table([("item", "annotator", "tone", "stance"), *rows])
    whole = checked_read(file)
    assert (skipped(whole), len(whole.receipt.merged)) == ({"no answer": 3}, 1)
    for source in file, whole:
        stance = checked_read(source, question="stance")
        assert skipped(stance) == {"another question": 60, "no answer": 1}
        assert not stance.receipt.merged


def test_a_notebook_shows_what_was_read_unfolded():
    unfolded = read(LONG)._repr_html_().split("<details>")[0]
    assert "Read 60 judgments of 20 items by 3 annotators" in unfolded
    assert "neutral" in unfolded


def test_choices_that_seldom_stand_alone_are_asked_about():
    file = table(long_rows(synthetic(("calm;warm", "calm", "sharp;warm"))))
    several, one_each = (checked_read(file, **own).study() for own in offers(file, "several"))
    assert several.choice_names == ("calm", "sharp", "warm")
    assert one_each.labels == ("calm", "calm;warm", "sharp;warm")


def test_an_empty_list_among_several_choices_is_asked_about():
    answers = synthetic(([], ["a"], ["b"], ["a", "b"]), n_items=30)
    source = lines({"item": i, "rater": who, "label": own} for (i, who), own in answers.items())
    kept, dropped = (own["label"] for own in offered(source, "An empty list"))
    assert kept == {key: " + ".join(own) or "(none)" for key, own in answers.items()}
    assert dropped == {key: " + ".join(own) for key, own in answers.items() if own}
