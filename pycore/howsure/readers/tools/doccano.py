"""doccano: a file per project member, each listing every item."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from howsure.data.cells import as_text, parsed
from howsure.errors import InputError
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import Sheet


def recognises(sheet: Sheet) -> bool:
    has_label = "label" in sheet or "cats" in sheet
    is_export = "Comments" in sheet.raw and "id" in sheet.raw and has_label
    return is_export and not sheet.hinted("annotator", "person", "member")


def flatten(sheets: Sequence[Sheet]) -> Iterator[Sheet]:
    for sheet in sheets:
        if len(sheets) == 1 and sheet.stem == "all":
            raise InputError(
                f"{sheet.name} comes from a doccano project with shared annotations, which does "
                "not record who chose what. Agreement needs a project without that setting."
            )
        question = sheet.find("cats") or str(sheet.find("label"))
        known: ReadOptions = {"layout": "per-annotator", "item_column": ["id"], "match_by": "text"}
        table = sheet.with_columns(sheet.raw | {question: sheet[question].map(_choices)})
        hints = {question: "answer", "entities": "unused"}
        yield replace(table, format="doccano", known=known, hints=hints)


def _choices(cell: str) -> str:
    """The CSV export joins several labels with #."""
    parts = cell.split("#")
    is_joined = isinstance(parsed(cell), str) and len(parts) > 1 and all(parts)
    return as_text(parts) if is_joined else cell
