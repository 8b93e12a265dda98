"""Which reader reads which sheet, and which sheets are gold or beside the point."""

from collections import Counter
from dataclasses import dataclass, field
from typing import get_args

from howsure.errors import AmbiguousInput, InputError
from howsure.readers import names
from howsure.readers.answers import ANOTHER_QUESTION, Answers, in_rows
from howsure.readers.cells import fold, quoted
from howsure.readers.column import Column
from howsure.readers.files import stem
from howsure.readers.options import ReadOptions, flag
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.sources import Opened, is_aside
from howsure.readers.tables import columns
from howsure.readers.tables.layout import flattened, layout_of, read_tables
from howsure.readers.tables.vocabulary import share_within, vocabulary
from howsure.readers.tools import TOOLS, Tool

ITEM_LIST = "an entry in a list of items"


@dataclass
class Gathered:
    parts: list[Answers] = field(default_factory=list)
    gold: list[Sheet] = field(default_factory=list)


def gather(opened: Opened, options: ReadOptions) -> Gathered:
    gathered, rest = Gathered(), []
    for sheet in opened.sheets:
        if not len(sheet):
            opened.pass_over(sheet.origin, NoLabels(f"{sheet.name} has no rows of data."))
        else:
            rest.append(sheet)
    for tool in TOOLS:
        own = [sheet for sheet in rest if _recognises(tool, sheet, options)]
        rest = [sheet for sheet in rest if sheet not in own]
        gathered.parts += _read_export(tool, own, options) if own else []
    tables = []
    for sheet in map(flattened, rest):
        if why := _unrelated(sheet, opened.sheets):
            opened.unread[sheet.name] = why
        elif _is_gold(sheet, opened.sheets, options):
            gathered.gold.append(sheet)
        else:
            tables.append(sheet)
    gathered.parts += read_tables(tables, options, opened)
    _settle_strays(gathered, opened, options)
    if not gathered.parts:
        raise _nothing_read(opened, gathered)
    _check_columns(gathered.parts, options)
    order = {sheet.origin: position for position, sheet in enumerate(opened.sheets)}
    gathered.parts.sort(key=lambda part: order[part.sheet.origin])
    return gathered


# An export that was edited by hand can hold anything where the tool wrote a list or an object.
_WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError)


def _recognises(tool: Tool, sheet: Sheet, options: ReadOptions) -> bool:
    try:
        return tool.recognises(sheet, options)
    except _WRONG_SHAPE:
        return False


def _read_export(tool: Tool, sheets: list[Sheet], options: ReadOptions) -> list[Answers]:
    try:
        parts = list(tool.read(sheets, options))
    except InputError:
        raise
    except _WRONG_SHAPE as error:
        raise InputError(
            f"{quoted(sheet.name for sheet in sheets)} looks like an annotation tool's export, "
            "but some record lacks a field or has one of another shape. Export it again."
        ) from error
    for part in parts:
        _reassign(part, options)
    return parts


def _reassign(part: Answers, options: ReadOptions) -> None:
    """Let the user's choice of columns, or of a task's own fields, overrule the tool's."""

    def assigned(option: columns.ColumnOption, role: str) -> Column | None:
        own = columns.chosen(part.sheet, options, option)
        found = [part.sheet[name].take(part.row) for name in own] or [
            part.facts[name] for name in columns.asked_for(options, option) if name in part.facts
        ]
        if not found or (own and {*part.columns(role)} == {*own}):
            return None
        part.roles = {name: was for name, was in part.roles.items() if was != role}
        part.roles |= dict.fromkeys(own, role)
        return Column.combined(found)

    if (item := assigned("item_column", "item")) is not None:
        part.item, part.ids = item, "own"
    if (annotator := assigned("annotator_column", "annotator")) is not None:
        part.annotator, part.identity = annotator, "given"
    if (text := assigned("text_column", "text")) is not None:
        part.text = text
    labels = columns.chosen(part.sheet, options, "label_column")
    if labels and {*part.columns("label")} != {*labels}:
        wanted = part.question.where(lambda q: not q or any(q in name for name in labels))
        if not (wanted & part.question.filled).any():
            raise InputError(
                f"{part.sheet.name} is a {part.format} export, whose labels are not in "
                f"{quoted(labels)}. Use --question to choose among its questions."
            )
        other = Column.of([ANOTHER_QUESTION, ""]).take(wanted.astype(int))
        part.left_out = part.left_out.otherwise(other)


def _own_words(sheet: Sheet, sheets: list[Sheet]) -> set[str]:
    """The words of a sheet's name, unless every sheet's name has them."""

    def words(one: Sheet) -> set[str]:
        return set(names.words(stem(one.origin.path[-1])))

    return {word for word in words(sheet) if not all(word in words(other) for other in sheets)}


def _unrelated(sheet: Sheet, sheets: list[Sheet]) -> str | None:
    if sheet.has("p_low", "p_high") or sheet.has("ability_se") or sheet.has("receipt"):
        return f"{sheet.name} holds results, not judgments."
    if sheet.named("annotator") and sheet.named("label"):
        return None
    words = _own_words(sheet, sheets)
    is_named_so = words & names.AGGREGATE_FILES and words <= names.AGGREGATE_FILES | names.GENERIC
    if is_named_so and sum(_may_be_one_persons(other, sheets) for other in sheets) > 2:
        return f"{sheet.name} is named like a merged or final version of the other files."
    if sheet.origin.found and words & names.ASIDE_FILES:
        return f"{sheet.name} is named like notes or settings."
    return None


