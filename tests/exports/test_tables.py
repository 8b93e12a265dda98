import csv
import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from howsure import InputError
from howsure.data.results import Table
from howsure.exports.tables import FORMATS, format_of, to_bytes
from howsure.readers import File, read_table

FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "-", "-1\n=2", "'=1", "''-x"]
HARMLESS = ["-1", "+2.5", "-1e-07", "'", "'-1", "it's", "a=b", "007", "1.0", "true"]
AWKWARD = ['say "hi", ok', "two\r\nlines", "한국어 🙂", "a\u2028b", " pad ", "{=1}", "_x000D_"]
AWKWARD += ["<r>a & b</r>", "https://example.org", "2024-01-02", "NA", "null", "1" * 25]


def cells(column):
    data = to_bytes({"cell": column, "n": range(len(column))}, "csv")
    return [row["cell"] for row in csv.DictReader(io.StringIO(data.decode(), newline=""))]


def test_csv_escapes_formulas_and_nothing_else():
    assert cells(FORMULAS) == [f"'{text}" for text in FORMULAS]
    assert cells(HARMLESS) == HARMLESS
    assert to_bytes({"=name": []}, "csv") == b"'=name\r\n"


def test_csv_spells_booleans_numbers_and_undefined_figures():
    assert cells([True, False, None, -1, 0.1 + 0.2]) == ["true", "false", "", "-1", repr(0.1 + 0.2)]
    assert cells(np.array([np.nan, -0.5])) == ["", "-0.5"]


@pytest.mark.parametrize("format", FORMATS)
def test_text_survives_a_round_trip(format):
    texts = FORMULAS + HARMLESS + AWKWARD
    table = Table(item=texts, text=texts[::-1])
    assert read_table(File(f"t.{format}", to_bytes(table, format))) == table


@given(st.lists(st.text("'=+-@\t\r\n1.e\", a", min_size=1, max_size=5), min_size=1))
def test_csv_escapes_are_undone_exactly(texts):
    table = Table(item=[f"i{n}" for n in range(len(texts))], text=texts)
    assert read_table(File("t.csv", to_bytes(table, "csv"))) == table


def test_a_workbook_holds_no_formula_or_link():
    texts = FORMULAS + AWKWARD
    sheet = openpyxl.load_workbook(io.BytesIO(to_bytes({"=text": texts}, "xlsx"))).active
    assert [(cell.data_type, cell.hyperlink) for cell in sheet["A"]] == [("s", None)] * (
        len(texts) + 1
    )


def test_json_lines_have_one_line_a_row_whatever_splits_them():
    texts = ["a\u2028b\x85c\n", "half \ud83d"]
    lines = to_bytes({"text": texts}, "jsonl").decode().splitlines()
    assert [json.loads(line)["text"] for line in lines] == texts


def test_a_long_table_is_written_whole():
    assert to_bytes({"n": np.arange(250_000)}, "csv").split()[1:] == [
        b"%d" % n for n in range(250_000)
    ]


@pytest.mark.parametrize("table", [{"text": ["x" * 40_000]}, {"n": range(2**20)}])
def test_a_workbook_refuses_what_it_would_cut_short(table):
    with pytest.raises(InputError, match="CSV"):
        to_bytes(table, "xlsx")


def test_formats():
    assert format_of(Path("a.b/C.XLSX")) == "xlsx"
    with pytest.raises(InputError, match="jsonl"):
        format_of(Path("labels.txt"))
    with pytest.raises(InputError, match="jsonl"):
        to_bytes({}, "parquet")
