"""Times, durations, items' fields and annotators' attributes, from the file to the outputs."""

import csv

import pytest

from tests.readers.helpers import PEOPLE, checked_read, long_rows, said, synthetic, table, text_of

TONE = synthetic()
HEADER = ("item", "prompt", "system", "annotator", "age", "label", "created_at", "lead_time_ms")


@pytest.fixture
def file():
    def row(item, who, label):
        n, k = int(item[1:]), PEOPLE.index(who)
        return (
            item,
            text_of(item),
            "ab"[n % 2],
            who,
            30 + k,
            label,
            f"2024-03-{n:02} 1{k}:00",
            n * 500 + k,
        )

    return table([HEADER, *(row(*key, label) for key, label in TONE.items())])


def test_the_receipt_has_them(file):
    receipt = checked_read(file).receipt
    assert (receipt.item_fields, receipt.annotator_attributes) == (("prompt", "system"), ("age",))
    assert (receipt.questions[0].with_time, receipt.questions[0].with_duration) == (60, 60)
    assert receipt.all_questions == ("label",)


def test_the_outputs_have_them(file, cli, tmp_path):
    (tmp_path / file.name).write_bytes(file.data)
    assert cli("analyze", file.name, "--out", "out", cwd=tmp_path).returncode == 0

    def first(name, **wanted):
        with (tmp_path / "out" / name).open(encoding="utf-8-sig") as rows:
            return next(row for row in csv.DictReader(rows) if wanted.items() <= row.items())

    vote = first("votes.csv", item="s03", annotator="ben")
    assert (vote["time"], float(vote["duration"])) == ("2024-03-03 11:00", 1.501)
    assert first("labels.csv", item="s03")["item:system"] == "b"
    assert first("annotators.csv", annotator="cho")["annotator:age"] == "32"
    again = checked_read(tmp_path / "out" / "votes.csv").study()
    assert sorted(again.duration) == sorted(checked_read(file).study().duration)


def test_a_missing_code_that_matches_nothing_is_reported():
    assert 'No answer is "99"' in said(checked_read(table(long_rows(TONE)), missing=["99"]))


@pytest.mark.parametrize(
    ("name", "cell", "seconds"),
    [
        ("duration_msec", "1500", 1.5),
        ("Duration (in seconds)", "88", 88),
        ("Dauer (Millisekunden)", "1500", 1.5),
        ("duration_min", "2", 120),
        ("duration", "88s", 88),
        ("duration", "1:05", 65),
        ("rt_ms", "1.5 s", 1.5),
        ("duration", "2 min", 120),
    ],
)
def test_a_duration_is_in_seconds_whatever_its_unit(name, cell, seconds):
    file = table(
        [("item", "annotator", "label", name), *((*row, cell) for row in long_rows(TONE)[1:])]
    )
    study = checked_read(file, duration_column=name).study()
    assert {float(own) for own in study.duration} == {seconds}
