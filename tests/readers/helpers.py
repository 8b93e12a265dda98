"""Ways to write small files, and to compare what was read with what was written."""

import csv
import io
import json
import random
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from howsure import AmbiguousReading, read
from howsure.readers import File

SAMPLES = Path(__file__).parents[1] / "samples"
WORDS = ("negative", "neutral", "positive")
PEOPLE = ("ana", "ben", "cho")


def table(rows, name="labels.csv", separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return File(name, text.getvalue().encode(encoding))


def typed(text, name="labels.csv"):
    return File(name, text.encode())


def as_json(value, name="export.json"):
    return typed(json.dumps(value), name)


def lines(records, name="export.jsonl"):
    return typed("".join(json.dumps(record) + "\n" for record in records), name)


def workbook(sheets, name="coding.xlsx"):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, "strings_to_formulas": False}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return File(name, data.getvalue())


def zipped(files, name="export.zip"):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.data)
    return File(name, data.getvalue())


def synthetic(labels=WORDS, n_items=20, people=PEOPLE, seed=0, gaps=0.0):
    """{(item, annotator): label} from annotators who mostly agree."""
    rng = random.Random(seed)
    truth = {f"s{n:02}": rng.choice(labels) for n in range(1, n_items + 1)}
    return {
        (item, who): right if rng.random() < 0.75 else rng.choice(labels)
        for item, right in truth.items()
        for who in people
        if rng.random() >= gaps
    }


def items_of(answers):
    return list(dict.fromkeys(item for item, _ in answers))


def text_of(item):
    return f"This is the text that goes with {item}, at some length."


def long_rows(answers, header=("item", "annotator", "label")):
    return [header, *((*key, label) for key, label in answers.items())]


def long_table(asked, item="item"):
    """A column for each question of {question: answers}."""
    rows = ((*key, *(own[key] for own in asked.values())) for key in next(iter(asked.values())))
    return table([(item, "rater", *asked), *rows])


def wide_rows(answers, people=PEOPLE, gap="", first="item"):
    rows = (
        [item, *(answers.get((item, who), gap) for who in people)] for item in items_of(answers)
    )
    return [[first, *people], *rows]


def own_rows(answers, who, header=("id", "label")):
    return [header, *((item, label) for (item, by), label in answers.items() if by == who)]


def judgments(study):
    codes = zip(study.item, study.annotator, study.label, strict=True)
    people = study.annotators or range(study.n_judgments)
    return {(study.items[i], people[j]): study.labels[k] for i, j, k in codes}


def checked_read(source, **options):
    """Every reading in these tests must account for all that came in."""
    dataset = read(source, **options)
    receipt = dataset.receipt
    assert receipt.rows_in == receipt.rows_kept + sum(entry.count for entry in receipt.skipped)
    assert receipt.rows_kept == sum(study.n_judgments for study in dataset.studies)
    return dataset


def one(source, **options):
    return judgments(checked_read(source, **options).study())


def by_question(source, **options):
    return {study.question: judgments(study) for study in checked_read(source, **options).studies}


def skipped(dataset):
    return {entry.reason: entry.count for entry in dataset.receipt.skipped}


def said(dataset):
    return " ".join(dataset.receipt.sentences())


def offers(source, why="", **options):
    """The file must be asked about, for this reason. The options of each reading on offer."""
    with pytest.raises(AmbiguousReading) as question:
        read(source, **options)
    assert why in question.value.cause
    return [reading.keywords for reading in question.value.readings]


def offered(source, why="", **options):
    """Each reading on offer, as judgments by question."""
    return [by_question(source, **options | own) for own in offers(source, why, **options)]
