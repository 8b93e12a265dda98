"""Spellings, gaps, several choices, scales and the options that change them."""

import json
import shlex

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from howsure.data.cells import natural, natural_keys
from howsure.data.results import plain
from howsure.errors import InputError
from howsure.readers import File, command_arguments, read
from tests.readers.helpers import (
    SAMPLES,
    checked_read,
    long_rows,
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


def answers(*labels):
    """Two annotators to an item, and a third on the first, so that gaps are absent rows."""
    rows = [(f"i{n // 2}", "ab"[n % 2], label) for n, label in enumerate(labels[1:])]
    return table([("item", "annotator", "label"), ("i0", "c", labels[0]), *rows])


def counts(source, **options):
    return checked_read(source, **options).study().label_counts


def test_spellings_of_one_label():
    file = answers("Café", " café", "cafe\u0301", "CAFÉ\u00a0", "ｃａｆé", "café.", "tea")
    assert counts(file) == {"café": 6, "tea": 1}
    assert checked_read(file).receipt.merged[0].count == 4


def test_numbers():
    assert counts(answers("3", "3.0", "3,0", "10", "0", "-1", "−1")) == {
        "-1": 2,
        "0": 1,
        "3": 3,
        "10": 1,
    }
    assert list(counts(answers("1.1", "1.10", "1.2", "1.2"))) == ["1.1", "1.10", "1.2"]
    assert counts(answers("2.5", "2.50", "2,5", "3"), level="interval") == {"2.5": 3, "3": 1}


def test_ids_stay_strings():
    file = typed("item,annotator,label\n002,01,a\n2,1,a\n12.10,1,b\n12.1,01,b\n002,1,a\n")
    study = checked_read(file).study()
    assert set(study.items) == {"002", "2", "12.10", "12.1"}
    assert set(study.annotators) == {"01", "1"}


def test_a_workbooks_numbers_join_a_csv():
    book = workbook({"Sheet1": [["id", "label"], [1, 3], [2, 0]]}, "ana.xlsx")
    found = one([book, typed("id,label\n1,3\n2,1\n", "ben.csv")])
    assert found == {("1", "ana"): "3", ("2", "ana"): "0", ("1", "ben"): "3", ("2", "ben"): "1"}


def test_markers_among_numbers_are_gaps():
    dataset = checked_read(answers("1", "2", "NA", "None", "n/a", "", "."))
    assert dataset.study().labels == ("1", "2")
    assert dataset.receipt.missing == {"": 1, ".": 1, "NA": 1, "None": 1, "n/a": 1}
    assert 'Read as missing: ".", "NA", "None", "n/a"' in said(dataset)


def test_none_and_na_can_be_labels():
    file = answers("None", "None", "mild", "NA", "severe")
    assert counts(file) == {"mild": 1, "NA": 1, "None": 2, "severe": 1}
    assert "read as a label" in said(checked_read(file))
    assert counts(file, missing=["na"]) == {"mild": 1, "None": 2, "severe": 1}


def test_na_fills_the_gaps_of_a_table_with_no_empty_cells():
    sparse = synthetic(gaps=0.2)
    file = table(wide_rows(sparse, gap="NA"))
    assert one(file) == sparse
    assert counts(file, not_missing=["NA"])["NA"] == 60 - len(sparse)


def test_missing_codes():
    file = answers("1", "2", "99", "-9", "1", "99.0")
    assert offers(file, "stands apart") == [
        {"missing": ["-9", "99"]},
        {"not_missing": ["-9", "99"]},
    ]
    assert counts(file, missing=[99, -9]) == {"1": 2, "2": 1}
    assert counts(file, missing=99, not_missing=[-9]) == {"-9": 1, "1": 2, "2": 1}


def test_repeats():
    file = typed("item,annotator,label\n1,a,x\n1,b,x\n2,a,x\n1,a,y\n2,a,X\n2,b,y\n")
    assert one(file)["1", "a"] == "y"
    assert skipped(checked_read(file)) == {
        "repeated with a different label, so the last counts": 1,
        "repeated with the same label": 1,
    }
    assert checked_read(file).receipt.skipped[0].examples == ("labels.csv, row 2",)


def test_a_typed_name_in_another_case():
    file = typed("item,coder,label\n1,ana,x\n2,Ana,y\n3,ana,x\n1,a,x\n1,A,x\n")
    assert set(checked_read(file).study().annotators) == {"ana", "a", "A"}


@pytest.mark.parametrize(
    "join", [";".join, "|".join, ", ".join, json.dumps, repr, lambda s: str(np.array(s))]
)
def test_several_choices(join):
    sets = [["x", "y"], ["y", "x"], ["x"], ["z", "X"], ["z"], ["y"]]
    study = checked_read(answers(*map(join, sets))).study()
    assert study.label_counts == {"x": 1, "x + y": 2, "x + z": 1, "y": 1, "z": 1}
    assert study.choices[study.labels.index("x + z")] == {"x", "z"}


def test_a_comma_in_a_label_is_no_list():
    study = checked_read(answers("Yes", "No", "Yes, mostly", "No, mostly")).study()
    assert (study.choices, study.n_labels) == (None, 4)


def test_codes_or_decimals_are_asked_about():
    file = answers("1", "2", "3", "1,2", "2,3")
    assert offers(file) == [{"multi_label": "yes"}, {"multi_label": "no"}]
    assert "1 + 2" in counts(file, multi_label="yes")
    assert "1.2" in counts(file, multi_label="no")


def test_merge_and_exclude():
    file = answers("pos", "Positive", "good", "neg", "neg")
    assert counts(file, merge={"good": "pos", "POS": "positive"}) == {"neg": 2, "Positive": 3}
    dataset = checked_read(file, exclude=["c"])
    assert dataset.study().annotators == ("a", "b")
    assert skipped(dataset) == {"by an annotator who was left out": 1}


def test_order():
    file = answers("mid", "low", "high", "High")
    study = checked_read(file, order=["none", "low", "MID", "high"]).study()
    assert (study.level, study.label_counts) == (
        "ordinal",
        {"none": 0, "low": 1, "mid": 1, "high": 2},
    )
    assert study.labels == ("none", "low", "mid", "high")
    assert checked_read(answers("10", "9", "2", "2"), level="ordinal").study().labels == (
        "2",
        "9",
        "10",
    )
    worded = answers("10 - great", "2 - poor", "5", "5")
    assert checked_read(worded, level="ordinal").study().labels == ("2 - poor", "5", "10 - great")


def test_a_level_holds_for_the_questions_that_can_have_it():
    dataset = checked_read(SAMPLES / "label_studio.json", level="interval")
    assert {s.question: s.level for s in dataset.studies} == {
        "clarity": "interval",
        "sentiment": "nominal",
    }
    assert "stay nominal" in said(dataset)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "ordinal"}, "`order`"),
        ({"level": "interval"}, "needs numbers"),
        ({"level": "high"}, "`level` must be one of"),
        ({"order": ["low", "high"]}, 'lacks "mid"'),
        ({"order": ["low", "mid", "high", "Low"]}, "twice"),
        ({"merge": {"lo": "mid"}}, 'no label "lo"'),
        ({"merge": {"low": "mid", "mid": "low"}}, "circle"),
        ({"merge": {"low": ""}}, "missing"),
        ({"exclude": ["zed"]}, 'no annotator "zed"'),
        ({"exclude": ["a", "b", "c"]}, "no labels"),
        ({"question": "tone"}, 'no question "tone"'),
        ({"encoding": "klingon"}, "no encoding"),
        ({"encoding": "hex"}, "no encoding"),
        ({"colour": "red"}, "no reading option"),
        ({"exclude": 3}, "exclude takes a list"),
        ({"exclude": b"a"}, "exclude takes a list"),
        ({"order": 5}, "order takes a list"),
        ({"order": {"low", "mid", "high"}}, "order takes a list"),
        ({"missing": [["low"]]}, "missing takes a list"),
        ({"question": ["label"]}, "question takes one name"),
        ({"encoding": 8}, "encoding takes one name"),
        ({"level": np.arange(2)}, "`level` must be one of"),
        ({"merge": ["low"]}, "merge maps"),
        ({"merge": {"low": ["mid"]}}, "merge maps"),
        ({"gold": 3}, "gold is a file"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        read(answers("low", "mid", "high", "high"), **options)


def test_a_dataset_passes_through():
    dataset = read(SAMPLES / "label_studio.json", exclude=["11"])
    assert read(dataset, exclude=["11"]) is dataset
    again = checked_read(dataset, question="clarity", level="ordinal", gold={101: 2})
    assert (again.study().level, again.study().gold) == ("ordinal", {"101": "2"})
    assert read(again.study()).study() is again.study()
    with pytest.raises(InputError, match="`exclude` applies to files"):
        read(dataset, exclude=["12"])


def test_a_receipt_without_names():
    receipt = read(SAMPLES / "per_annotator").receipt
    assert "labels_ben" in json.dumps(plain(receipt))
    for name in ("ana", "ben", "cho", "dev", "per_annotator"):
        assert name not in json.dumps(plain(receipt.without_names()))


def test_the_command_reproduces_the_reading(cli, tmp_path):
    labels = ("a, b", "it's $x", "-9", "p=q", "back\\slash")
    file = table(long_rows(synthetic(labels), ("my item", "who", "-what")), "-my labels.csv")
    gold = File("gold.csv", b'item,label\ns01,"a, b"\n')
    options = {"item_column": "my item", "label_column": ["-what"], "missing": ["-9"], "gold": gold}
    options |= {"merge": {"p=q": "a, b"}, "order": ["it's $x", "back\\slash", "a, b"]}
    options |= {"exclude": ["cho"], "question": None}
    for each in (file, gold):
        (tmp_path / each.name).write_bytes(each.data)
    arguments = shlex.split(command_arguments([file.name], options))
    done = cli("agreement", *arguments, "--json", cwd=tmp_path)
    found = json.loads(done.stdout)["questions"][0]["label_counts"]
    assert list(found.items()) == list(counts(file, **options).items())


def test_a_stray_word_among_numbers_is_pointed_out():
    dataset = checked_read(answers(*"123" * 4, "about 3", "NA", "2.5", "2.5e+00"))
    assert '"about 3" is no number' in said(dataset)
    assert (dataset.receipt.missing, dataset.study().label_counts["2.5"]) == ({"NA": 1}, 2)


@given(st.lists(st.from_regex(r"(s|t-2-)?[0-9]{0,3}", fullmatch=True), min_size=1, unique=True))
def test_the_quick_order_of_ids_is_the_natural_one(ids):
    assert [own for _, own in sorted(zip(natural_keys(ids), ids, strict=True))] == sorted(
        ids, key=natural
    )
