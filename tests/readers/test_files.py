"""Files as they are saved, files that are damaged, and the limits."""

import contextlib
import gzip
import json
import random
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from howsure import progress
from howsure.data import limits
from howsure.data.results import Table, plain
from howsure.errors import InputError
from howsure.exports.tables import to_bytes
from howsure.readers import File, read
from tests.readers.helpers import (
    PEOPLE,
    SAMPLES,
    checked_read,
    long_rows,
    offered,
    offers,
    one,
    own_rows,
    synthetic,
    table,
    text_of,
    typed,
    wide_rows,
    workbook,
    zipped,
)

TONE = synthetic(gaps=0.1)
LONG, WIDE = (table(rows).data.decode() for rows in (long_rows(TONE), wide_rows(TONE)))

HABITS = {
    "semicolons": lambda text: text.replace(",", ";"),
    "pasted": lambda text: text.replace(",", "\t").rstrip("\r\n"),
    "spaces": lambda text: text.replace(",", ", "),
    "old Mac": lambda text: text.replace("\r\n", "\r"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "title": lambda text: "Coding, round 1\n\n" + text,
    "details": lambda text: "Exported,2025-03-04\nCoder,all\n" + text,
    "separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: text.replace("\r\n", "\r\n,,\r\n \r\n"),
    "empty columns": lambda text: "".join(f",{line},,\n" for line in text.splitlines()),
    "concatenated": lambda text: text.replace("s11", text.splitlines()[0] + "\ns11", 1),
    "capitals": lambda text: text.replace("item", "ITEM ").replace("label", "Label"),
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("text", [LONG, WIDE], ids=["long", "wide"])
def test_as_people_save_it(text, habit):
    assert one(typed(HABITS[habit](text), "pasted.tsv")) == TONE


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("utf-8", ("👍", "👎", "✅")),
        ("utf-8", ("≥", "±", "é")),
        ("utf-16", ("긍정", "négatif")),
        ("utf-16-le", ("positif", "négatif")),
        ("utf-16-be", ("positif", "négatif")),
        ("cp1252", ("positif", "négatif")),
        ("cp949", ("긍정", "부정", "중립")),
    ],
)
def test_encodings(encoding, labels):
    answers = synthetic(labels)
    assert one(table(long_rows(answers), encoding=encoding)) == answers


def test_an_encoding_can_be_named():
    answers = synthetic(("肯定", "否定"))
    file = table(long_rows(answers), encoding="shift-jis")
    assert one(file, encoding="shift-jis") == answers
    with pytest.raises(InputError, match="not utf-8 text"):
        read(file, encoding="utf-8")


def test_a_very_long_text():
    text = 'He said "no",\nand left. ' * 20_000
    rows = [(i, who, label, text if i == "s01" else i) for (i, who), label in TONE.items()]
    assert read(table([("item", "annotator", "label", "text"), *rows])).study().texts["s01"] == text


def test_tabs_without_quoting():
    file = typed('item\ttext\tana\tben\n1\t"Hi" he said\tx\tx\n2\t"Bye\ty\tx\n', "a.tsv")
    assert read(file).study().texts == {"1": '"Hi" he said', "2": '"Bye'}


@pytest.mark.parametrize("format", ["csv", "jsonl", "xlsx"])
def test_our_own_files_read_back(format):
    labels = ["=1+1", "'=x", "@me", "-1", "'-1", "+x"]
    columns = {"item": [*"aabbcc"], "annotator": ["=a", "-b"] * 3, "label": labels}
    found = one(File(f"x.{format}", to_bytes(Table(columns), format)))
    assert found == {(item, who): label for item, who, label in zip(*columns.values(), strict=True)}


@pytest.mark.parametrize("name", ["study.xls", "study.ods"])
def test_other_workbooks(name):
    assert one(SAMPLES / name) == one(SAMPLES / "study.csv")


