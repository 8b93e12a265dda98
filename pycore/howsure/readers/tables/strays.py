"""Tables beside the labels that hold something else: gold, item texts, results or clutter."""

from collections import Counter

from howsure.data.cells import fold
from howsure.data.column import Column
from howsure.errors import AmbiguousInput
from howsure.readers import names
from howsure.readers.answers import Answers, in_rows
from howsure.readers.assigned import assigned
from howsure.readers.containers.sources import Opened
from howsure.readers.options import ReadOptions
from howsure.readers.sheet import NoLabels, Sheet
from howsure.readers.tables.layout import layout_of
from howsure.readers.vocabulary import share_within, vocabulary

_AGGREGATE_NAMES = names.AGGREGATE_FILES | names.GENERIC


def set_aside(sheets: list[Sheet], opened: Opened) -> tuple[list[Sheet], list[Sheet]]:
    """By their names and columns: the tables that may hold judgments, and those of gold."""
    words = {sheet.origin: _words(sheet) for sheet in opened.sheets}
    common = set.intersection(*words.values()) if words else set()
    telling = {origin: own - common for origin, own in words.items()}
    personal = sum(
        not telling[sheet.origin] & (names.GOLD_FILES | names.ASIDE_FILES)
        and not (sheet.has("gain") or _is_audit(sheet))
        for sheet in sheets
    )
    tables, gold = [], []
    for sheet in sheets:
        if why := _unrelated(sheet, telling[sheet.origin], beside_people=personal > 2):
            opened.unread[sheet.name] = f"{sheet.name} {why}."
        elif _is_audit(sheet) or (len(words) > 1 and _is_gold(sheet, telling[sheet.origin])):
            gold.append(sheet)
        else:
            tables.append(sheet)
    return tables, gold


def _words(sheet: Sheet) -> set[str]:
    return set(names.words(sheet.stem))


def _unrelated(sheet: Sheet, words: set[str], beside_people: bool) -> str | None:
    if sheet.has("p_low", "p_high") or sheet.has("ability_se") or sheet.has("receipt"):
        return "holds results, not judgments"
    if sheet.named("annotator") and sheet.named("label"):
        return None
    if beside_people and words & names.AGGREGATE_FILES and words <= _AGGREGATE_NAMES:
        return "is named like a merged or final version of the other files"
    if sheet.origin.found and words & names.ASIDE_FILES:
        return "is named like notes or settings"
    return None


def _is_audit(sheet: Sheet) -> bool:
    return sheet.has("item", "label", "sample") and "random" in map(fold, sheet["sample"].values)


def _is_gold(sheet: Sheet, words: set[str]) -> bool:
    by_column = sheet.named("gold") and not sheet.named("label", "subject") and len(sheet.raw) <= 3
    if not (words & names.GOLD_FILES or by_column):
        return False
    layout, _ = layout_of(assigned(sheet, {}), alone=False)
    if layout == "columns":  # gold for several questions, or a study of a "control" group
        return bool(words & names.SURE_GOLD) and not sheet.named("member")
    return layout == "per-annotator"


def belonging(parts: list[Answers], opened: Opened) -> list[Answers]:
    """By their contents: the parts that fit with those that are beyond doubt."""
    usable = [part for part in parts if part.unusable is None]
    if len(parts) == len(usable) == 1:
        return parts
    sure = _surest(usable)
    labels = sum((vocabulary(part.label) for part in sure), Counter[str]())
    items = {item for part in sure for item in part.item.values}
    has_matrices = any(part.ids == "position" for part in sure)
    kept = []
    for part in parts:
        own, origin = vocabulary(part.label), part.sheet.origin
        fits = not own or share_within(own, labels) >= 0.5
        fits &= part.ids != "position" or not origin.found or has_matrices
        lists_items = part.ids == "own" and not items.isdisjoint(part.item.values)
        if part.unusable is None and (fits or part in sure or not sure):
            kept.append(part)
        elif part.layout == "per-annotator" and lists_items and not _has_peer(part, usable):
            kept.append(_as_item_list(part))
        elif part.unusable or (origin.found and not lists_items):
            why = NoLabels(f"{part.sheet.name} shares no items or labels with the other files.")
            opened.pass_over(origin, part.unusable or why)
        else:
            kept.append(part)
    return kept


def _surest(parts: list[Answers]) -> list[Answers]:
    with_ids = [part for part in parts if part.ids != "position"]
    return (
        [part for part in parts if part.layout in (None, "long") and part.label.n_filled]
        or [part for part in with_ids if _has_peer(part, parts)]
        or [part for part in with_ids if part.identity == "given"]
        or [part for part in parts if not names.is_aside(part.sheet.origin.path)]
    )


def _has_peer(part: Answers, parts: list[Answers]) -> bool:
    """Whether another table asks one of this one's questions."""
    own = set(part.question.values)
    return any(
        p is not part and p.layout == part.layout and own & {*p.question.values} for p in parts
    )


def _as_item_list(part: Answers) -> Answers:
    """A table of the items' texts and properties, with no judgments in it."""
    sheet, key = part.sheet, part.columns("item")
    reason = Column.constant("an entry in a list of items", len(sheet))
    listed = in_rows(sheet, "list of items", sheet.ids(key), sheet[""], {"": sheet[""]}, reason)
    listed.roles = dict.fromkeys(key, "item")
    listed.describe(sheet.but(*key).raw)
    return listed


def lone_gold(parts: list[Answers], options: ReadOptions) -> Answers | None:
    """One file of items and labels beside named annotators may be gold, or one more of them."""
    solo = [part for part in parts if part.layout == "per-annotator" and part.label.n_filled]
    named = [part for part in parts if part.identity != "file" and part.label.n_filled]
    if len(solo) != 1 or not named:
        return None
    if treat_as := options.get("treat_as"):
        return solo[0] if treat_as == "gold" else None
    sheet = solo[0].sheet
    known = {fold(name) for part in named for name in part.annotator.values}
    is_known = not known.isdisjoint({*_words(sheet), fold(sheet.stem)})
    if is_known or "gain" in sheet or options.get("layout") == "per-annotator":
        return None
    raise AmbiguousInput(
        f"{sheet.name} gives a label for each item and names no annotator. Does it hold "
        "the known right answers (gold), or one more person's judgments (annotator)?",
        "treat_as",
        ["gold", "annotator"],
    )
