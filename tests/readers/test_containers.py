"""Encodings, Parquet and workbooks."""

import io
import json
import random
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from howsure import InputError
from howsure.readers import File, read
from howsure.readers.containers import text
from howsure.readers.containers.sources import open_source
from tests.readers.helpers import WORDS, long_rows, one, said, synthetic, table, typed, wide_rows

TONE = synthetic()


def parquet(records, features=None, **options):
    rows, data = pa.Table.from_pylist(records), io.BytesIO()
    if features:
        about = json.dumps({"info": {"features": features}})
        rows = rows.replace_schema_metadata({"huggingface": about})
    pq.write_table(rows, data, **options)
    return File("train-00000-of-00001.parquet", data.getvalue())


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1251", ("отрицательный", "нейтральный", "положительный")),
        ("shift-jis", ("否定的", "どちらでもない", "肯定的")),
        ("gbk", ("负面评价", "中性评价", "正面评价")),
        ("cp949", ("부정적", "중립적", "긍정적")),
        ("cp1252", ("négatif", "neutre", "très réussi")),
        ("utf-16", ("négatif", "중립적", "正面")),
    ],
)
def test_encodings(encoding, labels):
    answers = synthetic(labels)
    assert one(table(long_rows(answers), encoding=encoding)) == answers


def test_the_first_accent_may_come_late():
    answers = synthetic(n_items=8_000) | {("last", "ana"): "très réussi"}
    assert one(table(long_rows(answers))) == answers
    # Two accents cannot tell one legacy encoding from another, so the receipt shows the guess.
    legacy = table(long_rows(answers), encoding="cp1252")
    assert "is wrong, name the encoding" in said(read(legacy))
    assert one(legacy, encoding="cp1252") == answers


@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip", "none"])
def test_parquet(compression):
    records = [{"item": i, "annotator": who, "label": k} for (i, who), k in TONE.items()]
    assert one(parquet(records, compression=compression)) == TONE


def test_parquet_with_nested_class_labels():
    def votes(item):
        own = {who: label for (i, who), label in TONE.items() if i == item}
        return {"annotator_id": list(own), "label": list(map(WORDS.index, own.values()))}

    records = [{"id": row[0], "annotators": votes(row[0])} for row in wide_rows(TONE)[1:]]
    inner = {"label": {"names": WORDS, "_type": "ClassLabel"}, "annotator_id": {"_type": "Value"}}
    features = {"annotators": {"feature": inner, "_type": "Sequence"}}
    assert one(parquet(records, features)) == TONE


def test_parquet_that_is_cut_off():
    whole = parquet([{"item": n, "a": 1, "b": 1} for n in range(50)])
    with pytest.raises(InputError, match="cut off or damaged"):
        read(File(whole.name, whole.data[:-20]))


def workbook_with(row, column, top=0, left=0):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate(wide_rows(TONE), start=top):
            sheet.write_row(number, left, cells)
        sheet.write_string(row, column, " ")
    return File("coding.xlsx", data.getvalue())


def test_a_stray_cell_far_away_is_refused_in_little_memory():
    file = workbook_with(1_048_575, 40)
    tracemalloc.start()
    with pytest.raises(InputError, match="row 1,048,576"):
        read(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_a_stray_cell_nearby_and_a_margin_change_nothing():
    assert one(workbook_with(5_000, 12, top=3, left=2)) == TONE


@pytest.mark.parametrize("seed", range(8))
def test_text_without_quotation_marks_is_cut_as_csv_cuts_it(monkeypatch, seed):
    monkeypatch.setattr(text, "_BLOCK", 90)
    rng, end = random.Random(seed), ["\n", "\r\n"][seed % 2]
    cells = ["", " ", "a", "é", "b\x0bc", "d\u2028e"]
    rows = [
        [f"i{n}", *rng.choices(cells, k=rng.choice([3] * 30 + [0, 1]))] * (rng.random() > 0.02)
        for n in range(700)
    ]
    body = (
        "".join(",".join(row) + rng.choice([end] * 50 + ["\r"]) for row in rows) + f"z,a,a,a{end}"
    )

    def read_as(header):
        (sheet,) = open_source(typed(f"{header},one,two,three{end}{body}"), {}).sheets
        return {name: list(column) for name, column in sheet.raw.items()}, sheet.lines.tolist()

    assert read_as("id") == read_as('"id"')
