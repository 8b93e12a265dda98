"""Tables with a row per annotator and a column per item."""

from howsure.data.cells import quoted
from howsure.data.column import Column
from howsure.readers.answers import PLAIN_QUESTION, Answers
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables.answer_columns import unused_note
from howsure.readers.tables.keys import is_leftover, row_ids
from howsure.readers.tables.matrix import from_cells
from howsure.readers.vocabulary import largest_group


def read(sheet: Sheet, annotator: str) -> Answers:
    key = [annotator] if annotator else row_ids(sheet.free, by_text=False)
    row_count = [name for name in list(sheet.titles)[:1] if is_leftover(sheet, name)]
    rest = sheet.free.but(*key, *row_count)
    held = sheet.chosen("label") or _item_columns(rest)
    if not held:
        raise NoLabels(f"{sheet.name} has no column that looks like labels, only {quoted(sheet)}.")
    who = sheet[key[0]] if key else sheet.positions().map(lambda row: f"row {row}")
    items = Column.of(held if sheet.titles else (name.removeprefix("column ") for name in held))
    asked = [PLAIN_QUESTION] * len(held)
    answers = from_cells(sheet, "transposed table", held, asked, who, items, rows_are_people=True)
    answers.ids = "own" if sheet.titles else "position"
    answers.layout, answers.layouts = "transposed", ("wide", "transposed")
    answers.roles |= dict.fromkeys(key[:1], "annotator")
    answers.notes += unused_note(name for name in rest if name not in answers.roles)
    return answers


def _item_columns(sheet: Sheet) -> list[str]:
    """All but the columns about the annotator. With few rows, an item's labels may be its own."""
    free = list(sheet.but(*sheet.named("bookkeeping", "aggregate", "group")))
    shared = largest_group(sheet.columns(free))
    if len(shared) < 5 or not sheet.titles:
        return free
    among = free[free.index(shared[0]) : free.index(shared[-1]) + 1]
    personal = {name for name in free if 2 < sheet[name].n_distinct == sheet[name].n_filled}
    personal -= set(among)
    return [name for name in free if name not in personal]