def test_a_missing_workbook_library_is_not_hidden(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ModuleNotFoundError):
        read(zipped([workbook({"x": long_rows(TONE)})]))


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (File("a.csv", b""), "is empty"),
        (File("a.csv", b"\xef\xbb\xbf \n"), "is empty"),
        (typed("item,annotator,label\n"), "no rows"),
        (typed("[]", "a.json"), "no rows"),
        (File("a.csv", b"%PDF-1.7\n"), "a PDF"),
        (File("a.png", b"\x89PNG\r\n\x1a\n"), "an image"),
        (File("a.csv", random.Random(0).randbytes(5000)), "not text"),
        (typed("Dear all,\nplease find the labels attached.\nBest wishes\n"), "labels"),
        (typed(LONG[:-12]), "cut off"),
        (typed(LONG + 's21,ana,"neu'), "cut off"),
        (typed(LONG.replace("s05,ana,", "s05,ana,so, ")), "Row 1[0-9] .* more cells"),
        (typed('[{"item": 1, "annotator"', "a.json"), "cut off"),
        (typed('{"item": 1}\n{"item": 2}\n{"ite', "a.jsonl"), "line 3"),
        (typed("[" * 200 + "]" * 200, "a.json"), "nesting"),
        (typed("[" * 200_000, "a.json"), "nesting"),
        (File("a.zip", zipped([typed(LONG)]).data[:-30]), "cut off"),
        (File("a.gz", gzip.compress(LONG.encode())[:-9]), "cut off"),
        (File("a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)), "workbook"),
        (zipped([File("a.png", b"\x89PNG")]), "Found no labels"),
        (zipped([zipped([zipped([zipped([typed(LONG)])])])]), "nested archives"),
        ("no such file.csv", "Cannot read"),
        ([], "nothing to read"),
        ([("a", "b")], "Row 1"),
        (7, "Give paths.* as the source, not 7"),
        ("a\0b", "no path"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(file, message):
    with pytest.raises(InputError, match=message):
        read(file)


@pytest.mark.parametrize(
    ("limit", "file"),
    [
        ("BYTES", zipped([typed(LONG * 100)])),
        ("BYTES", File("a.gz", gzip.compress(LONG.encode() * 100))),
        ("ROWS", typed(LONG * 100)),
        ("CELLS", typed(LONG * 100)),
        ("SHEET_CELLS", workbook({"x": long_rows(TONE) * 100})),
        ("LABELS", table(long_rows(synthetic(range(4000), n_items=6000)))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(limit, file, monkeypatch):
    monkeypatch.setattr(limits, limit, 3000)
    with pytest.raises(InputError, match="limit of 3,000"):
        read(file)


def test_a_file_in_memory_holds_bytes():
    with pytest.raises(InputError, match="its bytes"):
        File("a.csv", LONG)


def test_progress():
    heard = []
    with progress.listening(lambda stage, done: heard.append((stage, done))):
        read(table(long_rows(synthetic(n_items=20_000))))
    assert len({done for stage, done in heard if stage == "Reading"}) > 2


@given(seed=st.integers(0, 10_000))
def test_the_order_of_rows_changes_nothing(seed):
    answers = synthetic(
        ("Yes", "yes", "no", "No", "10", "9"), people=("r10", "r9", "Al"), seed=seed
    )
    rows = [(i, who, q, k, who + i) for (i, who), k in answers.items() for q in ("b", "a")]

    def everything(rows):
        dataset = checked_read(table([("item", "annotator", "question", "label", "text"), *rows]))
        return [plain(vars(study)) for study in dataset.studies], dataset.receipt.merged

    assert everything(random.Random(seed).sample(rows, len(rows))) == everything(rows)


def damaged(data, rng):
    start = rng.randrange(len(data))
    end = start + rng.choice([1, 1, 5, 50])
    pieces = [
        b"",
        b'"',
        b",",
        b"\n",
        b"null",
        b"[]",
        b"{}",
        b"7",
        rng.randbytes(3),
        data[start:end] * 2,
    ]
    return data[:start] + (rng.choice(pieces) + data[end:] if rng.random() < 0.85 else b"")


def retyped(value, rng):
    """Valid JSON in which one value, at any depth, is of another kind."""
    if not isinstance(value, list | dict) or not value or rng.random() < 0.15:
        return rng.choice([None, 7, "x", "\ud83d", [], {}, [1], {"a": None}, [[]], True])
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    value[key] = retyped(value[key], rng)
    return value


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.*[a-z]")), ids=lambda path: path.name)
def test_damage_gives_a_study_or_our_own_error(path):
    rng, data = random.Random(path.name), path.read_bytes()
    for attempt in range(12):
        if path.suffix == ".json" and attempt % 2:
            broken = json.dumps(retyped(json.loads(data), rng)).encode()
        else:
            broken = damaged(data, rng)
        with contextlib.suppress(InputError):
            receipt = checked_read(File(path.name, broken)).receipt
            assert json.dumps(plain(receipt), ensure_ascii=False, allow_nan=False).encode()


def test_brackets_in_a_text_are_no_nesting():
    text = '\\"' + "[" * 500 + "\\"
    records = [
        {"item": i, "annotator": who, "label": k, "text": text} for (i, who), k in TONE.items()
    ]
    assert one(typed(json.dumps(records), "a.json")) == TONE


def test_a_coder_with_labels_of_their_own_is_not_taken_for_a_list_of_items():
    answers = synthetic(("yes", "no"), n_items=40)
    short = {key: own[0] if key[1] == "cho" else own for key, own in answers.items()}
    files = [table(own_rows(short, w, ("id", w)), f"part{n}.csv") for n, w in enumerate(PEOPLE)]
    theirs, *_ = offered(files, "other labels than the rest")
    assert sorted(theirs["label"].values()) == sorted(answers.values())


def test_weeks_with_other_texts_are_not_first_offered_as_annotators():
    answers = synthetic(("0", "1"), n_items=40, people=("Tove", "Ngozi"))
    header, *rows = wide_rows(answers, ("Tove", "Ngozi"), first="text")
    rows = [[text_of(item), *own] for item, *own in rows]
    files = [table([header, *rows[n * 20 :][:20]], f"week{n}.csv") for n in (0, 1)]
    assert checked_read(files, **offers(files)[0]).study().annotators == ("Ngozi", "Tove")