def _may_be_one_persons(sheet: Sheet, sheets: list[Sheet]) -> bool:
    named_otherwise = _own_words(sheet, sheets) & (names.GOLD_FILES | names.ASIDE_FILES)
    return not named_otherwise and not sheet.has("gain") and not is_audit(sheet)


def is_audit(sheet: Sheet) -> bool:
    return sheet.has("item", "label", "sample") and "random" in map(fold, sheet["sample"].values)


def _is_gold(sheet: Sheet, sheets: list[Sheet], options: ReadOptions) -> bool:
    if is_audit(sheet):
        return True
    words = _own_words(sheet, sheets)
    by_column = len(sheets) > 1 and sheet.named("gold") and not sheet.named("label", "subject")
    if not (words & names.GOLD_FILES or by_column):
        return False
    layout, _ = layout_of(sheet, {}, alone=False)
    is_sure = bool(words & names.SURE_GOLD) and not sheet.named("member")
    if layout == "columns":
        return is_sure
    return layout == "per-annotator" and (bool(words & names.GOLD_FILES) or len(sheet.raw) <= 3)


def _settle_strays(gathered: Gathered, opened: Opened, options: ReadOptions) -> None:
    """Decide about tables that name no annotator, in the light of those that are beyond doubt."""
    parts = [part for part in gathered.parts if part.unusable is None]
    sure = [part for part in parts if part.layout in (None, "long") and part.label.n_filled]
    sure = sure or [part for part in parts if part.ids != "position" and _has_peer(part, parts)]
    sure = sure or [part for part in parts if part.ids != "position" and part.identity == "given"]
    sure = sure or [part for part in parts if not is_aside(part.sheet.origin.path)]
    labels = sum((vocabulary(part.label) for part in sure), Counter[str]())
    items = {item for part in sure for item in part.item.values}
    has_matrices = any(part.ids == "position" for part in sure)
    kept = []
    for part in gathered.parts:
        own = vocabulary(part.label)
        fits = share_within(own, labels) >= 0.5 or (not own and part.unusable is None)
        lists_items = part.ids == "own" and not items.isdisjoint(part.item.values)
        fits &= part.ids != "position" or not part.sheet.origin.found or has_matrices
        if part.unusable is None and (part in sure or fits or not sure):
            kept.append(part)
        elif part.layout == "per-annotator" and lists_items and not _has_peer(part, parts):
            kept.append(_as_item_list(part))
        elif part.unusable or (part.sheet.origin.found and not lists_items):
            why = NoLabels(f"{part.sheet.name} shares no items or labels with the other files.")
            opened.pass_over(part.sheet.origin, part.unusable or why)
        else:
            kept.append(part)
    gathered.parts = kept
    solo = [part for part in kept if part.layout == "per-annotator" and part.label.n_filled]
    named = [part for part in kept if part.identity != "file" and part.label.n_filled]
    if named and len(solo) == 1 and _is_gold_after_all(solo[0], named, options):
        gathered.parts.remove(solo[0])
        gathered.gold.append(solo[0].sheet)


def _has_peer(part: Answers, parts: list[Answers]) -> bool:
    """Whether another table asks one of this one's questions."""
    own = set(part.question.values)
    return any(
        p is not part and p.layout == part.layout and own & {*p.question.values} for p in parts
    )


def _as_item_list(part: Answers) -> Answers:
    """A table of the items' texts and properties, with no judgments in it."""
    sheet = part.sheet
    key = part.columns("item")
    nothing = Column.constant("", len(sheet))
    item = Column.combined([sheet[name] for name in key])
    listed = in_rows(sheet, "list of items", item, nothing, {"": nothing})
    listed.left_out = Column.constant(ITEM_LIST, len(sheet))
    listed.roles = dict.fromkeys(key, "item")
    listed.describe({name: sheet.raw[name] for name in sheet if name not in key})
    return listed


def _is_gold_after_all(part: Answers, named: list[Answers], options: ReadOptions) -> bool:
    known = {fold(name) for other in named for name in other.annotator.values}
    words = {*names.words(stem(part.sheet.origin.path[-1])), fold(stem(part.sheet.origin.path[-1]))}
    if treat_as := options.get("treat_as"):
        return treat_as == "gold"
    if words & known - {""} or "gain" in part.sheet or "layout" in options:
        return False
    raise AmbiguousInput(
        f"{part.sheet.name} gives a label for each item and names no annotator. Does it hold "
        "the known right answers (gold), or one more person's judgments (annotator)?",
        "treat_as",
        ["gold", "annotator"],
    )


def _nothing_read(opened: Opened, gathered: Gathered) -> InputError:
    if gathered.gold:
        cause = f"{gathered.gold[0].name} holds known answers, not annotators' labels."
        return InputError(f"{cause} Give it together with the labels.")
    tables_first = sorted(opened.unread.values(), key=lambda why: "is no table" in why)
    found = " ".join(tables_first[:3]) or "Give a file of labels, or a folder that holds one."
    return InputError(f"Found no labels. {found}")


def _check_columns(parts: list[Answers], options: ReadOptions) -> None:
    for option in get_args(columns.ColumnOption):
        for name in columns.asked_for(options, option):
            if name != columns.NONE and not any(
                columns.resolve(part.sheet, name) or name in part.facts for part in parts
            ):
                there = dict.fromkeys(n for part in parts for n in (*part.sheet, *part.facts))
                raise InputError(
                    f'There is no column "{name}" for {flag(option)}, only {quoted(there, 30)}.'
                )
