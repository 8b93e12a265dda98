"""Toloka's results."""

from collections.abc import Iterator

from howsure.data.cells import fold
from howsure.data.column import Column
from howsure.readers.answers import REJECTED, Answers, identify, in_rows
from howsure.readers.sheet import Sheet

_LEFT_OUT = {"": "", "approved": "", "accepted": "", "submitted": "", "rejected": REJECTED}


def recognises(sheet: Sheet) -> bool:
    return bool(sheet.starting("INPUT:") and sheet.starting("OUTPUT:"))


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    for sheet in sheets:
        inputs = sheet.columns(sheet.starting("INPUT:"))
        outputs, key = sheet.starting("OUTPUT:"), identify(inputs)
        golden = [f"GOLDEN:{name.partition(':')[2]}" for name in outputs]
        status = sheet["ASSIGNMENT:status"].map(lambda s: _LEFT_OUT.get(fold(s), "not submitted"))
        training = sheet["HINT:text"].map(lambda hint: "a training task" if hint else "")
        worker = "ASSIGNMENT:worker_id" if "ASSIGNMENT:worker_id" in sheet else "ASSIGNMENT:user_id"
        answers = in_rows(
            sheet,
            "Toloka",
            Column.combined([inputs[name] for name in key]),
            sheet[worker],
            sheet.columns(outputs),
            status.otherwise(training),
            gold=Column.stacked([sheet[name] for name in golden]),
            identity="given" if worker in sheet else "none",
            roles={worker: "annotator"}
            | dict.fromkeys(key, "item")
            | dict.fromkeys(outputs, "label")
            | dict.fromkeys(golden, "gold"),
        )
        answers.describe(inputs)
        yield answers
