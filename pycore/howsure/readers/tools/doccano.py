"""doccano: a file per project member, each listing every item."""

from collections.abc import Iterator

from howsure.data.cells import as_text, parsed
from howsure.errors import InputError
from howsure.readers.answers import Answers, in_rows
from howsure.readers.sheet import Sheet


def recognises(sheet: Sheet) -> bool:
    has_label = "label" in sheet or "cats" in sheet
    is_export = "Comments" in sheet.raw and "id" in sheet.raw and has_label
    return is_export and not sheet.named("annotator", "person") and "layout" not in sheet.options


def read(sheets: list[Sheet]) -> Iterator[Answers]:
    for sheet in sheets:
        if len(sheets) == 1 and sheet.stem == "all":
            raise InputError(
                f"{sheet.name} comes from a doccano project with shared annotations, which does "
                "not record who chose what. Agreement needs a project without that setting."
            )
        question = "cats" if "cats" in sheet else "label"
        answers = in_rows(
            sheet,
            "doccano",
            sheet["id"],
            sheet[""],
            {question: sheet[question].map(_choices)},
            identity="file",
            ids="issued",
            roles={"id": "item", question: "label"},
        )
        answers.describe(sheet.columns(sheet.but("id", "label", "cats", "entities", "comments")))
        yield answers


def _choices(cell: str) -> str:
    """The CSV export joins several labels with #."""
    parts = cell.split("#")
    is_joined = isinstance(parsed(cell), str) and len(parts) > 1 and all(parts)
    return as_text(parts) if is_joined else cell
