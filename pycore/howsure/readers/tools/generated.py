"""Candidates from `howsure generate`. The class that a model was asked for is no label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from howsure.readers.sheet import Sheet

ORIGIN = "model-generated"
ABOUT = ("group", "class", "round", "model", "origin")  # these follow the id and the texts


def recognises(sheet: Sheet) -> bool:
    return sheet.has("item", "class", "origin") and ORIGIN in sheet["origin"].values


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        own = list(sheet)[: list(sheet).index(sheet.find("origin") or "") + 1]
        texts = [
            name for name in own if name not in ("item", *ABOUT) and sheet.hint(name) != "annotator"
        ]
        fields = [name for name in own if name in (*texts, *ABOUT)]
        yield replace(
            sheet,
            format="candidates",
            known={"item_column": ["item"], "text_column": texts, "field_column": fields},
            hints=dict.fromkeys(fields, "unused"),
        )


def is_unlabelled(sheet: Sheet) -> bool:
    """Labels would be in columns that somebody added."""
    return recognises(sheet) and list(sheet)[-1] == "origin"
