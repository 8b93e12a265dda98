"""Toloka's results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from howsure.data.cells import fold
from howsure.readers.options import NONE
from howsure.readers.reasons import REJECTED
from howsure.readers.sheet import Sheet

_LEFT_OUT = {"": "", "approved": "", "accepted": "", "submitted": "", "rejected": REJECTED}
_HINTS = {"INPUT": "input", "OUTPUT": "answer", "GOLDEN": "gold"}


def recognises(sheet: Sheet) -> bool:
    return bool(sheet.starting("INPUT:") and sheet.starting("OUTPUT:"))


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        status = sheet["ASSIGNMENT:status"].map(lambda s: _LEFT_OUT.get(fold(s), "not submitted"))
        training = sheet["HINT:text"].map(lambda hint: "a training task" if hint else "")
        worker = sheet.find("ASSIGNMENT:worker_id") or sheet.find("ASSIGNMENT:user_id") or NONE
        hints = {name: _HINTS.get(name.partition(":")[0].upper(), "unused") for name in sheet}
        yield replace(
            sheet,
            format="Toloka",
            left_out=status.otherwise(training),
            known={"layout": "long", "annotator_column": worker, "unfold": [NONE]},
            hints=hints | {"ASSIGNMENT:started": "time"},
        )
