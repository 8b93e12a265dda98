"""Which layout each plain table has."""

from collections import defaultdict
from collections.abc import Iterator

from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import Answers
from howsure.readers.cells import fold, quoted
from howsure.readers.column import distinct_share
from howsure.readers.containers.sources import Opened
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables import long, per_annotator, wide
from howsure.readers.tables.columns import (
    chosen,
    id_candidates,
    item_columns,
    question_column,
    texts_in,
    unassigned,
)
from howsure.readers.tables.slots import unnumbered
from howsure.readers.tables.vocabulary import could_be_labels


def read_tables(sheets: list[Sheet], options: ReadOptions, opened: Opened) -> Iterator[Answers]:
    families = defaultdict[tuple[str, str | None, frozenset[str]], list[Sheet]](list)
    for sheet in sheets:
        layout, annotator = layout_of(sheet, options, alone=len(sheets) == 1)
        header = frozenset(map(fold, sheet) if layout == "long" else ())
        families[layout, annotator and fold(annotator), header].append(sheet)
    solo = families.pop(("per-annotator", None, frozenset()), [])
    undecided = families.pop(("columns", None, frozenset()), [])
    if undecided and per_annotator.are_coders_sheets(undecided + solo, options):
        solo, undecided = solo + undecided, []
    yield from per_annotator.read(solo, options)
    families["columns", None, frozenset()] = undecided
    for (layout, annotator, _), family in families.items():
        for group in [family] if layout == "long" else [[sheet] for sheet in family]:
            try:
                yield from _read(group, layout, annotator, options)
            except NoLabels as why:
                for sheet in group:
                    opened.pass_over(sheet.origin, why)


def _read(
    sheets: list[Sheet], layout: str, annotator: str | None, options: ReadOptions
) -> list[Answers]:
    if layout == "long":
        return list(long.read(sheets, annotator or "", options))
    if layout == "transposed":
        return [wide.read_transposed(sheets[0], options, annotator and sheets[0].find(annotator))]
    return [wide.read(sheets[0], options, None if layout == "columns" else layout)]


def layout_of(sheet: Sheet, options: ReadOptions, alone: bool) -> tuple[str, str | None]:
    """The layout, or "columns" for several columns of like labels, and the annotator's column."""
    layout, first = options.get("layout"), next(iter(sheet))
    # A layout that the user chose is not meant for a batch that joins the study.
    is_named_long = bool(sheet.named("annotator") and id_candidates(sheet))
    if layout not in (None, "long") and (alone or not is_named_long):
        named = chosen(sheet, options, "annotator_column") or sheet.named("annotator")
        return str(layout), named[0] if layout == "transposed" and named else None
    annotator = long.annotator_column(sheet, options, alone)
    if layout == "long":
        by_position = not sheet.titles and len(sheet.raw) >= 3
        return "long", annotator or (list(sheet)[1] if by_position else None)
    free = unassigned(sheet, options)
    ids = chosen(sheet, options, "item_column") or id_candidates(free) or texts_in(free)
    if annotator:
        row_each = sheet[annotator].n_distinct == len(sheet) and len(sheet.raw) > 2
        is_transposed = row_each and not ids and not sheet.named("label")
        return "transposed" if is_transposed else "long", annotator
    if first not in ids and all(names.role(cell) == "member" for cell in sheet[first].values[:50]):
        return "transposed", first
    if len(sheet.raw) > 3 and names.key(first) != "item" and all(map(_is_item, [*sheet][1:])):
        return "transposed", None
    return _without_annotator_column(sheet, options, alone), None


def _without_annotator_column(sheet: Sheet, options: ReadOptions, alone: bool) -> str:
    free = unassigned(sheet, options)
    plain = [name for name in free.named("label") if could_be_labels(sheet[name])]
    held = wide.annotator_columns(sheet, options)
    filled = [name for name in held if sheet[name].n_distinct]
    several = len(filled) > 1 or (len(held) > 1 and alone and not free.named("label"))
    members = sum(names.role(name) == "member" for name in held)
    if members > 1 or (several and not {*plain} & {*held}) or wide.grid(sheet, options):
        return "columns"
    key = item_columns(sheet, options)
    unit = key + question_column(sheet, options)
    if key and distinct_share([sheet[name] for name in unit]) < 0.75:
        return "long"
    unnamed = [name for name in free if names.role(name) is None and name not in key]
    held = held if several else [name for name in unnamed if could_be_labels(sheet[name])]
    if alone and len(held) > 1 and (several or (key and not plain)):
        raise AmbiguousInput(
            f"Are the columns {quoted(held)} of {sheet.name} annotators (wide), or one person's "
            "answers to several questions (per-annotator)?",
            "layout",
            ["wide", "per-annotator"],
        )
    return "per-annotator"


def _is_item(name: str) -> bool:
    """As item1, item2."""
    return not name.isdigit() and names.role(unnumbered(name)) == "item"
