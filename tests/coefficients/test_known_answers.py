"""Published examples, and mistakes reported against other tools, from file to result."""

import csv
import json
from pathlib import Path

import pytest

import howsure
from howsure.data.results import plain

CASES = json.loads(Path(__file__).with_name("known_answers.json").read_text())["cases"]
CASES = {case["name"]: case for case in CASES}
# The published 0.797259 was rounded twice: the fraction is 0.7972584977.
EXACT = {("Two raters, from Gwet's irrCAC", "alpha_nominal"): round(1 - 199 * 22 / 21_594, 10)}
FIGURES = [(name, figure) for name, case in CASES.items() for figure in case["expect"]]


def ratings(name):
    if "ratings" in CASES[name]:
        return CASES[name]["ratings"]
    table = enumerate(CASES[name]["table"])
    pairs = [(str(a), str(b)) for a, row in table for b, n in enumerate(row) for _ in range(n)]
    return list(zip(*pairs, strict=True))


@pytest.fixture
def long_file(tmp_path):
    def write(name):
        records = [
            {"item": f"item{i}", "annotator": f"coder{j}", "label": label}
            for j, row in enumerate(ratings(name))
            for i, label in enumerate(row)
            if label is not None
        ]
        path = tmp_path / "long.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture
def csv_file(tmp_path):
    def write(rows):
        with (tmp_path / "table.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / "table.csv"

    return write


def wide(name, gap=""):
    given = ratings(name)
    columns = ([gap if label is None else label for label in row] for row in given)
    body = ([f"item{i}", *row] for i, row in enumerate(zip(*columns, strict=True)))
    return [["item", *(f"coder{j}" for j in range(len(given)))], *body]


def first(source, **options):
    return howsure.agreement(source, **options).questions[0]


@pytest.mark.parametrize(("name", "figure"), FIGURES)
def test_figure(long_file, name, figure):
    case, kind = CASES[name], figure.removeprefix("alpha_")
    level = kind if kind in ("nominal", "ordinal", "interval", "ratio") else None
    found = first(long_file(name), level=level, order=case.get("order"))
    expected = EXACT.get((name, figure), case["expect"][figure])
    if figure == "alpha_per_label":
        values = {label: alpha.value for label, alpha in found.alpha_per_label.items()}
        assert values == pytest.approx(expected, abs=5e-7)
        return
    if level or kind == "masi":
        assert found.alpha.level == kind
        value = found.alpha.value
    else:
        coefficient = getattr(found, figure.removesuffix("_se"))
        value = coefficient.se if figure.endswith("_se") else coefficient.value
    if expected is None:
        assert value is None
    else:
        digits = max(len(str(expected).partition(".")[2]), 4)
        assert value == pytest.approx(expected, abs=0.5 * 10**-digits)


def test_positions_are_not_people(csv_file):
    found = first(csv_file(wide("Fleiss 1971, psychiatric diagnoses")), layout="anonymous")
    assert found.fleiss_kappa.value == pytest.approx(0.430245, abs=5e-7)
    assert (found.annotators, found.cohen_kappa.value, found.conger_kappa) == (None, None, None)
    assert found.detail.pairs.table.height == found.detail.without.table.height == 0


def test_a_dominant_label_is_explained(long_file):
    notes = " ".join(first(long_file("High agreement, negative kappa")).notes)
    assert 'one label dominates: "0" is 97.2%' in notes
    assert "no evidence of systematic disagreement" in notes


@pytest.mark.parametrize("gap", ["NA", "NaN", "null"])
def test_a_gap_is_not_a_label(csv_file, gap):
    result = howsure.agreement(csv_file(wide("A gap is not a label", gap)))
    assert result.questions[0].alpha.value == 1
    assert gap in " ".join(result.receipt.sentences())


def test_one_label_is_undefined_with_a_reason(long_file):
    found = first(long_file("Only one label was used"))
    assert found.alpha.reading.startswith("Alpha is undefined.")
    assert 'Only one label, "1", was used' in found.notes[0]
    assert found.fleiss_kappa.reason and found.cohen_kappa.reason and found.gwet_ac1.reason
    json.dumps(plain(found), allow_nan=False)


def test_zero_alpha_is_explained(long_file):
    found = first(long_file("One disagreement on a rare label"))
    assert "is 0.000" in found.alpha.reading
    assert "a second annotator matched none" in found.notes[0]
    assert found.notes[1].startswith("Alpha is 0 because")


def test_words_are_never_ordered_alphabetically(csv_file):
    names = {"low": "pear", "mid": "apple", "high": "quince"}
    path = csv_file([[names.get(cell, cell) for cell in row] for row in wide("Ordered words")])
    with pytest.raises(howsure.InputError, match="`order`"):
        howsure.agreement(path, level="ordinal")
    assert first(path, order=list(names.values())).alpha.value == pytest.approx(0.763558, abs=5e-7)


def test_the_variant_of_fleiss_kappa_is_named(long_file):
    table = first(long_file("Unequal numbers of raters")).coefficients
    assert "Gwet's variant" in table["note"][table["coefficient"].index("Fleiss' kappa")]


def test_an_item_with_no_labels(csv_file):
    path = csv_file(wide("An item with no labels"))
    assert (first(path).items, first(path).compared_items) == (2, 1)
    last = list(howsure.analyze(path).labels.rows())[-1]
    assert (last["item"], last["label"], last["status"]) == ("item2", None, "unlabelled")


def test_a_tie(long_file):
    row = next(howsure.analyze(long_file("A tie")).labels.rows())
    assert row["tie"]
    assert row["p:dog"] == pytest.approx(row["p:cat"])


def test_raters_in_rows_or_in_columns(csv_file):
    path = csv_file(wide("Raters in rows or in columns"))
    upright, swapped = first(path, layout="wide"), first(path, layout="transposed")
    assert (upright.items, upright.annotators, swapped.items, swapped.annotators) == (6, 2, 2, 6)
    assert swapped.alpha.value == pytest.approx(-0.076596, abs=5e-7)


def test_a_constant_item_column_is_refused(csv_file):
    given = ratings("The item column is constant")
    rows = [["same", f"coder{j}", label] for j, row in enumerate(given) for label in row]
    with pytest.raises(howsure.InputError, match="item_id"):
        howsure.agreement(csv_file([["item_id", "annotator", "label"], *rows]))
