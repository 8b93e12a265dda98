"""A table of known answers: its items, and which question each of its columns answers."""

from collections.abc import Mapping, Sequence, Set

from howsure.data.column import Column
from howsure.errors import InputError
from howsure.readers import names
from howsure.readers.answer_columns import last_word, stating_questions, with_one_id
from howsure.readers.decisions import is_decisions
from howsure.readers.gold import choices_of, items_of
from howsure.readers.guess.auxiliary_files import item_key
from howsure.readers.guess.profile import Profile
from howsure.readers.guess.said import resolved
from howsure.readers.guess.scales import Scale, scale_of
from howsure.readers.guess.tables import question_for
from howsure.readers.options import ReadOptions
from howsure.readers.plan import TablePlan
from howsure.readers.receipt import Dataset
from howsure.readers.sheet import Sheet


def gold_plan_for(sheet: Sheet, dataset: Dataset, options: ReadOptions) -> TablePlan:
    """For studies that have been read already."""
    asked = {str(own.question): scale_of(Column.of(choices_of(own))) for own in dataset.studies}
    asked |= {name: Scale() for name in dataset.receipt.all_questions if name not in asked}
    has_ids = any("item" in file.roles.values() for file in dataset.receipt.files[:1])
    are_lines = all(item.isdigit() and item != "0" for item in dataset.studies[0].items)
    return gold_plan(
        sheet, asked, options, dataset.plan.key, items_of(dataset), are_lines and not has_ids
    )


def gold_plan(
    sheet: Sheet,
    asked: Mapping[str, Scale],
    options: ReadOptions,
    ids: Sequence[str],
    items: Set[str],
    by_position: bool,
) -> TablePlan:
    """`ids` are the study's columns of its `items`. With `by_position`, line numbers will do."""
    if is_decisions(sheet):
        raise InputError(
            f"{sheet.name} is a sheet of decisions, not of known answers. Give it as --decisions."
        )
    sheet = sheet if options.get("item_column") else with_one_id(sheet, ids, items)
    table = Profile(sheet)
    said = resolved(table, options) if table.has_header else {}
    key = said.get("item_column") or ([sheet.find("item")] if "item" in sheet else ())
    key = tuple(key) or (
        item_key(Profile(sheet.but(table.columns[-1]))) if table.columns[1:] else ()
    )
    key = key or table.columns[:-1][:1]
    named = {names.key(question): question for question in asked}
    stating = stating_questions(sheet)
    which = next((n for n in stating if named.keys() & {*map(names.key, sheet[n].values)}), "")
    key = tuple(name for name in key if name != which)
    rest = sheet.but(*key, which)
    if not rest.raw or not (key or by_position):
        raise InputError(f"{sheet.name} needs a column of items and one of their known labels.")
    by_name = [name for name in rest if names.key(name) in named]
    held = rest.hinted("gold") or by_name * (len(asked) > 1)
    said_to_be = options.get("called") or options.get("question") or ""
    wanted, groups = names.matching(said_to_be, list(asked)), {}
    if not held:
        labels = {label for scale in asked.values() for label in scale}
        likely = by_name or rest.hinted("label", "subject")
        held = [last_word(rest, likely, labels, "gold") or [*rest][-1]]
    if which:  # as in an audit sheet
        stated = filter(None, (named.get(names.key(own)) for own in sheet[which].values))
        own_column = {names.key(_bare(name)): name for name in held}
        groups = {own: (own_column.get(names.key(own), held[0]),) for own in stated}
    for name in () if which else held:
        found = len(asked) > 1 and question_for(
            _bare(name), table.scale(name), asked, sheet.name, said_to_be
        )
        groups[found or next(iter(wanted or asked))] = (name,)
    return TablePlan(
        "gold",
        item_column=key,
        question_column=which,
        label_group=tuple(groups.items()),
        gold_sample=options.get("gold_sample") or "",
    )


def _bare(name: str) -> str:
    return "".join(word for word in names.own_words(name) if word not in names.GOLD_FILES)
